import type { CallRule, FunctionRule, SyntaxTable } from "../../../parsers/syntax-table.js";
import * as hooks from "./tree-sitter-hooks.js";

/** Includes TypeScript's return type, which picks nothing in JavaScript. */
export const declared: FunctionRule = {
  name: "@name",
  parameters: ["@parameter", "@parameters/!(|)|,|ERROR"],
  returnType: "@return_type/!:",
  modifiers: hooks.modifiers,
  body: "@body",
};

export const method: FunctionRule = {
  ...declared,
  annotations: hooks.decoratorNames,
  isConstructor: hooks.constructorName,
};

const expression: FunctionRule = {
  ...declared,
  name: hooks.functionName,
  annotations: hooks.decoratorNames,
  whole: hooks.withItsName,
  owner: hooks.prototypeOwner,
  self: hooks.assignedObject,
};

// A component is called by its tags.
const tag: CallRule = { name: "@name" };
const TAGS = ["jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element"];

export const table = {
  functions: {
    function_declaration: declared,
    generator_function_declaration: declared,
    method_definition: method,
    function_expression: expression,
    generator_function: expression,
    arrow_function: expression,
  },
  parameters: {
    assignment_pattern: { name: "@left" },
    rest_pattern: { name: "*[-1]" },
  },
  enclosing: {
    class_declaration: { kind: "class", name: "@name" },
    class: { kind: "class", name: "@name" },
    object: { kind: "object", name: "../identifier@name" },
  },
  calls: {
    call_expression: { name: hooks.calledName },
    new_expression: { name: "@constructor" },
    // Called or not, since `this.f` is how a method is referred to.
    member_expression: { name: "@property", receiver: "@object" },
    ...Object.fromEntries(TAGS.map((type) => [type, tag])),
  },
  comments: ["comment", "html_comment", "hash_bang_line"],
  strings: ["string", "template_string", "regex"],
  interpolations: ["template_substitution"],
  punctuation: ["(", ")", "{", "}", "[", "]", ";", ",", ".", "@", "`", "${", "</", "/>"],
  punctuationUnder: {
    "<": TAGS,
    ">": TAGS,
    ":": ["pair", "pair_pattern", "switch_case", "switch_default", "labeled_statement", "jsx_namespace_name"],
  },
} satisfies SyntaxTable;
