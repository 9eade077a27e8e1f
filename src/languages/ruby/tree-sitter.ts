// In Ruby, calls set visibility.
import type { FunctionRule, ParameterRule } from "../../parsers/syntax-table.js";
import type { TreeSitterGrammar } from "../../parsers/tree-sitter/grammar.js";
import type { Tree, TreeNode } from "../../tree/tree.js";
import { childrenOf } from "../shared/nodes.js";
import { respell } from "./respellings.js";

const VISIBILITIES = new Set(["private", "protected", "public", "module_function"]);

/** The bare `private` and the like of each file, found once for all its methods. */
const headings = new WeakMap<Tree, TreeNode[]>();

function headingsOf(tree: Tree): TreeNode[] {
  let found = headings.get(tree);
  if (found) return found;
  headings.set(tree, (found = []));
  const [identifier, body] = ["identifier", "body_statement"].map((type) => tree.names.types.intern(type));
  for (let node = 1; node < tree.nodeCount; node++) {
    const isStatement = tree.type[node] === identifier && tree.type[tree.parent[node]] === body;
    if (isStatement && VISIBILITIES.has(tree.textOf(node))) found.push(tree.node(node));
  }
  return found;
}

/** The calls that take the definition, as in `private memoize def f`, outermost first. */
function wrappingCalls(node: TreeNode): { words: TreeNode[]; statement: TreeNode } {
  const words: TreeNode[] = [];
  let statement = node;
  while (statement.parent?.type === "argument_list") {
    statement = statement.parent.parent as TreeNode;
    words.unshift(...statement.children.filter(({ field }) => field === "method"));
  }
  return { words, statement };
}

function instanceModifiers(node: TreeNode): TreeNode[] {
  const { words, statement } = wrappingCalls(node);
  if (words.some(({ text }) => VISIBILITIES.has(text))) return words;
  const { tree, index } = statement;
  const heading = headingsOf(tree).findLast(
    (word) => word.index < index && tree.parent[word.index] === tree.parent[index],
  );
  return heading ? [heading, ...words] : words;
}

/** A bare `private` does not reach `def self.f`. */
function singletonModifiers(node: TreeNode): TreeNode[] {
  return [...wrappingCalls(node).words, ...childrenOf(node, "self")];
}

function constructorName(node: TreeNode): TreeNode | undefined {
  const name = node.child("name");
  return name?.token === "initialize" ? name : undefined;
}

const method: FunctionRule = { name: "@name", parameters: "@parameters/!(|)|,|hash_splat_nil|ERROR", body: "@body" };

const named: ParameterRule = { name: "@name" };

export const treeSitter: TreeSitterGrammar = {
  packageName: "tree-sitter-ruby",
  wasmFile: "tree-sitter-ruby.wasm",
  // The scanner keeps the length of a heredoc's name in one byte, and aborts the process on a longer one.
  maxScannerBytes: 6 + 255,
  respell,
  table: {
    functions: {
      method: { ...method, modifiers: instanceModifiers, isConstructor: constructorName },
      singleton_method: { ...method, modifiers: singletonModifiers, owner: "constant@object", self: "@object" },
    },
    parameters: {
      optional_parameter: named,
      keyword_parameter: named,
      splat_parameter: named,
      hash_splat_parameter: named,
      block_parameter: named,
      forward_parameter: named,
    },
    enclosing: {
      class: { kind: "class", name: "@name" },
      module: { kind: "module", name: "@name" },
      singleton_class: { kind: "singleton class", name: "@value" },
    },
    plainName: "identifier",
    specialNames: { setter: "identifier", operator: "identifier", constant: "identifier" },
    comments: ["comment", "uninterpreted"],
    strings: ["string", "bare_string", "bare_symbol", "delimited_symbol", "subshell", "heredoc_body"],
    // A heredoc whose name is in backticks is a shell command.
    verbatim: { regex: true, heredoc_beginning: ({ text }) => text.endsWith("`") },
    interpolations: ["interpolation"],
    // `end` is Ruby's closing brace.
    punctuation: [
      ...["(", ")", "{", "}", "[", "]", ";", ",", ".", "::", "end"],
      ...['"', ':"', "#{", "%w(", "%i(", "heredoc_end"],
    ],
    punctuationUnder: {
      ":": ["pair", "keyword_parameter", "keyword_pattern"],
      "|": ["block_parameters"],
      "/": ["regex"],
      "`": ["subshell"],
      ",": ["argument_list", "array", "hash"],
      ";": ["then", "else", "do", "ensure"],
    },
    meaningful: {
      // What follows it is no parameter, but a variable of the block.
      block_parameters: [";"],
      // The last delimiter holds the flags.
      regex: ({ text }) => /[a-z]$/.test(text),
    },
  },
};
