import { each, list, placeOf, type ScopeRules } from "../rules.js";

const EVERYWHERE = { isHoisted: true, skipsBlocks: true } as const;

export const python: ScopeRules = {
  names: ["identifier"],
  scopes: {
    ...each("list_comprehension set_comprehension dictionary_comprehension generator_expression", "block"),
    ...each("function_definition lambda", "function"),
    class_definition: "class",
  },
  patterns: list(`
    pattern_list tuple_pattern list_pattern list_splat_pattern dictionary_splat_pattern as_pattern_target
    typed_parameter default_parameter.name typed_default_parameter.name`),
  declarations: {
    ...each("assignment.left augmented_assignment.left for_statement.left named_expression.name as_pattern.alias", {
      kind: "local",
      ...EVERYWHERE,
    }),
    ...each("parameters lambda_parameters", { kind: "parameter", ...EVERYWHERE }),
    "for_in_clause.left": { kind: "local", isHoisted: true },
    "function_definition.name": { kind: "function", ...EVERYWHERE },
    "class_definition.name": { kind: "class", ...EVERYWHERE },
    "aliased_import.alias": { kind: "import", ...EVERYWHERE },
    dotted_name(tree, node) {
      const name = tree.node(tree.parent[node]);
      const isImported = name.field === "name" && name.parent?.type !== "aliased_import" && node === name.index + 1;
      return isImported ? { kind: "import", ...EVERYWHERE } : undefined;
    },
  },
  members: list("attribute.attribute keyword_argument.name dotted_name"),
  outside: list(`
    function_definition.name function_definition.return_type class_definition.name class_definition.superclasses
    default_parameter.value typed_default_parameter.value typed_default_parameter.type typed_parameter.type`),
  // What a comprehension goes through first is worked out before it begins.
  isOutside(tree, node) {
    if (placeOf(tree, node) !== "for_in_clause.right") return false;
    const clause = tree.parent[node];
    return tree.childrenOf(tree.parent[clause]).find((child) => tree.typeOf(child) === "for_in_clause") === clause;
  },
  escapes: { global_statement: "outermost", nonlocal_statement: "around" },
  hidesClasses: true,

  atoms: ["string"],
  assignments: {
    ...each("assignment augmented_assignment for_in_clause for_statement", { target: "left", value: "right" }),
    ...each("default_parameter typed_default_parameter", { target: "name", value: "value", initializes: true }),
    named_expression: { target: "name", value: "value" },
  },
  updates: [],
  tuples: list("pattern_list tuple_pattern expression_list tuple"),
  loops: each("for_statement while_statement", null),
  runFirst: ["for_in_clause"],
};
