import type { FlowRules } from "../../analysis/flow/roles.js";
import { assignments, IF_ELSE, logicalOperators } from "../shared/flow.js";
import { followsCfg } from "./cfg.js";

const LET = { role: "assignment", targets: "@pattern", values: "@value" } as const;
const LOOP = { role: "loop", label: "label", body: "@body" } as const;
const CLOSURE = { role: "function", at: "closure_expression|async_block|gen_block", body: "@body|block" } as const;

export default {
  roles: [
    { role: "ignored", at: "empty_statement|attribute_item|inner_attribute_item" },
    { role: "block", at: "block", label: "label", parts: "!label" },
    { role: "block", at: "else_clause|unsafe_block|const_block|try_block|match_block" },
    { role: "group", at: "expression_statement|parenthesized_expression" },
    { role: "not", at: "unary_expression", where: ["*[0]", /^!$/] },
    { role: "true", at: "boolean_literal", where: [".", /^true$/] },
    { role: "false", at: "boolean_literal" },
    ...logicalOperators,
    { role: "and", at: "let_chain", operands: "*" },
    { ...IF_ELSE, at: "if_expression" },
    { ...LOOP, at: "while_expression|loop_expression", condition: "@condition" },
    { ...LOOP, at: "for_expression", targets: "@pattern", iterable: "@value" },
    { role: "switch", at: "match_expression", subject: "@value", body: "@body", isExhaustive: true },
    { role: "case", at: "match_arm", pattern: "@pattern/!if|@condition", guard: "@pattern/@condition", body: "@value" },
    { role: "jump", at: "return_expression", to: "return" },
    { role: "jump", at: "try_expression", to: "return", isConditional: true },
    { role: "jump", at: "break_expression", to: "break", target: "label" },
    { role: "jump", at: "continue_expression", to: "continue", target: "label" },
    {
      role: "jump",
      at: "macro_invocation",
      where: ["@macro", /^(?:(?:std|core)::)?(?:panic|unreachable|todo|unimplemented)$/],
      to: "throw",
    },
    { role: "jump", at: "macro_invocation", where: ["@macro", /^(?:anyhow::)?bail$/], to: "return" },
    { role: "jump", at: "call_expression", where: ["@function", /\bprocess::(?:exit|abort)$/], to: "halt" },
    ...assignments("assignment_expression|compound_assignment_expr"),
    { ...LET, at: "let_declaration/@alternative/..", otherwise: "@alternative" },
    { ...LET, at: "let_declaration|let_condition" },
    { role: "function", at: "function_item", body: "@body", isHoisted: true },
    { ...CLOSURE, where: ["move", /./], copies: () => true },
    CLOSURE,
  ],
  statements: "self",
  hasExpressionsAsStatements: true,
  isOptional: followsCfg,
  patterns: "tuple_expression|array_expression|parenthesized_expression/*",
  lists: "tuple_expression|tuple_pattern",
  isValueFirst: true,
} satisfies FlowRules;
