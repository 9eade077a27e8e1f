import { countBelow } from "../../core/int-arrays.js";
import type { Tree } from "../../tree/tree.js";
import type { FunctionInfo } from "../splitter.js";
import type { Syntax } from "../syntax.js";
import { behind, type DocConvention } from "./convention.js";

/** A comment before a function, or an attribute that holds documentation. */
export interface LeadingComment {
  readonly node: number;
  readonly source: string;
  /** The string literal of an attribute. */
  readonly literal?: string;
  /** A blank line follows it. */
  readonly isSetOff: boolean;
  /** What stands before it: nothing in the whole file, a line break, a bracket that opens a block, or other code. */
  readonly follows: "nothing" | "line break" | "opening" | "code";
  /** A line break follows it. */
  readonly endsLine: boolean;
}

/** A file's comments by offset, without trailing white space. Parsers agree on offsets, but not on parents. */
interface Comments {
  readonly byStart: Map<number, number>;
  readonly byEnd: Map<number, number>;
}

const commentsByTree = new WeakMap<Tree, Comments>();
const BRACE = behind(/\{/);

/** The comments before a function, nearest first. It skips attributes and lead-ins, and stops at any other code. */
export function leadingComments(info: FunctionInfo, syntax: Syntax, convention: DocConvention): LeadingComment[] {
  const { tree } = info.node;
  const { text, start } = tree;
  const comments = commentsOf(tree, syntax);
  const leading: LeadingComment[] = [];
  for (let at = startOfCode(info, comments); ;) {
    const end = spaceBefore(text, at);
    const breaks = countLineBreaks(text.slice(end, at));
    const comment = comments.byEnd.get(end);
    const node = comment ?? attributeEndingAt(tree, end, convention);
    if (node === undefined) {
      const leadIn = convention.leadIn && matchAt(convention.leadIn, text, end);
      if (!leadIn || breaks > 1) return leading;
      at = end - leadIn[1].length;
      continue;
    }
    const source = text.slice(start[node], end);
    const literal = comment === undefined ? convention.docAttribute?.exec(source)?.[1] : undefined;
    if (comment !== undefined || literal !== undefined) {
      const follows = whatPrecedes(text, start[node], convention.blockOpening);
      leading.push({ node, source, literal, follows, isSetOff: breaks > 1, endsLine: breaks > 0 });
    }
    at = start[node];
  }
}

function commentsOf(tree: Tree, syntax: Syntax): Comments {
  let comments = commentsByTree.get(tree);
  if (comments) return comments;
  comments = { byStart: new Map(), byEnd: new Map() };
  for (let node = 0; node < tree.nodeCount; node++) {
    if (!syntax.isComment(tree, node)) continue;
    const end = spaceBefore(tree.text, tree.end[node]);
    if (end <= tree.start[node]) continue;
    comments.byStart.set(tree.start[node], node);
    comments.byEnd.set(end, node);
    node += tree.size[node] - 1;
  }
  commentsByTree.set(tree, comments);
  return comments;
}

/** Some parsers start a function at its comment, and a name may stand before its function. */
function startOfCode({ node, nameNode }: FunctionInfo, comments: Comments): number {
  const { text, start, end } = node.tree;
  let at = Math.min(start[node.index], start[nameNode.index]);
  for (;;) {
    while (isSpace(text, at)) at++;
    const comment = comments.byStart.get(at);
    if (comment === undefined) return at;
    at = end[comment];
  }
}

function attributeEndingAt(tree: Tree, end: number, { isAttribute }: DocConvention): number | undefined {
  if (!isAttribute) return undefined;
  const last = countBelow(tree.start, end) - 1;
  for (let node = last; node > 0 && tree.end[node] <= end; node = tree.parent[node]) {
    if (tree.end[node] === end && isAttribute(tree.node(node))) return node;
  }
  return undefined;
}

function whatPrecedes(text: string, offset: number, blockOpening = BRACE): LeadingComment["follows"] {
  const end = spaceBefore(text, offset);
  if (end === 0) return "nothing";
  if (countLineBreaks(text.slice(end, offset)) > 0) return "line break";
  return matchAt(blockOpening, text, end) ? "opening" : "code";
}

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

function countLineBreaks(space: string): number {
  return space.match(/\r\n?|\n/g)?.length ?? 0;
}

/** Where the white space starts that ends at `offset`. */
function spaceBefore(text: string, offset: number): number {
  let at = offset;
  while (isSpace(text, at - 1)) at--;
  return at;
}

/** False outside the text. */
function isSpace(text: string, at: number): boolean {
  return text.charCodeAt(at) <= 0x20;
}
