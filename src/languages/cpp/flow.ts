import type { FlowRules } from "../../analysis/flow/roles.js";
import { paths } from "../../analysis/rules.js";
import type { TreeNode } from "../../tree/tree.js";
import { patterns, roles, statements } from "../shared/c-family/flow.js";
import { IF_ELSE } from "../shared/flow.js";

const [BEFORE, CONDITION] = ["@condition/@initializer/*", "@condition/@value"];

function isCapturedByCopy(lambda: TreeNode, name: string): boolean {
  const captures =
    lambda
      .child("captures")
      ?.text.replace(/[\s[\]]/g, "")
      .split(",") ?? [];
  return captures.includes(name) || !(captures.includes("&") || captures.includes(`&${name}`));
}

export default {
  roles: [
    { ...IF_ELSE, at: "if_statement", before: BEFORE, condition: CONDITION },
    { role: "loop", at: "while_statement", condition: CONDITION, body: "@body" },
    { role: "switch", at: "switch_statement", before: BEFORE, subject: CONDITION, body: "@body", endsAt: ["break"] },
    ...roles,
    {
      role: "loop",
      at: "for_range_loop",
      before: "@initializer/*",
      targets: "@declarator",
      iterable: "@right",
      body: "@body",
    },
    { role: "try", at: "try_statement", body: "@body", catches: "catch_clause" },
    { role: "jump", at: "throw_statement", to: "throw" },
    { role: "assignment", at: "lambda_capture_initializer", targets: "@left", values: "@right" },
    // The grammar reads `Lock lock(mutex);` as a prototype.
    { role: "assignment", at: "declaration/function_declarator", targets: "@declarator", values: "@parameters" },
    // The grammar takes `for_each(p, list) { }` for a constructor.
    { role: "loop", at: "compound_statement/function_definition", condition: "@declarator", body: "@body" },
    { role: "function", at: "function_definition", body: "@body|try_statement" },
    { role: "function", at: "lambda_expression", body: "@body", outside: "@captures", copies: isCapturedByCopy },
  ],
  statements: [
    ...statements,
    ...paths(`co_yield_statement alias_declaration using_declaration static_assert_declaration class_specifier
      namespace_definition namespace_alias_definition template_declaration template_instantiation concept_definition`),
  ],
  // Any constructor or operator may be a call.
  mayThrow: paths(`call_expression new_expression co_await_expression subscript_expression for_range_loop
    init_declarator declaration/function_declarator`),
  patterns,
} satisfies FlowRules;
