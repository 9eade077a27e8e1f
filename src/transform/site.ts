import type { TreeNode } from "../tree/tree.js";
import type { TextEdit } from "./edits.js";

/** The transformations that a language writes for itself, each with its description. */
export const REWRITES = {
  "insert-log": "Prints a line at the start of a method.",
  "insert-try-catch": "Puts a simple statement in a try, whose catch throws the exception on.",
  "boolean-exchange": "Makes a local boolean that is given true or false hold the opposite, and negates each use.",
  "loop-exchange": "Turns a counting for into a while, and a while into a for.",
  "switch-to-if":
    "Turns a switch into a chain of ifs, and a chain that compares one variable with literals into a switch.",
  "reorder-condition": "Swaps the two sides of == or !=.",
};

export type RewriteName = keyof typeof REWRITES;

export interface KindOptions {
  /** For rename-method: only methods that no other file can call. */
  readonly privateOnly?: boolean;
  /** Names that no renaming may change, such as those that other files reach by reflection. */
  readonly keep?: readonly string[];
  /** For insert-try-catch: the catch prints and goes on, which changes what a program does. */
  readonly swallow?: boolean;
}

/** New names for a rewrite. They occur nowhere in the code, and both sides of a pair get the same. */
export interface Naming {
  /** For a site that renames. */
  readonly newName: string;
  /** `wanted`, with a number if it is taken. No other site gets the same name. */
  readonly own: (wanted: string) => string;
  /** As `own`, but every site gets the same name. */
  readonly shared: (wanted: string) => string;
}

export type Rewrite = (naming: Naming) => TextEdit[];

/** A place where a transformation might apply. */
export interface Site {
  readonly node: TreeNode;
  /** Identifies the same site on a pair's other side. */
  readonly key: string;
  /** A string declines the site, and says why the meaning might change. */
  readonly rewrite: Rewrite | string;
  readonly renames?: "variable" | "function";
  /** Other files can see the new name. */
  readonly isSeen?: boolean;
}

/** Sites nest, so keys of any length would add up to the square of a file's size. */
const LONGEST_KEY = 400;

/** The start of a node's text without white space, as a part of a site's key. */
export function keyOf(node: TreeNode | undefined): string {
  return node?.text.slice(0, LONGEST_KEY).replace(/\s+/g, "") ?? "";
}
