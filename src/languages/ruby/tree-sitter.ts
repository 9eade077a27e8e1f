// In Ruby, calls set visibility, and a call may look like a variable.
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

const BINDING_FIELD = /^(left|pattern)$/;
const BINDING_PARENT = /_parameters$|^(destructured_\w+|left_assignment_list|rest_assignment|exception_variable)$/;

function bindsVariable({ field, parent }: TreeNode): boolean {
  const around = parent?.type ?? "";
  if (field === "name") return around.endsWith("_parameter");
  return BINDING_PARENT.test(around) || (around !== "binary" && BINDING_FIELD.test(field ?? ""));
}

/** Ruby takes a lone name for a call, unless the method has made a variable of it by then. */
function loneCall(name: TreeNode): TreeNode | undefined {
  if (name.field === "method" || name.field === "name") return undefined;
  let method = name;
  while (method.parent && method.type !== "method" && method.type !== "singleton_method") method = method.parent;
  const { tree, text } = name;
  for (let node = method.index; node <= name.index; node++) {
    if (tree.type[node] !== tree.type[name.index] || tree.end[node] - tree.start[node] !== text.length) continue;
    if (tree.textOf(node) === text && bindsVariable(tree.node(node))) return undefined;
  }
  return name;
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
    calls: {
      call: { name: "@method", receiver: "@receiver" },
      identifier: { name: loneCall },
    },
    ownReceivers: ["self"],
    comments: ["comment", "uninterpreted"],
    strings: ["string", "bare_string", "bare_symbol", "delimited_symbol", "regex", "subshell", "heredoc_body"],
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
