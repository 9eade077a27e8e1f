import type { FlowRules } from "../../analysis/flow/roles.js";
import { paths } from "../../analysis/rules.js";
import type { TreeNode } from "../../tree/tree.js";
import { assignments, IF_ELSE, operatorIs } from "../shared/flow.js";

const MODIFIER = { role: "branch", condition: "@condition", then: "@body" } as const;
const WHILE = { role: "loop", condition: "@condition", body: "@body" } as const;
// A block is taken to run any number of times during its call.
const BLOCK = { role: "loop", at: "call/@block", targets: "@parameters", iterable: [], body: "@body" } as const;
const RESCUE = { role: "catch", at: "rescue", body: "@body" } as const;
const KEEPS_BLOCK = /^(?:lambda|proc|define_method|define_singleton_method|at_exit)$/;

const hasNoReceiver = (call: TreeNode): boolean => !call.child("receiver");

export default {
  roles: [
    { role: "ignored", at: "empty_statement|uninterpreted" },
    { role: "case", at: "case|case_match/else", isDefault: true, body: "*" },
    {
      role: "try",
      at: "begin|body_statement",
      body: "!rescue|else|ensure",
      catches: "rescue",
      otherwise: "else",
      finally: "ensure",
    },
    { role: "try", at: "rescue_modifier", body: "@body", catches: "@handler" },
    { role: "block", at: ["then|else|ensure|do|block_body", "lambda/@body"] },
    { role: "group", at: "parenthesized_statements|pattern" },
    { role: "group", at: "if_guard", parts: "@condition" },
    { role: "not", at: "unary", ...operatorIs(/^(?:!|not)$/), parts: "@operand" },
    { role: "true", at: "true" },
    { role: "false", at: "false|nil" },
    { role: "and", at: "binary", ...operatorIs(/^(?:&&|and)$/) },
    { role: "or", at: "binary", ...operatorIs(/^(?:\|\||or)$/) },
    { ...IF_ELSE, at: "if|elsif" },
    { ...IF_ELSE, at: "unless", isNegated: true },
    { ...IF_ELSE, at: "conditional", isExpression: true },
    { ...MODIFIER, at: "if_modifier" },
    { ...MODIFIER, at: "unless_modifier", isNegated: true },
    { ...WHILE, at: "while_modifier/begin@body/..", runsFirst: true },
    { ...WHILE, at: "until_modifier/begin@body/..", runsFirst: true, isNegated: true },
    { ...WHILE, at: "while|while_modifier" },
    { ...WHILE, at: "until|until_modifier", isNegated: true },
    { role: "loop", at: "for", targets: "@pattern", iterable: "@value", body: "@body" },
    { role: "function", at: "call/@block", where: ["../@method", KEEPS_BLOCK], body: "@body" },
    { ...BLOCK, where: ["../@method", /^loop$/], isEndless: true },
    BLOCK,
    { role: "switch", at: "case", subject: "@value", body: "when|else" },
    { role: "switch", at: "case_match", subject: "@value", body: "@clauses|@else", isExhaustive: true },
    { role: "case", at: "when", values: "@pattern", body: "@body" },
    {
      role: "case",
      at: "in_clause",
      pattern: "@pattern",
      irrefutable: /^(?!nil$|true$|false$)[a-z_]\w*$/,
      guard: "@guard",
      body: "@body",
    },
    { ...RESCUE, where: ["@exceptions", /^Exception$/], catchesAll: true },
    RESCUE,
    { role: "jump", at: "return", to: "return" },
    { role: "jump", at: "break", to: "break" },
    { role: "jump", at: "next", to: "continue" },
    { role: "jump", at: "redo", to: "redo" },
    { role: "jump", at: "retry", to: "retry" },
    { role: "jump", at: "call", where: ["@method", /^(?:raise|fail|exit|abort)$/], when: hasNoReceiver, to: "throw" },
    {
      role: "jump",
      at: "then|else|body_statement|if_modifier|unless_modifier/identifier",
      where: [".", /^raise$/],
      to: "throw",
    },
    ...assignments("assignment|operator_assignment"),
    // A regular expression on the left stands for its named groups.
    {
      role: "assignment",
      at: paths("binary/=~/../regex@left/.. binary/=~/../parenthesized_statements@left/regex/../.."),
      targets: "@left",
      values: "@right",
    },
    { role: "assignment", at: "match_pattern|test_pattern", targets: "@pattern", values: "@value" },
    { role: "assignment", at: "optional_parameter|keyword_parameter", targets: "@name", values: "@value" },
    { role: "function", at: "method|lambda|module", body: "@body" },
    {
      role: "function",
      at: "singleton_method|singleton_class|class",
      body: "@body",
      outside: "@object|@value|@superclass",
    },
  ],
  statements: "nil|self|super|identifier",
  hasExpressionsAsStatements: true,
  mayThrow: paths("call element_reference binary yield super scope_resolution for identifier operator_assignment"),
  displaced: ["heredoc_beginning", "heredoc_body"],
  patterns: "parenthesized_statements@left/regex",
  lists: "left_assignment_list|right_assignment_list",
} satisfies FlowRules;
