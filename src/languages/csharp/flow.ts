import type { FlowRules } from "../../analysis/flow/roles.js";
import { paths } from "../../analysis/rules.js";
import { assignments, directives, FOR_LOOP, IF_ELSE, logicalOperators, whileLoops } from "../shared/flow.js";

const FUNCTIONS = paths(`method_declaration constructor_declaration destructor_declaration operator_declaration
  conversion_operator_declaration accessor_declaration lambda_expression`);
const PATTERNS = paths(`declaration_pattern recursive_pattern var_pattern list_pattern type_pattern relational_pattern
  and_pattern or_pattern negated_pattern parenthesized_pattern discard`).join("|");
const GUARD = "when_clause/*[-1]";
const IRREFUTABLE = /^(?:_|var \w+)$/;
const CATCH = { role: "catch", at: "catch_clause", guard: "catch_filter_clause/!when", body: "@body" } as const;
const SECTION = { role: "case", at: "switch_section", fallsThrough: true } as const;
const CODE = "!@condition|@alternative|#if|#elif|#else|#endif|\n";

export default {
  roles: [
    ...directives,
    {
      role: "ignored",
      at: "empty_statement|preproc_region|preproc_endregion|preproc_pragma|preproc_nullable|preproc_line",
    },
    // Its operand is not evaluated.
    { role: "ignored", at: "invocation_expression/@arguments", where: ["../@function", /^nameof$/] },
    { role: "block", at: "block|switch_body|finally_clause|checked_statement|unsafe_statement|global_statement" },
    { role: "block", at: "labeled_statement", label: "identifier", parts: "!identifier" },
    { role: "try", at: "lock_statement|fixed_statement", before: "!lock|fixed|(|comment[0]", body: "*[-1]" },
    { role: "group", at: "expression_statement|parenthesized_expression|arrow_expression_clause" },
    { role: "not", at: "prefix_unary_expression", where: ["*[0]", /^!$/] },
    { role: "true", at: "boolean_literal", where: [".", /^true$/] },
    { role: "false", at: "boolean_literal" },
    ...logicalOperators,
    { ...IF_ELSE, at: "if_statement" },
    { ...IF_ELSE, at: "conditional_expression", isExpression: true },
    { ...IF_ELSE, at: "preproc_if|preproc_elif", then: CODE },
    { role: "block", at: "preproc_else", parts: CODE },
    ...whileLoops,
    FOR_LOOP,
    { role: "loop", at: "foreach_statement", targets: "@left", iterable: "@right", body: "@body" },
    { role: "switch", at: "switch_statement", subject: "@value", body: "@body", endsAt: ["break"] },
    { role: "switch", at: "switch_expression", subject: "*[0]", body: "switch_expression_arm", isExhaustive: true },
    { ...SECTION, where: ["*[0]", /^default$/], isDefault: true, body: "*" },
    {
      ...SECTION,
      where: [PATTERNS, /./],
      pattern: PATTERNS,
      irrefutable: IRREFUTABLE,
      guard: GUARD,
      body: `!when_clause|${PATTERNS}`,
    },
    { ...SECTION, values: "constant_pattern", guard: GUARD, body: "!when_clause|constant_pattern" },
    {
      role: "case",
      at: "switch_expression_arm",
      pattern: "*[0]",
      irrefutable: IRREFUTABLE,
      guard: GUARD,
      body: "*[-1]",
    },
    { role: "try", at: "try_statement", body: "@body", catches: "catch_clause", finally: "finally_clause" },
    { role: "try", at: "using_statement", resources: "!using|await|@body", body: "@body" },
    { ...CATCH, where: ["catch_declaration/@type", /^(?:(?:System\.)?Exception)?$/], catchesAll: true },
    CATCH,
    { role: "jump", at: ["return_statement", "yield_statement/break/.."], to: "return" },
    { role: "jump", at: "throw_statement|throw_expression", to: "throw" },
    { role: "jump", at: "break_statement", to: "break" },
    { role: "jump", at: "continue_statement", to: "continue" },
    { role: "jump", at: "goto_statement/default/..", to: "case" },
    { role: "jump", at: "goto_statement/case/..", to: "case", target: "!goto|case|comment[0]" },
    { role: "jump", at: "goto_statement", to: "goto", target: "identifier" },
    {
      role: "jump",
      at: "invocation_expression",
      where: ["@function", /\bEnvironment\.(?:Exit|FailFast)$/],
      to: "halt",
    },
    ...assignments("assignment_expression"),
    { role: "assignment", at: "prefix_unary_expression|postfix_unary_expression/++|--/..", targets: "*", reads: true },
    { role: "assignment", at: "variable_declarator", targets: "*[0]", values: "=/../*[-1]" },
    { role: "assignment", at: "is_pattern_expression", targets: "@pattern", values: "@expression" },
    { role: "assignment", at: "argument/out/..", targets: "*[-1]" },
    { role: "assignment", at: "argument/ref/..", targets: "*[-1]", reads: true, isConditional: true },
    { role: "function", at: FUNCTIONS, body: "@body" },
    { role: "function", at: "local_function_statement", body: "@body", outside: "@name", isHoisted: true },
    { role: "function", at: "anonymous_method_expression", body: "block" },
    {
      role: "function",
      at: "property_declaration|indexer_declaration/arrow_expression_clause/..",
      body: "arrow_expression_clause",
    },
  ],
  statements: paths(`local_declaration_statement yield_statement using_directive namespace_declaration
    file_scoped_namespace_declaration class_declaration struct_declaration record_declaration interface_declaration
    enum_declaration delegate_declaration field_declaration property_declaration global_attribute this`),
  mayThrow: paths(`invocation_expression object_creation_expression implicit_object_creation_expression await_expression
    member_access_expression element_access_expression cast_expression foreach_statement`),
  patterns: [
    "tuple_expression|parenthesized_expression/*",
    "tuple_expression/argument/*",
    "declaration_expression|declaration_pattern|var_pattern|recursive_pattern/@name",
  ],
  lists: "tuple_expression|tuple_pattern",
} satisfies FlowRules;
