// An edit puts new text and stretches of the old in a span's place. Edits nest: one inside a span that another
// moves goes with it.
import type { TreeNode } from "../tree/tree.js";

export interface TextSpan {
  readonly from: number;
  readonly to: number;
}

/** New text is written as usual, with a line break where one belongs and a tab for each level below the edit's line. */
export type Fragment = string | TextSpan;

export interface TextEdit extends TextSpan {
  readonly fragments: readonly Fragment[];
}

export function spanOf(first: TreeNode, last = first): TextSpan {
  return { from: first.tree.start[first.index], to: last.tree.end[last.index] };
}

export function replace(node: TreeNode, ...fragments: Fragment[]): TextEdit {
  return { ...spanOf(node), fragments };
}

export function indented(fragments: readonly Fragment[]): Fragment[] {
  return fragments.map((fragment) => (typeof fragment === "string" ? fragment.replaceAll("\n", "\n\t") : fragment));
}

/** In braces. Each fragment's own line breaks must be in it. */
export function block(fragments: readonly Fragment[]): Fragment[] {
  return ["{", ...indented(fragments), "\n}"];
}
