// What CodeBLEU's data flow must know of each tree-sitter grammar. Keys are node types, and paths start from the node.
import { c } from "../../languages/c/definition.js";
import { csharp } from "../../languages/csharp/definition.js";
import { java } from "../../languages/java/definition.js";
import { javascript } from "../../languages/javascript/definition.js";
import type { Language } from "../../languages/language.js";
import { python } from "../../languages/python/definition.js";

export interface AssignmentRule {
  readonly target: string;
  /** Where this picks nothing, the value is what follows `=`. */
  readonly value: string;
  /** It gives a new variable its first value. */
  readonly initializes?: boolean;
}

export interface CodeBleuRules {
  /** Literals that count as one value, though they have children. */
  readonly atoms: readonly string[];
  /** A loop among these assigns at the start of each iteration. */
  readonly assignments: Readonly<Record<string, AssignmentRule>>;
  /** Types that may hold `++` or `--`. */
  readonly updates?: readonly string[];
  /** Types whose items are assigned one by one, if both sides have as many. */
  readonly tuples?: readonly string[];
  /** For each loop, the part that runs only once, if any. */
  readonly loops: Readonly<Record<string, string | null>>;
  /** Types that run before their siblings, wherever they stand. */
  readonly runFirst?: readonly string[];
}

const ASSIGNS: AssignmentRule = { target: "@left", value: "@right" };
const NAMES: AssignmentRule = { target: "@name", value: "@value" };
const DECLARES: AssignmentRule = { ...NAMES, initializes: true };
const WHILE_LOOPS = { while_statement: null, do_statement: null };

export const codeBleuRules: ReadonlyMap<Language, CodeBleuRules> = new Map<Language, CodeBleuRules>()
  .set(java, {
    atoms: ["string_literal", "character_literal"],
    assignments: { variable_declarator: DECLARES, assignment_expression: ASSIGNS, enhanced_for_statement: NAMES },
    updates: ["update_expression"],
    loops: { ...WHILE_LOOPS, for_statement: "@init", enhanced_for_statement: null },
  })
  .set(python, {
    atoms: ["string"],
    assignments: {
      ...{ assignment: ASSIGNS, augmented_assignment: ASSIGNS, for_in_clause: ASSIGNS, for_statement: ASSIGNS },
      ...{ default_parameter: DECLARES, typed_default_parameter: DECLARES, named_expression: NAMES },
    },
    tuples: ["pattern_list", "tuple_pattern", "expression_list", "tuple"],
    loops: { for_statement: null, while_statement: null },
    runFirst: ["for_in_clause"],
  })
  .set(javascript, {
    atoms: ["string", "regex"],
    assignments: {
      ...{ variable_declarator: DECLARES, assignment_expression: ASSIGNS, augmented_assignment_expression: ASSIGNS },
      ...{ assignment_pattern: ASSIGNS, object_assignment_pattern: ASSIGNS, for_in_statement: ASSIGNS },
    },
    updates: ["update_expression"],
    loops: { ...WHILE_LOOPS, for_statement: "@initializer", for_in_statement: null },
  })
  .set(csharp, {
    atoms: ["string_literal", "character_literal", "raw_string_literal", "boolean_literal"],
    assignments: { variable_declarator: DECLARES, assignment_expression: ASSIGNS, foreach_statement: ASSIGNS },
    updates: ["prefix_unary_expression", "postfix_unary_expression"],
    loops: { ...WHILE_LOOPS, for_statement: "@initializer", foreach_statement: null },
  })
  .set(c, {
    atoms: ["string_literal", "char_literal"],
    assignments: { init_declarator: { ...DECLARES, target: "@declarator" }, assignment_expression: ASSIGNS },
    updates: ["update_expression"],
    loops: { ...WHILE_LOOPS, for_statement: "@initializer" },
  });
