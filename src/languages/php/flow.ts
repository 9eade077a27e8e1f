import type { FlowRules } from "../../analysis/flow/roles.js";
import { paths } from "../../analysis/rules.js";
import type { TreeNode } from "../../tree/tree.js";
import { assignments, FOR_LOOP, IF_ELSE, logicalOperators, whileLoops } from "../shared/flow.js";
import { partBeside } from "../shared/nodes.js";
import { inputsOf, outputsOf } from "./outputs.js";

const inParentheses = (place: number): string => `!foreach|(|as|comment[${place}]`;
const CATCH = { role: "catch", at: "catch_clause", targets: "@name", body: "@body" } as const;
const CASE = { role: "case", body: "!@value", fallsThrough: true } as const;
const USE_CLAUSE = "anonymous_function_use_clause";

function isUsedByValue(closure: TreeNode, name: string): boolean {
  const used = closure.children.find(({ type }) => type === USE_CLAUSE)?.children ?? [];
  return !used.some((own) => own.type === "by_ref" && own.children.at(-1)?.text === name);
}

export default {
  roles: [
    { role: "ignored", at: "empty_statement|php_tag|php_end_tag|global_declaration|declare_directive" },
    // A keyword may have any case, and then its text is not its type.
    { role: "ignored", at: "case|default|else|finally|declare|enddeclare|endswitch" },
    { role: "block", at: "compound_statement|colon_block|switch_block|match_block|else_clause|finally_clause" },
    { role: "block", at: "declare_statement" },
    { role: "block", at: "named_label_statement", label: "name", parts: [] },
    { role: "group", at: "expression_statement|parenthesized_expression" },
    { role: "not", at: "unary_op_expression", where: ["*[0]", /^!$/] },
    { role: "true", at: "boolean|integer", where: [".", /^(?:true|1)$/i] },
    { role: "false", at: "boolean|integer", where: [".", /^(?:false|0)$/i] },
    ...logicalOperators,
    { ...IF_ELSE, at: "if_statement", then: "@body", others: "else_if_clause", otherwise: "else_clause" },
    { ...IF_ELSE, at: "conditional_expression", then: "@body", isExpression: true },
    ...whileLoops,
    { ...FOR_LOOP, before: "@initialize" },
    { role: "loop", at: "foreach_statement", iterable: inParentheses(0), targets: inParentheses(1), body: "@body" },
    { role: "switch", at: "switch_statement", subject: "@condition", body: "@body", endsAt: ["break", "continue"] },
    { role: "switch", at: "match_expression", subject: "@condition", body: "@body", isExhaustive: true },
    { ...CASE, at: "case_statement", values: "@value" },
    { ...CASE, at: "default_statement", isDefault: true },
    {
      role: "case",
      at: "match_conditional_expression",
      values: "@conditional_expressions/*",
      body: "@return_expression",
    },
    { role: "case", at: "match_default_expression", isDefault: true, body: "@return_expression" },
    { role: "try", at: "try_statement", body: "@body", catches: "catch_clause", finally: "finally_clause" },
    { ...CATCH, where: ["@type", /\bThrowable$/], catchesAll: true },
    CATCH,
    { role: "jump", at: "return_statement", to: "return" },
    { role: "jump", at: "throw_expression", to: "throw" },
    { role: "jump", at: "break_statement", to: "break", target: "integer" },
    { role: "jump", at: "continue_statement", to: "continue", target: "integer" },
    { role: "jump", at: "goto_statement", to: "goto", target: "name" },
    { role: "jump", at: "exit_statement", to: "halt" },
    { role: "jump", at: "function_call_expression", where: ["@function", /^(?:die|exit)$/i], to: "halt" },
    { role: "jump", at: "expression_statement|binary_expression/name", where: [".", /^(?:die|exit)$/i], to: "halt" },
    ...assignments("assignment_expression|augmented_assignment_expression|reference_assignment_expression"),
    { role: "assignment", at: "update_expression", targets: "@argument", reads: true },
    { role: "assignment", at: "static_variable_declaration", targets: "@name", values: "@value" },
    {
      role: "assignment",
      at: "function_call_expression/@arguments",
      when: (list) => outputsOf(list).length > 0,
      targets: outputsOf,
      values: inputsOf,
    },
    { role: "deletion", at: "unset_statement", targets: "*" },
    { role: "function", at: "anonymous_function", body: "@body", outside: USE_CLAUSE, copies: isUsedByValue },
    {
      role: "function",
      at: "function_definition|method_declaration|property_hook|arrow_function",
      body: "@body",
      copies: () => true,
    },
  ],
  statements: paths(`echo_statement function_static_declaration const_declaration class_declaration
    interface_declaration trait_declaration enum_declaration namespace_definition namespace_use_declaration text
    text_interpolation property_declaration null`),
  mayThrow:
    paths(`function_call_expression member_call_expression nullsafe_member_call_expression scoped_call_expression
    object_creation_expression include_expression include_once_expression require_expression require_once_expression
    yield_expression foreach_statement`),
  patterns: "list_literal|pair|by_ref/variable_name|list_literal|by_ref",
  isKey: (node) => node.parent?.type === "list_literal" && partBeside(node, "after")?.type === "=>",
  containers: "subscript_expression/*[0]",
} satisfies FlowRules;
