// Lays the occurrences of a name on the tree, by their positions.
import { collapses, DROP, KEEP } from "../../tree/projection.js";
import { NO_TOKEN, type Tree } from "../../tree/tree.js";
import type { Place } from "../mention-rules.js";
import type { Syntax } from "../syntax.js";
import { firstEndingAfter, type Span } from "./spans.js";

/** A span that is to be hidden. */
export interface Mention extends Span {
  /** The nodes whose tokens hold it. A parser may give one word several. */
  readonly nodes: readonly number[];
}

export interface Occurrence extends Mention {
  readonly nodes: number[];
  /** A name, a part of a longer one such as `@size` or `size?`, or the text of a string or comment. */
  kind: "name" | "part" | "text";
}

/** A file's tree, with what `project` is to do with each node. */
export interface FileTree {
  readonly tree: Tree;
  readonly syntax: Syntax;
  readonly actions: Uint8Array;
}

const DOTTED_NAME = /^[\w$]+(?:\.[\w$]+)+$/;
const LONGER_NAME = /^(?:r#)?[:@$#~]*[\p{L}\p{N}_$]+[?!=]?$/u;
const LONGEST_NAME = 500;

/** The occurrences of some spans under one node, and the text around them. */
export class Occurrences {
  /** Ascending, without those in what is dropped. */
  readonly all: Occurrence[] = [];
  /** The node's text, with its comments blanked. */
  readonly code: string;
  readonly offset: number;

  /** `spans` must be ascending and apart. */
  constructor(file: FileTree, root: number, spans: readonly Span[]) {
    const { text, start, end } = file.tree;
    const found: Occurrence[] = [];
    for (const span of spans) found.push({ start: span.start, end: span.end, nodes: [], kind: "text" });
    let code = "";
    let done = (this.offset = start[root]);
    for (const node of leavesNear(file, root, spans)) {
      const action = file.actions[node];
      if (action !== KEEP && start[node] >= done && file.syntax.isComment(file.tree, node)) {
        code += text.slice(done, start[node]) + " ".repeat(end[node] - start[node]);
        done = end[node];
      }
      if (action === DROP) continue;
      for (let at = firstEndingAfter(spans, start[node]); at < found.length && found[at].start < end[node]; at++) {
        lay(found[at], file.tree, node, collapses(action));
      }
    }
    this.code = code + text.slice(done, end[root]);
    for (const occurrence of found) if (occurrence.nodes.length > 0) this.all.push(occurrence);
  }

  isAt(place: Place | undefined, { start, end }: Span): boolean {
    return place !== undefined && place.has(this.code, start - this.offset, end - this.offset);
  }

  isAtAny(places: readonly Place[] | undefined, span: Span): boolean {
    return places !== undefined && places.some((place) => this.isAt(place, span));
  }

  read(place: Place, { start, end }: Span): (string | undefined)[] {
    return place.read(this.code, start - this.offset, end - this.offset);
  }
}

/** Comments that are farther than this from every span need not be blanked. */
const REACH = 500;

/** The leaves of the sample's tree that overlap a span, and the comments around them. */
function leavesNear({ tree, syntax, actions }: FileTree, root: number, spans: readonly Span[]): number[] {
  const { start, end, size, token } = tree;
  const leaves: number[] = [];
  for (let node = root, last = root + size[root]; node < last; node++) {
    const isLeaf = size[node] === 1 || collapses(actions[node]) || actions[node] === DROP;
    const reach = isLeaf ? 0 : REACH;
    const next = firstEndingAfter(spans, start[node] - reach);
    const isNear = next < spans.length && spans[next].start < end[node] + reach;
    if (isLeaf && (isNear ? size[node] > 1 || token[node] !== NO_TOKEN : syntax.isComment(tree, node)))
      leaves.push(node);
    if (isLeaf || !isNear) node += size[node] - 1;
  }
  return leaves;
}

function lay(occurrence: Occurrence, tree: Tree, node: number, isText: boolean): void {
  occurrence.nodes.push(node);
  if (isText || occurrence.kind === "name") return;
  const { text, start, end } = tree;
  if (start[node] >= occurrence.start && end[node] <= occurrence.end) {
    // The text between a string's quote and its interpolation is a leaf too.
    if (!/["'`]/.test(text.charAt(start[node] - 1) + text.charAt(end[node]))) occurrence.kind = "name";
  } else if (end[node] - start[node] <= LONGEST_NAME) {
    const spelling = tree.textOf(node);
    if (DOTTED_NAME.test(spelling)) occurrence.kind = "name";
    else if (LONGER_NAME.test(spelling)) occurrence.kind = "part";
  }
}
