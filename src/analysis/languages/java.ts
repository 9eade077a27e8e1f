import { each, list, type Declaring, type ScopeRules } from "../rules.js";

const FIELD: Declaring = { kind: "field", isHoisted: true };

export const java: ScopeRules = {
  names: ["identifier"],
  scopes: {
    ...each(
      `block constructor_body switch_block switch_rule for_statement enhanced_for_statement catch_clause
      try_with_resources_statement`,
      "block",
    ),
    ...each("method_declaration constructor_declaration compact_constructor_declaration lambda_expression", "function"),
    ...each("class_body interface_body enum_body annotation_type_body record_declaration", "class"),
  },
  patterns: list("variable_declarator.name inferred_parameters"),
  declarations: {
    ...each("local_variable_declaration.declarator catch_formal_parameter.name", { kind: "local" }),
    ...each("field_declaration.declarator constant_declaration.declarator enum_constant.name", FIELD),
    ...each("spread_parameter lambda_expression.parameters", { kind: "parameter" }),
    ...each("instanceof_expression.name type_pattern record_pattern_component", { kind: "pattern" }),
    "formal_parameter.name": (tree, node) =>
      tree.node(node).parent?.parent?.parent?.type === "record_declaration" ? FIELD : { kind: "parameter" },
    "enhanced_for_statement.name": { kind: "local", from: "body" },
    "resource.name": { kind: "local", until: "body" },
  },
  members: list(`
    field_access.field method_invocation.name method_declaration.name constructor_declaration.name
    compact_constructor_declaration.name class_declaration.name interface_declaration.name enum_declaration.name
    record_declaration.name annotation_type_declaration.name annotation_type_element_declaration.name
    scoped_identifier.scope scoped_identifier.name package_declaration labeled_statement break_statement
    continue_statement annotation.name marker_annotation.name element_value_pair.key record_pattern`),
  isMember: (tree, node) => tree.typeOf(tree.parent[node]) === "method_reference" && node > tree.parent[node] + 1,

  atoms: list("string_literal character_literal"),
  assignments: {
    variable_declarator: { target: "name", value: "value", initializes: true },
    assignment_expression: { target: "left", value: "right" },
    enhanced_for_statement: { target: "name", value: "value" },
  },
  updates: ["update_expression"],
  loops: { for_statement: "init", ...each("enhanced_for_statement while_statement do_statement", null) },
};
