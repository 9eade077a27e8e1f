// What the analysis of scopes must know of one tree-sitter grammar. The paths are those of syntax tables, but start
// anywhere in the tree: `catch_clause/@parameter` is the parameter of every catch clause.
import type { Paths } from "../parsers/syntax-table.js";
import type { TreeNode } from "../tree/tree.js";

export type ScopeKind = "block" | "function" | "class";

export interface DeclarationRule {
  /** The declared names, or the patterns that hold them. */
  readonly at: Paths;
  /** A further test of the picked node, for what no path can say. */
  readonly when?: (node: TreeNode) => boolean;
  /** The real scope of a `pattern` variable follows the control flow. Here it gets the rest of its block. */
  readonly kind: "local" | "parameter" | "field" | "pattern" | "function" | "class" | "import";
  /** The name is visible in all of its scope, or from `from`, and not only after the declaration. */
  readonly isHoisted?: boolean;
  /** The name belongs to the nearest function or class, and not to a block in it. */
  readonly skipsBlocks?: boolean;
  /** Paths from the scope's node. The name is visible from the start of one part, or until the end of one. */
  readonly from?: Paths;
  readonly until?: Paths;
  /** A path from the picked node. The name is visible only after that part, as in `let x = x`. */
  readonly after?: Paths;
  /** The nodes that see the name, from one up to but not including another, where no path can say them. */
  readonly seenBy?: (node: TreeNode) => readonly [from: number, until: number];
  /** It assigns a variable of that name if its own scope has one, or if one is visible. */
  readonly reuses?: "own" | "visible";
  /** A name that does not match is not declared, but looked up. */
  readonly names?: RegExp;
  /** The name comes to exist in its function by being mentioned, and gets no value by that. */
  readonly isImplicit?: boolean;
}

export interface ImpliedName {
  readonly name: string;
  /** Where the text spells it, if a renaming can respell it there. */
  readonly offset?: number;
  /** The node that has its type, if that is not the one that stands for it. */
  readonly declaration?: number;
}

/** Variables that have no leaf where they occur. They hang on the node that stands for them, such as a format string. */
export type ImpliedRule = Pick<DeclarationRule, "at" | "when"> &
  (
    | { readonly names: (node: TreeNode) => readonly ImpliedName[]; readonly declares?: Omit<DeclarationRule, "at"> }
    /** Paths from the function around the node, to its parameters or results. Nothing can shadow these. */
    | { readonly ofFunction: Paths }
  );

export interface ScopeRules {
  /** The leaves that may name a variable. */
  readonly names: Paths;
  readonly scopes: Partial<Readonly<Record<ScopeKind, Paths>>>;
  /** Nodes that are declared if their parent is, as the parts of a destructuring pattern are. */
  readonly patterns: Paths;
  /** The first rule that fits a node counts. */
  readonly declarations: readonly DeclarationRule[];
  readonly implied?: readonly ImpliedRule[];
  /** Such a name is a parameter of the scope that it stands in, if it is free and the scope is one of these. */
  readonly implicitParameters?: readonly [scopes: Paths, names: RegExp];
  /** Names that are not looked up in any scope: members, labels and types. */
  readonly members: Paths;
  readonly isMember?: (name: TreeNode) => boolean;
  /** Nodes that belong to the scope around their parent's, as a function's name does. */
  readonly outside?: Paths;
  /** Names that a function leaves to the outermost scope, or to the one around it. */
  readonly global?: Paths;
  readonly nonlocal?: Paths;
  /** Scopes that see no name of those around them. */
  readonly isolated?: Paths;
  /** A class's names are not visible in its methods. */
  readonly hidesClasses?: boolean;
}

/** A list of paths, written with white space between them. */
export function paths(list: string): string[] {
  return list.trim().split(/\s+/);
}
