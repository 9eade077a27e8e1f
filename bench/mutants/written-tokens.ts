// Code as it is written, read from tree-sitter's whole tree. Nothing here asks a syntax table what may be dropped.
import type { TreeNode } from "../../src/tree/tree.js";

export interface WrittenToken {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  /** The token's own node, or the node around it if the grammar has none for it. */
  readonly node: TreeNode;
  readonly parent: TreeNode;
  readonly isString: boolean;
}

const LAYOUT = /comment$|^(line_continuation|hash_bang_line|shebang)$/;
const STRING =
  /^((raw_|verbatim_|interpreted_)?string(_literal)?|(system_lib|encapsed|template)_string|char(acter)?(_literal)?|rune_literal|regex|heredoc(_body)?|nowdoc|delimited_symbol|bare_(string|symbol)|interpolated_string_expression|subshell|jsx_text|text)$/;
const STRING_TEXT = /^(\w*string_(content|fragment)|heredoc_content|escape_(sequence|interpolation))$/;
const STRING_PART =
  /content|fragment|escape|string|heredoc|nowdoc|regex|delimiter|interpolation_(start|quote)|character|^[^a-z]*$|["']$/;

export const isLayout = ({ type }: TreeNode): boolean => LAYOUT.test(type);

/** A string with no code inside it, or a run of text in one that has. */
export function isString(node: TreeNode): boolean {
  if (STRING_TEXT.test(node.type)) return true;
  // A type called `string` is a leaf whose text is its type.
  if (!STRING.test(node.type) || node.text === node.type) return false;
  return node.children.every(({ type }) => STRING_PART.test(type) && type !== "string_interpolation");
}

/** A node's children without comments, and between them the tokens that the grammar hides. */
export function partsOf(node: TreeNode): (TreeNode | WrittenToken)[] {
  const { tree } = node;
  const parts: (TreeNode | WrittenToken)[] = [];
  let from = tree.start[node.index];
  const addHidden = (to: number): void => {
    for (const { 0: text, index } of tree.text.slice(from, to).matchAll(/\w+|\\(?=\s)|\S/g)) {
      const start = from + index;
      if (text !== "\\") parts.push({ text, start, end: start + text.length, node, parent: node, isString: false });
    }
  };
  for (const child of node.children) {
    const [start, end] = [tree.start[child.index], tree.end[child.index]];
    addHidden(start);
    from = Math.max(from, end);
    if (isLayout(child) || child.text.trim() === "") continue;
    const isText = isString(child);
    parts.push(
      child.isLeaf || isText ? { text: child.text, start, end, node: child, parent: node, isString: isText } : child,
    );
  }
  addHidden(tree.end[node.index]);
  return parts;
}

export const isToken = (part: TreeNode | WrittenToken): part is WrittenToken => "isString" in part;

export function tokensOf(root: TreeNode): WrittenToken[] {
  const tokens: WrittenToken[] = [];
  const pending: (TreeNode | WrittenToken)[] = [root];
  for (let part = pending.pop(); part; part = pending.pop()) {
    if (isToken(part)) tokens.push(part);
    else for (const inner of partsOf(part).reverse()) pending.push(inner);
  }
  return tokens;
}
