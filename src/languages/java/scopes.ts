import { paths, type ImpliedName, type ScopeRules } from "../../analysis/rules.js";
import type { TreeNode } from "../../tree/tree.js";

/** A record's components are the parameters of its compact constructor. */
function componentsOf(name: TreeNode): ImpliedName[] {
  const components = name.parent?.parent?.parent?.child("parameters")?.children ?? [];
  return components
    .flatMap((own) => (own.type === "spread_parameter" ? own.children.at(-1) : own)?.child("name") ?? [])
    .map(({ text, index }) => ({ name: text, declaration: index }));
}

export default {
  names: "identifier",
  scopes: {
    block: paths(`block constructor_body switch_block switch_rule for_statement enhanced_for_statement catch_clause
      try_with_resources_statement`),
    function: "method_declaration|constructor_declaration|compact_constructor_declaration|lambda_expression",
    class: "class_body|interface_body|enum_body|annotation_type_body|record_declaration",
  },
  patterns: ["variable_declarator/@name", "inferred_parameters/*"],
  declarations: [
    { kind: "local", at: ["local_variable_declaration/@declarator", "catch_formal_parameter/@name"] },
    { kind: "local", at: "enhanced_for_statement/@name", from: "@body" },
    { kind: "local", at: "resource/@name", until: "@body" },
    { kind: "field", at: "field_declaration|constant_declaration/@declarator", isHoisted: true },
    { kind: "field", at: ["enum_constant/@name", "record_declaration/*/formal_parameter/@name"], isHoisted: true },
    { kind: "field", at: "record_declaration/*/spread_parameter/*", isHoisted: true },
    { kind: "parameter", at: ["formal_parameter/@name", "spread_parameter/*", "lambda_expression/@parameters"] },
    { kind: "pattern", at: ["instanceof_expression/@name", "type_pattern|record_pattern_component/*"] },
  ],
  implied: [{ at: "compact_constructor_declaration/@name", names: componentsOf, declares: { kind: "parameter" } }],
  members: [
    ...paths("field_access/@field method_reference/*[-1] scoped_identifier/@scope|@name element_value_pair/@key"),
    "method_invocation|annotation|marker_annotation/@name",
    "method_declaration|constructor_declaration|compact_constructor_declaration/@name",
    "class_declaration|interface_declaration|enum_declaration|record_declaration/@name",
    "annotation_type_declaration|annotation_type_element_declaration/@name",
    "package_declaration|labeled_statement|break_statement|continue_statement|record_pattern/*",
  ],
} satisfies ScopeRules;
