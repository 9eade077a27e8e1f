import type { Role } from "../../../analysis/flow/roles.js";
import { paths } from "../../../analysis/rules.js";
import { assignments, directives, FOR_LOOP, IF_ELSE, logicalOperators, whileLoops } from "../flow.js";

const NEVER_RETURNS =
  /^(?:std::)?(?:abort|_?exit|_Exit|quick_exit|(?:sig)?longjmp|terminate|(?:__builtin_)?unreachable)$/;
const DIRECTIVES = "#if|#ifdef|#ifndef|#elif|#elifdef|#elifndef|#else|#endif|\n";
const CASE = { role: "case", at: "case_statement", body: "!@value", fallsThrough: true } as const;
const ASM = {
  role: "assignment",
  at: "gnu_asm_expression",
  targets: "@output_operands/*/@value",
  values: "@input_operands/*/@value",
} as const;

export const roles: readonly Role[] = [
  ...directives,
  { role: "ignored", at: "preproc_def|preproc_function_def|preproc_include|attribute_declaration" },
  { role: "ignored", at: DIRECTIVES },
  // Its operand is not evaluated.
  { role: "ignored", at: "sizeof_expression|alignof_expression|decltype" },
  // A macro need not run a block that it is given.
  { role: "branch", at: "argument_list/compound_statement", condition: [], then: "*" },
  { role: "block", at: "compound_statement|else_clause|attributed_statement|preproc_else|seh_finally_clause" },
  { role: "block", at: "labeled_statement", label: "@label", parts: "!@label" },
  { role: "group", at: "expression_statement|parenthesized_expression" },
  { role: "not", at: "unary_expression", where: ["@operator", /^(?:!|not)$/] },
  { role: "true", at: "true|number_literal", where: [".", /^(?:1|true|TRUE)$/] },
  { role: "false", at: "false|number_literal", where: [".", /^(?:0|false|FALSE)$/] },
  ...logicalOperators,
  { ...IF_ELSE, at: "if_statement" },
  { ...IF_ELSE, at: "conditional_expression", isExpression: true },
  {
    ...IF_ELSE,
    at: "preproc_if|preproc_ifdef|preproc_elif|preproc_elifdef",
    condition: "@condition|@name",
    then: "!@condition|@name|@alternative",
  },
  ...whileLoops,
  FOR_LOOP,
  // A macro with arguments and a body is mostly a loop, such as `list_for_each(p, list) { }`.
  { role: "loop", at: "macro_statement/@condition/../@body/..", condition: "@condition", body: "@body" },
  { role: "block", at: "macro_statement/@body/..", parts: "@body" },
  { role: "switch", at: "switch_statement", subject: "@condition", body: "@body", endsAt: ["break"] },
  { ...CASE, where: ["*[0]", /^default$/], isDefault: true },
  { ...CASE, values: "@value" },
  { role: "try", at: "seh_try_statement", body: "@body", catches: "seh_except_clause", finally: "seh_finally_clause" },
  {
    role: "catch",
    at: "seh_except_clause|catch_clause",
    where: ["@parameters", /^\(\s*\.\.\./],
    body: "@body",
    catchesAll: true,
  },
  { role: "catch", at: "seh_except_clause|catch_clause", body: "@body" },
  { role: "jump", at: "return_statement|co_return_statement", to: "return" },
  { role: "jump", at: "break_statement", to: "break" },
  { role: "jump", at: "continue_statement", to: "continue" },
  { role: "jump", at: "goto_statement", to: "goto", target: "@label" },
  { role: "jump", at: "call_expression", where: ["@function", NEVER_RETURNS], to: "halt" },
  ...assignments("assignment_expression"),
  { role: "assignment", at: "update_expression", targets: "@argument", reads: true },
  { ...ASM, where: ["@output_operands", /"\+/], reads: true },
  ASM,
  { role: "assignment", at: ["init_declarator", "declaration/@value/.."], targets: "@declarator", values: "@value" },
];

export const statements = paths(`declaration type_definition struct_specifier union_specifier enum_specifier
  linkage_specification macro macro_statement field_declaration`);

export const patterns = "parenthesized_expression/*";
