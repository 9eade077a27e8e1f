import { each, list, type Declaring, type ScopeRules } from "../rules.js";

const FIELD: Declaring = { kind: "field", isHoisted: true };

export const csharp: ScopeRules = {
  names: list("identifier implicit_parameter"),
  scopes: {
    ...each(
      `block switch_body switch_expression_arm for_statement foreach_statement catch_clause using_statement
      fixed_statement query_expression`,
      "block",
    ),
    ...each(
      `method_declaration constructor_declaration operator_declaration conversion_operator_declaration
      indexer_declaration local_function_statement lambda_expression anonymous_method_expression`,
      "function",
    ),
    ...each("class_declaration struct_declaration record_declaration interface_declaration enum_declaration", "class"),
  },
  patterns: list("variable_declarator.name tuple_pattern tuple_pattern.name"),
  declarations: {
    variable_declaration: (tree, node) =>
      tree.node(node).parent?.parent?.type.endsWith("field_declaration") ? FIELD : { kind: "local" },
    ...each("property_declaration.name enum_member_declaration.name", FIELD),
    ...each("parameter.name parameter_list.name lambda_expression.parameters", { kind: "parameter" }),
    ...each("catch_declaration.name from_clause.name", { kind: "local" }),
    ...each("declaration_expression.name declaration_pattern.name parenthesized_variable_designation.name", {
      kind: "pattern",
    }),
    "foreach_statement.left": { kind: "local", from: "body" },
    "local_function_statement.name": { kind: "function", isHoisted: true },
  },
  members: list(`
    member_access_expression.name member_binding_expression.name argument.name qualified_name.name
    qualified_name.qualifier generic_name type_argument_list method_declaration.name constructor_declaration.name
    class_declaration.name struct_declaration.name record_declaration.name interface_declaration.name
    enum_declaration.name attribute.name labeled_statement goto_statement`),
  isMember: (tree, node) => ["type", "returns"].includes(tree.node(node).field ?? ""),
  outside: ["local_function_statement.name"],

  atoms: list("string_literal character_literal raw_string_literal boolean_literal"),
  assignments: {
    variable_declarator: { target: "name", value: "value", initializes: true },
    ...each("assignment_expression foreach_statement", { target: "left", value: "right" }),
  },
  updates: list("prefix_unary_expression postfix_unary_expression"),
  loops: { for_statement: "initializer", ...each("foreach_statement while_statement do_statement", null) },
};
