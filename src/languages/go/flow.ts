import type { FlowRules } from "../../analysis/flow/roles.js";
import { paths } from "../../analysis/rules.js";
import { assignments, IF_ELSE, logicalOperators } from "../shared/flow.js";

const SWITCH = {
  role: "switch",
  before: "@initializer",
  subject: "@value",
  body: "expression_case|type_case|communication_case|default_case",
  endsAt: ["break"],
} as const;

export default {
  roles: [
    { role: "ignored", at: "empty_statement" },
    { role: "block", at: "block|statement_list" },
    { role: "block", at: "labeled_statement", label: "@label", parts: "!@label" },
    { role: "group", at: "expression_statement|parenthesized_expression" },
    { role: "not", at: "unary_expression", where: ["@operator", /^!$/] },
    { role: "true", at: "true" },
    { role: "false", at: "false" },
    ...logicalOperators,
    { ...IF_ELSE, at: "if_statement", before: "@initializer" },
    {
      role: "loop",
      at: "for_statement/range_clause/..",
      targets: "range_clause/@left",
      iterable: "range_clause/@right",
      body: "@body",
    },
    {
      role: "loop",
      at: "for_statement/for_clause/..",
      before: "for_clause/@initializer",
      condition: "for_clause/@condition",
      update: "for_clause/@update",
      body: "@body",
    },
    { role: "loop", at: "for_statement", condition: "!for|@body", body: "@body" },
    { ...SWITCH, at: "expression_switch_statement" },
    { ...SWITCH, at: "type_switch_statement", targets: "@alias" },
    { ...SWITCH, at: "select_statement", waits: true, isExhaustive: true },
    { role: "case", at: "expression_case", values: "@value/*", body: "statement_list" },
    { role: "case", at: "type_case|communication_case", body: "@communication|statement_list" },
    { role: "case", at: "default_case", isDefault: true, body: "statement_list" },
    // The keyword stands for the named results. Without values, it reads them.
    {
      role: "jump",
      at: "return_statement/expression_list/..",
      to: "return",
      targets: "return",
      values: "expression_list",
    },
    { role: "jump", at: "return_statement", to: "return" },
    { role: "jump", at: "break_statement", to: "break", target: "label_name" },
    { role: "jump", at: "continue_statement", to: "continue", target: "label_name" },
    { role: "jump", at: "goto_statement", to: "goto", target: "label_name" },
    { role: "jump", at: "fallthrough_statement", to: "nextCase" },
    { role: "jump", at: "call_expression", where: ["@function", /^panic$/], to: "throw" },
    { role: "jump", at: "call_expression", where: ["@function", /^(?:os\.Exit|log\.Fatal(?:f|ln)?)$/], to: "halt" },
    { role: "defer", at: "defer_statement", call: "!defer" },
    ...assignments("assignment_statement|short_var_declaration|receive_statement"),
    { role: "assignment", at: "inc_statement|dec_statement", targets: "*", reads: true },
    { role: "assignment", at: "var_spec|const_spec", targets: "@name", values: "@value" },
    { role: "function", at: "function_declaration|method_declaration|func_literal", body: "@body" },
  ],
  statements: paths(`var_declaration const_declaration type_declaration send_statement go_statement package_clause
    import_declaration`),
  patterns: "parenthesized_expression/*",
  lists: "expression_list",
} satisfies FlowRules;
