import type { TreeSitterGrammar } from "../../parsers/tree-sitter/grammar.js";
import type { TreeNode } from "../../tree/tree.js";
import { FLAT, PUNCTUATION, PUNCTUATION_UNDER } from "../shared/c-family/delimiters.js";
import { findMisreadings } from "../shared/c-family/respelling/misreadings.js";
import { declarationRules } from "../shared/c-family/tree-sitter.js";
import { respell } from "./respellings.js";

const TEMPLATE_LISTS = ["template_argument_list", "template_parameter_list"];

const AROUND_NAME =
  /_declarator$|^(operator_cast|template_method|function_definition|field_declaration|declaration)$|^preproc_/;

/** A name is a field's after `.` or `->`, and where a class declares it, unless as a template or a friend. */
function plainType(name: TreeNode): string {
  let above = name.parent;
  while (above && AROUND_NAME.test(above.type)) above = above.parent;
  const isDeclaredField = above?.type === "field_declaration_list" && name.type !== "destructor_name";
  return isDeclaredField || name.field === "field" ? "field_identifier" : "identifier";
}

export const treeSitter: TreeSitterGrammar = {
  packageName: "tree-sitter-cpp",
  wasmFile: "tree-sitter-cpp.wasm",
  respell,
  findInvalid: findMisreadings,
  table: {
    ...declarationRules("cpp"),
    enclosing: {
      class_specifier: { kind: "class", name: "@name" },
      struct_specifier: { kind: "struct", name: "@name" },
      union_specifier: { kind: "union", name: "@name" },
      namespace_definition: { kind: "namespace", name: "@name" },
    },
    plainName: "identifier",
    specialNames: {
      operator_name: plainType,
      destructor_name: plainType,
      operator: plainType,
      // With no receiver, the grammar reads `operator()`, `operator[]` and `operator++` as expressions.
      call_expression: "identifier",
      subscript_expression: "identifier",
      update_expression: "identifier",
    },
    comments: ["comment"],
    strings: ["string_literal", "char_literal", "raw_string_literal"],
    unparsed: ["preproc_arg"],
    punctuation: PUNCTUATION,
    punctuationUnder: {
      ...PUNCTUATION_UNDER,
      "<": TEMPLATE_LISTS,
      ">": TEMPLATE_LISTS,
      "->": ["trailing_return_type"],
      ":": [
        ...PUNCTUATION_UNDER[":"],
        "field_declaration_list",
        "base_class_clause",
        "field_initializer_list",
        "for_range_loop",
      ],
    },
    meaningful: {
      ...FLAT,
      new_expression: ["::"],
      delete_expression: ["::"],
      fold_expression: [","],
      operator_name: true,
    },
  },
};
