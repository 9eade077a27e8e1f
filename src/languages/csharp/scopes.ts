import { paths, type ScopeRules } from "../../analysis/rules.js";
import type { TreeNode } from "../../tree/tree.js";
import { partBeside } from "../shared/nodes.js";

/** The grammar reads the argument of `F(a * b)` as a declaration of a pointer. A real one follows `out`. */
function isProduct(node: TreeNode | null | undefined): boolean {
  const isPointer = node?.type === "declaration_expression" && node.child("type")?.type === "pointer_type";
  return isPointer && partBeside(node, "before")?.type !== "out";
}

function isMember(name: TreeNode): boolean {
  const { parent } = name;
  if (parent?.type === "pointer_type") return !isProduct(parent.parent);
  if (parent?.type === "qualified_name") {
    let whole = parent;
    while (whole.parent?.type === "qualified_name") whole = whole.parent;
    return whole.parent?.type !== "pointer_type" || !isProduct(whole.parent.parent);
  }
  // The `x` of `new { x = 1 }`.
  const isInObject = /^(?:anonymous_object_creation_expression|with_initializer)$/.test(parent?.type ?? "");
  return isInObject && partBeside(name, "after")?.type === "=";
}

export default {
  names: "identifier|implicit_parameter",
  scopes: {
    block: paths(`block switch_body switch_expression_arm for_statement foreach_statement catch_clause using_statement
      fixed_statement query_expression while_statement do_statement arrow_expression_clause
      if_statement/@consequence|@alternative`),
    function: paths(`method_declaration constructor_declaration operator_declaration conversion_operator_declaration
      indexer_declaration accessor_declaration destructor_declaration local_function_statement lambda_expression anonymous_method_expression`),
    class: "class_declaration|struct_declaration|record_declaration|interface_declaration|enum_declaration",
  },
  patterns: ["variable_declarator/@name|tuple_pattern", "tuple_pattern/*"],
  declarations: [
    { kind: "field", at: "field_declaration|event_field_declaration/variable_declaration/!@type", isHoisted: true },
    { kind: "field", at: "property_declaration|enum_member_declaration/@name", isHoisted: true },
    // Each branch of an `#if` may declare the same variable.
    { kind: "local", at: "variable_declaration/!@type", reuses: "own" },
    { kind: "local", at: "catch_declaration|from_clause/@name" },
    { kind: "local", at: "let_clause|join_clause|join_into_clause/identifier[0]" },
    { kind: "local", at: "query_expression/identifier" },
    { kind: "local", at: "foreach_statement/@left", from: "@body" },
    { kind: "parameter", at: ["parameter|parameter_list/@name", "lambda_expression/@parameters"] },
    { kind: "pattern", at: "declaration_expression/@name", when: ({ parent }) => !isProduct(parent) },
    { kind: "pattern", at: "declaration_pattern|parenthesized_variable_designation/@name" },
    { kind: "pattern", at: "var_pattern|recursive_pattern|list_pattern/@name" },
    { kind: "function", at: "local_function_statement/@name", isHoisted: true },
  ],
  implied: [
    {
      at: "accessor_declaration/set|init|add|remove",
      names: () => [{ name: "value" }],
      declares: { kind: "parameter" },
    },
  ],
  members: [
    "!pointer_type/@type|@returns",
    "qualified_name/@name",
    "generic_name|type_argument_list|labeled_statement|goto_statement/identifier",
    "member_access_expression|member_binding_expression|argument|attribute/@name",
    "class_declaration|struct_declaration|record_declaration|interface_declaration|enum_declaration/@name",
    "method_declaration|constructor_declaration/@name",
    "initializer_expression/assignment_expression/identifier@left",
    "subpattern/:/../identifier[0]",
    "subpattern/member_access_expression/@expression",
  ],
  isMember,
  outside: "local_function_statement/@name",
} satisfies ScopeRules;
