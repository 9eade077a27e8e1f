import type { FunctionRule } from "../../parsers/syntax-table.js";
import type { TreeSitterGrammar } from "../../parsers/tree-sitter/grammar.js";
import { respell } from "./respellings.js";

const ANNOTATION = "annotation|marker_annotation";

const method: FunctionRule = {
  name: "@name",
  parameters: "@parameters/formal_parameter|spread_parameter",
  // Brackets may follow the parameters, as in `int values()[]`.
  returnType: "@type|@dimensions",
  modifiers: `modifiers/!${ANNOTATION}`,
  annotations: [`modifiers/${ANNOTATION}/@name`, `${ANNOTATION}/@name`],
  body: "@body",
};

export const treeSitter: TreeSitterGrammar = {
  packageName: "tree-sitter-java",
  wasmFile: "tree-sitter-java.wasm",
  mayStride: true,
  respell,
  table: {
    functions: {
      method_declaration: method,
      // An annotation outside its modifiers is its default value.
      annotation_type_element_declaration: { ...method, annotations: `modifiers/${ANNOTATION}/@name` },
      constructor_declaration: { ...method, isConstructor: true },
      compact_constructor_declaration: { ...method, isConstructor: true },
    },
    parameters: {
      formal_parameter: { name: "@name", type: "@type|@dimensions" },
      spread_parameter: { name: "variable_declarator/@name", type: `!modifiers|variable_declarator|${ANNOTATION}` },
    },
    enclosing: {
      class_declaration: { kind: "class", name: "@name" },
      interface_declaration: { kind: "interface", name: "@name" },
      enum_declaration: { kind: "enum", name: "@name" },
      record_declaration: { kind: "record", name: "@name" },
      annotation_type_declaration: { kind: "annotation", name: "@name" },
      enum_constant: { kind: "enum constant", name: "@name" },
      object_creation_expression: { kind: "anonymous class" },
    },
    comments: ["line_comment", "block_comment"],
    strings: ["string_literal"],
    interpolations: ["string_interpolation"],
    punctuation: ["(", ")", "{", "}", "[", "]", ";", ",", ".", "...", "@", "::"],
    punctuationUnder: {
      "(": ["annotation_type_element_declaration"],
      ")": ["annotation_type_element_declaration"],
      ";": ["enum_body_declarations"],
      ",": ["array_initializer", "element_value_array_initializer", "enum_body"],
      "<": ["type_arguments", "type_parameters"],
      ">": ["type_arguments", "type_parameters"],
      ":": ["switch_block_statement_group", "labeled_statement", "enhanced_for_statement", "assert_statement"],
    },
  },
};
