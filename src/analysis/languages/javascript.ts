import { childIn, each, list, type Declaring, type ScopeRules } from "../rules.js";

const LET: Declaring = { kind: "local", isHoisted: true };
const VAR: Declaring = { ...LET, skipsBlocks: true };

export const javascript: ScopeRules = {
  names: list("identifier shorthand_property_identifier shorthand_property_identifier_pattern"),
  scopes: {
    ...each("statement_block switch_body for_statement for_in_statement catch_clause class", "block"),
    ...each(
      `function_declaration generator_function_declaration function_expression generator_function arrow_function
      method_definition class_static_block`,
      "function",
    ),
  },
  patterns: list(`
    variable_declarator.name object_pattern array_pattern rest_pattern pair_pattern.value assignment_pattern.left
    object_assignment_pattern.left`),
  declarations: {
    ...each("lexical_declaration catch_clause.parameter", LET),
    variable_declaration: VAR,
    ...each("formal_parameters arrow_function.parameter", { kind: "parameter", isHoisted: true }),
    ...each(
      "function_declaration.name generator_function_declaration.name function_expression.name generator_function.name",
      { kind: "function", isHoisted: true },
    ),
    ...each("class_declaration.name class.name", { kind: "class", isHoisted: true }),
    ...each("import_clause namespace_import import_specifier.alias", { kind: "import", isHoisted: true }),
    "import_specifier.name": (tree, node) =>
      childIn(tree, tree.parent[node], "alias") ? undefined : { kind: "import", isHoisted: true },
    "for_in_statement.left"(tree, node) {
      const keyword = tree.node(tree.parent[node]).child("kind");
      return keyword && (keyword.text === "var" ? VAR : LET);
    },
  },
  members: list("import_specifier.name export_specifier.alias"),
  outside: list("function_declaration.name generator_function_declaration.name"),

  atoms: list("string regex"),
  assignments: {
    variable_declarator: { target: "name", value: "value", initializes: true },
    ...each(
      "assignment_expression augmented_assignment_expression assignment_pattern object_assignment_pattern for_in_statement",
      { target: "left", value: "right" },
    ),
  },
  updates: ["update_expression"],
  loops: { for_statement: "initializer", ...each("for_in_statement while_statement do_statement", null) },
};
