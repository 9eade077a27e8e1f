// What CodeBLEU's data flow knows of each tree-sitter grammar: just what PyPI's codebleu 0.7.0 does, gaps included, so
// that scores can be compared with published ones. Keys are node types, and paths start from the node.
import { c } from "../../languages/c/definition.js";
import { csharp } from "../../languages/csharp/definition.js";
import { java } from "../../languages/java/definition.js";
import { javascript } from "../../languages/javascript/definition.js";
import type { Language } from "../../languages/language.js";
import { python } from "../../languages/python/definition.js";

export interface AssignmentRule {
  readonly target: string;
  /** Without it, the value is not looked at. */
  readonly value?: string;
  /** It gives a new variable its first value. */
  readonly initializes?: boolean;
  /** If both sides have as many children, commas aside, they are assigned one by one. */
  readonly unpacks?: boolean;
  /** A name that occurs twice in the value is two sources. */
  readonly keepsRepeats?: boolean;
}

export interface CodeBleuRules {
  /** Without it, comments are as in C. */
  readonly hasDocstrings?: boolean;
  readonly assignments: Readonly<Record<string, AssignmentRule>>;
  /** Types in which every name is computed from all the others, as in `a[i]++`. */
  readonly updates?: readonly string[];
  /** Types whose children run twice. One that is an assignment too assigns, and then runs its last child, twice. */
  readonly loops: readonly string[];
  /** In a `for`, the children after one of this type run twice. */
  readonly forInitializer?: string;
  /** From the first child of these types on, each child of an `if` is a branch of its own. */
  readonly branches: readonly string[];
  /** What reached an `if` also gets past it, even where it has an `else`. */
  readonly mayPassElse?: boolean;
  /** Types that run before their siblings, wherever they stand. */
  readonly runFirst?: readonly string[];
}

const ASSIGNS: AssignmentRule = { target: "@left", value: "@right" };
const NAMES: AssignmentRule = { target: "@name", value: "@value" };
const DECLARES: AssignmentRule = { ...NAMES, initializes: true };
const UNPACKS: AssignmentRule = { ...ASSIGNS, unpacks: true, keepsRepeats: true };
const LIKE_C = { loops: ["while_statement"], branches: ["if_statement", "else"] };

export const codeBleuRules: ReadonlyMap<Language, CodeBleuRules> = new Map<Language, CodeBleuRules>()
  .set(java, {
    ...LIKE_C,
    assignments: { variable_declarator: DECLARES, assignment_expression: ASSIGNS, enhanced_for_statement: NAMES },
    updates: ["update_expression"],
    loops: ["while_statement", "enhanced_for_statement"],
    forInitializer: "local_variable_declaration",
  })
  .set(python, {
    hasDocstrings: true,
    assignments: {
      ...{ assignment: UNPACKS, augmented_assignment: UNPACKS, for_statement: UNPACKS },
      ...{ for_in_clause: { ...ASSIGNS, keepsRepeats: true }, default_parameter: DECLARES },
    },
    loops: ["for_statement", "while_statement"],
    branches: ["elif_clause", "else_clause"],
    runFirst: ["for_in_clause"],
  })
  .set(javascript, {
    ...LIKE_C,
    // A plain `a = b` is not among them.
    assignments: {
      variable_declarator: DECLARES,
      assignment_pattern: ASSIGNS,
      augmented_assignment_expression: ASSIGNS,
    },
    updates: ["update_expression"],
    forInitializer: "variable_declaration",
    mayPassElse: true,
  })
  .set(csharp, {
    ...LIKE_C,
    assignments: { variable_declarator: { target: "@name", initializes: true }, assignment_expression: ASSIGNS },
    updates: ["postfix_unary_expression"],
  })
  .set(c, { ...LIKE_C, assignments: { assignment_expression: ASSIGNS } });
