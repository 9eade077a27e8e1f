// An edit replaces a span of the text with new text and spans of the old. Edits nest: an edit inside a span that
// another one moves is moved with it.
import type { TreeNode } from "../tree/tree.js";

export interface TextSpan {
  readonly from: number;
  readonly to: number;
}

/** In new text, `\n` starts a line, and each `\t` after it indents one level deeper than the edited line. */
export type Fragment = string | TextSpan;

export interface TextEdit extends TextSpan {
  readonly fragments: readonly Fragment[];
}

export function spanOf(first: TreeNode, last = first): TextSpan {
  return { from: first.tree.start[first.index], to: last.tree.end[last.index] };
}

/** A list of fragments can be too long to spread into arguments, so it may be given as it is. */
export function replace(node: TreeNode, ...fragments: (Fragment | readonly Fragment[])[]): TextEdit {
  return { ...spanOf(node), fragments: fragments.flat() };
}

export function indented(fragments: readonly Fragment[]): Fragment[] {
  return fragments.map((fragment) => (typeof fragment === "string" ? fragment.replaceAll("\n", "\n\t") : fragment));
}

/** Puts the fragments in braces. They must bring their own line breaks. */
export function block(fragments: readonly Fragment[]): Fragment[] {
  return ["{", ...indented(fragments), "\n}"];
}
