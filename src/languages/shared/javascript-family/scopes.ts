import { paths, type ScopeRules } from "../../../analysis/rules.js";
import type { TreeNode } from "../../../tree/tree.js";

const LET = { kind: "local", isHoisted: true } as const;
// A parameter's default does not see the variables of the body.
const VAR = { ...LET, skipsBlocks: true, from: "@body" };
const TAG = /^jsx_(?:opening|closing|self_closing)_element$/;
const DECLARED = "function_declaration|generator_function_declaration";

/** Without one, `for (x of xs)` assigns to a variable that exists. */
const keywordOf = ({ parent }: TreeNode): string | undefined => parent?.child("kind")?.text;

export default {
  names: "identifier|shorthand_property_identifier|shorthand_property_identifier_pattern",
  scopes: {
    block: "statement_block|switch_body|for_statement|for_in_statement|catch_clause|class",
    function: `${DECLARED}|function_expression|generator_function|arrow_function|method_definition|class_static_block`,
  },
  patterns: paths(`variable_declarator/@name object_pattern|array_pattern|rest_pattern/* pair_pattern/@value
    assignment_pattern|object_assignment_pattern/@left`),
  declarations: [
    { ...VAR, at: "variable_declaration/*" },
    { ...VAR, at: "for_in_statement/@left", when: (left) => keywordOf(left) === "var" },
    { ...LET, at: "for_in_statement/@left", when: (left) => keywordOf(left) !== undefined },
    { ...LET, at: ["lexical_declaration/*", "catch_clause/@parameter"] },
    // TypeScript's grammar has `using a = b` as an assignment.
    { ...LET, at: "using/../variable_declarator|@left" },
    { kind: "parameter", at: ["formal_parameters/*", "arrow_function/@parameter"], isHoisted: true },
    { kind: "function", at: `${DECLARED}|function_expression|generator_function/@name`, isHoisted: true },
    { kind: "class", at: "class_declaration|class/@name", isHoisted: true },
    { kind: "import", at: ["import_clause|namespace_import/*", "import_specifier/@name|@alias[-1]"], isHoisted: true },
  ],
  members: ["import_specifier/@name", "export_specifier/@alias"],
  // `<input />` is HTML's, whatever variables there are.
  isMember: ({ tree, index }) =>
    TAG.test(tree.typeOf(tree.parent[index])) && /^[a-z]/.test(tree.text[tree.start[index]]),
  outside: [`${DECLARED}/@name`, "method_definition/computed_property_name|decorator"],
} satisfies ScopeRules;
