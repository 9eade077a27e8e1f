import type { ParameterRule } from "../../parsers/syntax-table.js";
import type { TreeSitterGrammar } from "../../parsers/tree-sitter/grammar.js";
import { declared, method, table as javascript } from "../shared/javascript-family/tree-sitter.js";
import { respell } from "./respellings.js";

const parameter: ParameterRule = {
  name: ["identifier@pattern|this@pattern|object_pattern@pattern|array_pattern@pattern", "rest_pattern/*[-1]"],
  type: "@type/!:",
};

const GENERICS = ["type_arguments", "type_parameters"];
const MEMBER_LISTS = ["object_type", "interface_body"];

export const treeSitter: TreeSitterGrammar = {
  packageName: "tree-sitter-typescript",
  member: "typescript",
  wasmFile: "tree-sitter-typescript.wasm",
  extensions: [".ts", ".mts", ".cts"],
  // `<T>value` is a cast in one and a tag in the other.
  sibling: { member: "tsx", wasmFile: "tree-sitter-tsx.wasm", extensions: [".tsx"] },
  respell,
  table: {
    ...javascript,
    functions: {
      ...javascript.functions,
      function_signature: declared,
      method_signature: method,
      abstract_method_signature: method,
    },
    parameters: { required_parameter: parameter, optional_parameter: parameter },
    enclosing: {
      ...javascript.enclosing,
      abstract_class_declaration: { kind: "class", name: "@name" },
      interface_declaration: { kind: "interface", name: "@name" },
      type_alias_declaration: { kind: "type", name: "@name" },
      internal_module: { kind: "namespace", name: "@name" },
      module: { kind: "module", name: "@name" },
    },
    strings: [...javascript.strings, "template_literal_type"],
    interpolations: [...javascript.interpolations, "template_type"],
    punctuationUnder: {
      "[": ["array_type"],
      "]": ["array_type"],
      ",": [...javascript.punctuationUnder[","], ...GENERICS, ...MEMBER_LISTS, "enum_body"],
      ";": MEMBER_LISTS,
      "<": [...javascript.punctuationUnder["<"], ...GENERICS],
      ">": [...javascript.punctuationUnder[">"], ...GENERICS],
      ":": [
        ...javascript.punctuationUnder[":"],
        ...["type_annotation", "asserts_annotation", "type_predicate_annotation", "index_signature"],
      ],
    },
  },
};
