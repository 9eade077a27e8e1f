// What the analysis of scopes and of data flow must know of one tree-sitter grammar. A place says where a node stands:
// its parent's type, then a dot and its field if it has one.
import type { Tree } from "../tree/tree.js";

export type ScopeKind = "block" | "function" | "class";

export interface Declaring {
  /** A `pattern`'s real scope follows the flow of control. It is given the rest of its block. */
  readonly kind: "local" | "parameter" | "field" | "pattern" | "function" | "class" | "import";
  /** It is seen in all of its scope, and not only from its own place on. */
  readonly isHoisted?: boolean;
  /** It belongs to the nearest function or class, and to no block within that. */
  readonly skipsBlocks?: boolean;
  /** Fields of its scope's node: it is seen from the start of one, or up to the end of one. */
  readonly from?: string;
  readonly until?: string;
}

export interface Assigning {
  /** Fields. Where the value has none, it follows `=`. */
  readonly target: string;
  readonly value: string;
  /** It gives a new variable its first value. */
  readonly initializes?: boolean;
}

export interface ScopeRules {
  /** The types of leaves that may name a variable. */
  readonly names: readonly string[];
  readonly scopes: Readonly<Record<string, ScopeKind>>;
  /** Places whose node takes the role of its parent, as in a pattern. */
  readonly patterns: readonly string[];
  /** By place. A function decides by the node that stands there. */
  readonly declarations: Readonly<Record<string, Declaring | ((tree: Tree, node: number) => Declaring | undefined)>>;
  /** Places of names that no scope decides: members, labels and types. */
  readonly members: readonly string[];
  isMember?(tree: Tree, node: number): boolean;
  /** Places that belong to the scope around their own, as a function's name does. */
  readonly outside?: readonly string[];
  isOutside?(tree: Tree, node: number): boolean;
  /** Places of names that a function hands on to the outermost scope, or to the one around it. */
  readonly escapes?: Readonly<Record<string, "outermost" | "around">>;
  /** A class's names are not seen from the functions in it. */
  readonly hidesClasses?: boolean;

  /** Literals that count as one value, though they have parts. */
  readonly atoms: readonly string[];
  /** By type. A loop among them assigns at the start of each round. */
  readonly assignments: Readonly<Record<string, Assigning>>;
  /** Types that may hold `++` or `--`. */
  readonly updates: readonly string[];
  /** Types whose parts are assigned one by one, if both sides have as many. */
  readonly tuples?: readonly string[];
  /** By type: the field that runs only once, if any. */
  readonly loops: Readonly<Record<string, string | null>>;
  /** Types that run before their siblings, wherever they stand. */
  readonly runFirst?: readonly string[];
}

export function fieldOf(tree: Tree, node: number): string {
  return tree.names.fields.names[tree.field[node]];
}

export function childIn(tree: Tree, node: number, field: string): number | undefined {
  return tree.childrenOf(node).find((child) => fieldOf(tree, child) === field);
}

export function placeOf(tree: Tree, node: number): string {
  const field = fieldOf(tree, node);
  return node === 0 ? "" : `${tree.typeOf(tree.parent[node])}${field && `.${field}`}`;
}

/** The same value under each key. */
export function each<Value>(keys: string, value: Value): Record<string, Value> {
  return Object.fromEntries(list(keys).map((key) => [key, value]));
}

export function list(words: string): string[] {
  return words.trim().split(/\s+/);
}
