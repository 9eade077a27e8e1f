import type { FunctionRule } from "../../parsers/syntax-table.js";
import type { TreeSitterGrammar } from "../../parsers/tree-sitter/grammar.js";
import type { TreeNode } from "../../tree/tree.js";
import { childOf, precedingRun } from "../shared/nodes.js";
import { respell } from "./respellings.js";

/** The grammar puts an item's attributes before it. */
function attributeNames(node: TreeNode): TreeNode[] {
  return precedingRun(node, "attribute_item").flatMap((item) => childOf(item, "attribute")?.children[0] ?? []);
}

/** `Stack` in `impl<T> Stack<T>`. */
function implementedType(node: TreeNode): TreeNode | undefined {
  const type = node.child("type");
  return type?.type === "generic_type" ? type.child("type") : type;
}

/** `&mut self` is short for `self: &mut Self`. */
function typeOfSelf({ children }: TreeNode): string {
  const words = children.slice(0, -1).filter(({ type }) => !type.endsWith("comment"));
  return words[0]?.type === "&" ? `&${[...words.slice(1).map(({ text }) => text), "Self"].join(" ")}` : "Self";
}

const func: FunctionRule = {
  name: "@name",
  parameters: "@parameters/parameter|self_parameter|variadic_parameter",
  returnType: "@return_type",
  modifiers: ["visibility_modifier", "function_modifiers/*"],
  annotations: attributeNames,
  body: "@body",
};

const ANGLED = ["type_arguments", "type_parameters", "bracketed_type", "for_lifetimes", "use_bounds"];

/** A macro's tokens are flat. Parentheses are the usual brackets around them. */
const inMacro = ({ type }: TreeNode): boolean => type !== "(" && type !== ")";

export const treeSitter: TreeSitterGrammar = {
  packageName: "tree-sitter-rust",
  wasmFile: "tree-sitter-rust.wasm",
  respell,
  table: {
    functions: { function_item: func, function_signature_item: func },
    parameters: {
      parameter: { name: "@pattern", type: "@type" },
      self_parameter: { name: "self", type: { spell: typeOfSelf } },
      variadic_parameter: { name: "@pattern", type: "..." },
    },
    enclosing: {
      impl_item: { kind: "impl", name: implementedType },
      trait_item: { kind: "trait", name: "@name" },
      mod_item: { kind: "module", name: "@name" },
    },
    plainName: "identifier",
    // Among a macro's arguments, `bool` is a type even in `self.bool()`.
    specialNames: { primitive_type: "identifier" },
    comments: ["line_comment", "block_comment", "shebang"],
    strings: ["string_literal", "raw_string_literal"],
    // The separator in `$(a),*` has no leaf.
    unparsed: ["token_repetition", "token_repetition_pattern"],
    punctuation: ["(", ")", "{", "}", "[", "]", ";", ",", ".", ":", "::", "->", "#", "'"],
    punctuationUnder: {
      "<": ANGLED,
      ">": ANGLED,
      "|": ["closure_parameters"],
      "!": ["macro_invocation", "inner_attribute_item"],
      ":": ["trait_bounds"],
      ",": [
        ...["arguments", "parameters", "match_arm", "where_clause", "array_expression", "use_list", "struct_pattern"],
        ...["field_declaration_list", "field_initializer_list", "enum_variant_list", ...ANGLED],
      ],
    },
    meaningful: {
      array_expression: [";"],
      token_tree: inMacro,
      token_tree_pattern: inMacro,
      token_repetition: true,
      token_repetition_pattern: true,
    },
  },
};
