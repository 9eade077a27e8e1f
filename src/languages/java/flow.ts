import type { Case, FlowRules, Role } from "../../analysis/flow/roles.js";
import { paths } from "../../analysis/rules.js";
import type { TreeNode } from "../../tree/tree.js";
import { assignments, FOR_LOOP, IF_ELSE, logicalOperators, whileLoops } from "../shared/flow.js";

const SWITCH = { role: "switch", at: "switch_expression", subject: "@condition", body: "@body" } as const;
const HOLDS_STATEMENTS = /^(?:program|block|constructor_body|switch_block_statement_group|labeled_statement)$/;
const TRY = { role: "try", body: "@body", catches: "catch_clause", finally: "finally_clause" } as const;

/** The grammar has one type of node for the statement and the expression. */
function isExpression({ parent, field }: TreeNode): boolean {
  const isBranch = parent?.type.endsWith("_statement") && /^(?:body|consequence|alternative)$/.test(field ?? "");
  return !isBranch && !HOLDS_STATEMENTS.test(parent?.type ?? "");
}

function cases(at: string, label: string, rest: Partial<Case>): Role[] {
  const parts = { values: `${label}/!case|pattern|guard`, pattern: `${label}/pattern`, guard: `${label}/guard/*[-1]` };
  return [
    { role: "case", at, where: [label, /(?:^|[\s,])default$/], isDefault: true, ...rest },
    { role: "case", at, ...parts, ...rest },
  ];
}

export default {
  roles: [
    { role: "block", at: "block|constructor_body|switch_block|switch_block_statement_group|finally_clause" },
    { role: "block", at: "synchronized_statement|static_initializer" },
    { role: "block", at: "labeled_statement", label: "identifier", parts: "!identifier" },
    { role: "group", at: "expression_statement|parenthesized_expression" },
    { role: "not", at: "unary_expression", where: ["@operator", /^!$/] },
    { role: "true", at: "true" },
    { role: "false", at: "false" },
    ...logicalOperators,
    { ...IF_ELSE, at: "if_statement" },
    { ...IF_ELSE, at: "ternary_expression", isExpression: true },
    ...whileLoops,
    { ...FOR_LOOP, before: "@init" },
    { role: "loop", at: "enhanced_for_statement", targets: "@name", iterable: "@value", body: "@body" },
    { ...SWITCH, when: isExpression, endsAt: ["yield"], isExhaustive: true },
    { ...SWITCH, where: ["@body/*/switch_label/pattern|null_literal", /./], endsAt: ["break"], isExhaustive: true },
    { ...SWITCH, endsAt: ["break"] },
    ...cases("switch_rule", "switch_label", { body: "!switch_label" }),
    ...cases("switch_label", ".", { fallsThrough: true }),
    { ...TRY, at: "try_statement" },
    { ...TRY, at: "try_with_resources_statement", resources: "@resources/resource" },
    { role: "catch", at: "catch_clause", where: ["*/catch_type", /\bThrowable$/], body: "@body", catchesAll: true },
    { role: "catch", at: "catch_clause", body: "@body" },
    { role: "jump", at: "return_statement", to: "return" },
    { role: "jump", at: "throw_statement", to: "throw" },
    { role: "jump", at: "yield_statement", to: "yield" },
    { role: "jump", at: "break_statement", to: "break", target: "identifier" },
    { role: "jump", at: "continue_statement", to: "continue", target: "identifier" },
    {
      role: "jump",
      at: "method_invocation",
      where: ["@name", /^exit$/],
      when: (call) => call.child("object")?.text === "System",
      to: "halt",
    },
    ...assignments("assignment_expression"),
    { role: "assignment", at: "update_expression", targets: "*", reads: true },
    { role: "assignment", at: "variable_declarator|resource/@value/..", targets: "@name", values: "@value" },
    { role: "assignment", at: "instanceof_expression/@name|@pattern/..", targets: "@name|@pattern", values: "@left" },
    {
      role: "function",
      at: "method_declaration|constructor_declaration|compact_constructor_declaration|lambda_expression",
      body: "@body",
      copies: () => true,
    },
  ],
  statements: paths(`local_variable_declaration explicit_constructor_invocation assert_statement package_declaration
    import_declaration module_declaration class_declaration interface_declaration enum_declaration record_declaration
    annotation_type_declaration field_declaration constant_declaration`),
  mayThrow:
    paths(`method_invocation object_creation_expression explicit_constructor_invocation array_creation_expression
    array_access field_access cast_expression assert_statement enhanced_for_statement`),
  patterns: [
    "parenthesized_expression|record_pattern_body|record_pattern_component/*",
    "record_pattern/record_pattern_body",
  ],
} satisfies FlowRules;
