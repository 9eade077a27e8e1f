// What the analysis of flow must know of one tree-sitter grammar: the role of each node that is more than a plain
// expression. `at` starts anywhere in the tree, and every other path starts at the node that has the role.
import type { Paths, Selector } from "../../parsers/syntax-table.js";
import type { TreeNode } from "../../tree/tree.js";

interface Place {
  readonly at: Paths;
  /** The text of this part must match. */
  readonly where?: readonly [Paths, RegExp];
  /** A further test, for what no path can say. */
  readonly when?: (node: TreeNode) => boolean;
  /** Where the node may have a label, which a jump can name. */
  readonly label?: Paths;
}

/** It does nothing when it is reached. */
interface Ignored {
  readonly role: "ignored";
}

/** Its `parts`, by default all its children, are statements. */
export interface Block {
  readonly role: "block";
  readonly parts?: Paths;
}

/** It stands for its only part, as parentheses and an expression statement do. `not` negates that part. */
interface Wrapper {
  readonly role: "group" | "not";
  readonly parts?: Paths;
}

/** `orElse` takes its second operand if the first is null. */
export interface Logical {
  readonly role: "and" | "or" | "orElse";
  readonly operands?: Paths;
}

interface Constant {
  readonly role: "true" | "false";
}

export interface Branch {
  readonly role: "branch";
  /** Its branches are expressions. */
  readonly isExpression?: boolean;
  readonly before?: Paths;
  readonly condition: Paths;
  readonly isNegated?: boolean;
  readonly then: Paths;
  /** Further clauses, such as `elif`, with their own `condition` and `then`. */
  readonly others?: Paths;
  readonly otherwise?: Paths;
}

/** A line of a preprocessor's conditional, where the tree has it beside the statements and not around them. */
interface Directive {
  readonly role: "directive";
  readonly does: "if" | "elif" | "else" | "endif";
}

/** With `targets`, it runs once for each item, and the node itself is the condition. */
export interface Loop {
  readonly role: "loop";
  readonly before?: Paths;
  readonly iterable?: Paths;
  readonly targets?: Paths;
  readonly condition?: Paths;
  readonly isNegated?: boolean;
  /** The body runs before the first test. */
  readonly runsFirst?: boolean;
  /** Only a jump ends it. */
  readonly isEndless?: boolean;
  readonly body?: Paths;
  readonly update?: Paths;
  /** Runs if no `break` ended the loop. */
  readonly otherwise?: Paths;
}

/** Each of its clauses is a loop, or else a condition. */
export interface Comprehension {
  readonly role: "comprehension";
  readonly clauses: Paths;
  readonly body: Paths;
}

/** Its cases may lie at any depth of its body. Without a subject, their values are conditions. */
export interface Switch {
  readonly role: "switch";
  readonly before?: Paths;
  readonly subject?: Paths;
  /** They are assigned the subject. */
  readonly targets?: Paths;
  readonly body: Paths;
  /** The jumps that end it. */
  readonly endsAt?: readonly ("break" | "continue" | "yield")[];
  /** Some case always fits. */
  readonly isExhaustive?: boolean;
  /** It has no subject, and takes any case that is ready. */
  readonly waits?: boolean;
}

export interface Case {
  readonly role: "case";
  readonly values?: Paths;
  /** Unlike values, patterns are conditions, which are tried one after another. */
  readonly pattern?: Paths;
  readonly irrefutable?: RegExp;
  readonly guard?: Paths;
  readonly isDefault?: boolean;
  readonly body?: Paths;
  readonly fallsThrough?: boolean;
}

export interface Try {
  readonly role: "try";
  readonly before?: Paths;
  /** Statements before the body. Closing them may throw, however the body ends. */
  readonly resources?: Paths;
  readonly body: Paths;
  /** One without the role `catch` is a handler's body. */
  readonly catches?: Paths;
  /** It may end any exception of its body, as Python's `with` may. */
  readonly swallows?: boolean;
  readonly otherwise?: Paths;
  readonly finally?: Paths;
}

export interface Catch {
  readonly role: "catch";
  readonly targets?: Paths;
  readonly guard?: Paths;
  readonly body: Paths;
  readonly catchesAll?: boolean;
}

export interface Jump {
  readonly role: "jump";
  /** `case` goes to the case with the text of `target`, or else to the default. `halt` runs no `finally`. */
  readonly to:
    "return" | "throw" | "halt" | "break" | "continue" | "yield" | "redo" | "retry" | "goto" | "case" | "nextCase";
  /** A label, or a number of loops. */
  readonly target?: Paths;
  /** It jumps only if its operand is a failure, as Rust's `?` does. */
  readonly isConditional?: boolean;
  /** It assigns before it jumps, as Go's `return` does to the named results. */
  readonly targets?: Paths;
  readonly values?: Paths;
}

/** The operands of its `call` are evaluated now, and the call is made when the function ends. */
interface Defer {
  readonly role: "defer";
  readonly call: Paths;
}

export interface Assignment {
  readonly role: "assignment";
  readonly targets: Selector;
  readonly values?: Selector;
  /** It reads its target first, as `+=` does. */
  readonly reads?: boolean;
  /** It may leave its target as it is, as `||=` may. */
  readonly isConditional?: boolean;
  /** Runs if the value does not fit the target's pattern. */
  readonly otherwise?: Paths;
}

/** The variables among its `targets` lose their values. */
interface Deletion {
  readonly role: "deletion";
  readonly targets: Paths;
}

/** What comes before its body, such as the parameters, runs at each call. */
export interface FunctionRole {
  readonly role: "function";
  readonly body: Paths;
  /** Parts that run once, where the function is made: its name, or its parameters' defaults. */
  readonly outside?: Paths;
  /** It is made when the function around it starts. */
  readonly isHoisted?: boolean;
  /** Whether it copies a variable's value when it is made. By default it shares each variable. */
  readonly copies?: (node: TreeNode, name: string) => boolean;
}

export type Role = Place &
  (
    | Ignored
    | Block
    | Wrapper
    | Logical
    | Constant
    | Branch
    | Directive
    | Loop
    | Comprehension
    | Switch
    | Case
    | Try
    | Catch
    | Jump
    | Defer
    | Assignment
    | Deletion
    | FunctionRole
  );

export interface FlowRules {
  /** The first that fits a node counts. */
  readonly roles: readonly Role[];
  /** The statements that have no role. Any other is counted as an unknown form. */
  readonly statements: Paths;
  /** Any expression can be a statement. `statements` then need only those that look like keywords, such as `nil`. */
  readonly hasExpressionsAsStatements?: boolean;
  /** Nodes, and the parts that stand further on but are evaluated in their place, as a heredoc's body is. In one order. */
  readonly displaced?: readonly [places: Paths, parts: Paths];
  /** Whether a statement may be left out of the program, as by Rust's `#[cfg]`. */
  readonly isOptional?: (statement: TreeNode) => boolean;
  /** A local's name never does. */
  readonly mayThrow?: Paths;
  /** Nodes that are assigned if their parent is, besides the patterns of the scopes' rules. */
  readonly patterns?: Paths;
  /** Whether one of those is a key, which picks an item and is only read. */
  readonly isKey?: (node: TreeNode) => boolean;
  /** First children, whose variable is created if it is new when their parent is assigned: the `$a` of `$a[] = 1`. */
  readonly containers?: Paths;
  /** In an assignment of one list to another, each item goes with the one in its place. */
  readonly lists?: Paths;
  /** In `a[i] = v`, `v` is evaluated before `a` and `i`. */
  readonly isValueFirst?: boolean;
}
