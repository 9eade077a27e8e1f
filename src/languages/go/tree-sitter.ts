import type { TreeNode } from "../../tree/tree.js";
import type { FunctionRule } from "../../parsers/syntax-table.js";
import type { TreeSitterGrammar } from "../../parsers/tree-sitter/grammar.js";
import { respell } from "./respellings.js";

/** `a, b int` declares two parameters, so each name is one. A declaration with no name is one too. */
function parameters(node: TreeNode): TreeNode[] {
  const declarations = node.child("parameters")?.children.filter(({ type }) => type.endsWith("_declaration")) ?? [];
  return declarations.flatMap((declaration) => {
    const names = declaration.children.filter(({ field }) => field === "name");
    return names.length > 0 ? names : declaration;
  });
}

/** The results without their names: `(a, b int, err error)` is `(int, int, error)`. */
function resultTypes(node: TreeNode): TreeNode | TreeNode[] | undefined {
  const result = node.child("result");
  if (result?.type !== "parameter_list") return result;
  const parts = result.children.flatMap((part) => {
    const type = part.child("type");
    if (!type || !part.child("name")) return part;
    return part.children.filter((inner) => inner.field !== "type").map((inner) => (inner.field ? type : inner));
  });
  const written = parts.filter(({ type }) => type !== "comment");
  return written.length === 3 ? written[1] : written;
}

const func: FunctionRule = { name: "@name", parameters, returnType: resultTypes, body: "@body" };

const RECEIVER = "@receiver/parameter_declaration";
const RECEIVER_TYPES = ["type_identifier", "generic_type/@type"].flatMap((type) => [type, `pointer_type/${type}`]);

export const treeSitter: TreeSitterGrammar = {
  packageName: "tree-sitter-go",
  wasmFile: "tree-sitter-go.wasm",
  respell,
  table: {
    functions: {
      function_declaration: func,
      method_declaration: {
        ...func,
        owner: RECEIVER_TYPES.map((type) => `${RECEIVER}/${type}`),
        self: `${RECEIVER}/@name`,
      },
      method_elem: func,
    },
    parameters: {
      identifier: { name: ".", type: "../...|@type" },
      parameter_declaration: { name: "@name", type: "@type" },
      variadic_parameter_declaration: { name: "@name", type: "...|@type" },
    },
    enclosing: { interface_type: { kind: "interface", name: "../type_identifier@name" } },
    plainName: "identifier",
    comments: ["comment"],
    strings: ["interpreted_string_literal", "raw_string_literal"],
    punctuation: ["(", ")", "{", "}", "[", "]", ";", ",", ".", "..."],
    punctuationUnder: {
      "[": ["slice_type"],
      "]": ["slice_type"],
      "{": ["interface_type"],
      "}": ["interface_type"],
      ",": ["literal_value", "argument_list", "parameter_list"],
      // Everywhere but in a slice.
      ":": ["keyed_element", "labeled_statement", "expression_case", "type_case", "communication_case", "default_case"],
    },
  },
};
