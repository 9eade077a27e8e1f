// Lays the occurrences of a name on the tree, by their positions.
import { COLLAPSE, DROP } from "../../tree/projection.js";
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
  readonly all: readonly Occurrence[];
  /** The node's text, with its comments blanked. */
  readonly code: string;
  readonly offset: number;

  /** `spans` must be ascending and apart. */
  constructor({ tree, syntax, actions }: FileTree, root: number, spans: readonly Span[]) {
    const { text, start, end, size, token } = tree;
    const found = spans.map(({ start, end }): Occurrence => ({ start, end, nodes: [], kind: "text" }));
    let code = "";
    let done = (this.offset = start[root]);
    for (let node = root, last = root + size[root]; node < last; node++) {
      const isLeaf = actions[node] === COLLAPSE || actions[node] === DROP;
      if (!isLeaf && token[node] === NO_TOKEN) continue;
      const isComment = isLeaf && syntax.isComment(tree, node);
      if (isComment && start[node] >= done) {
        code += text.slice(done, start[node]) + " ".repeat(end[node] - start[node]);
        done = end[node];
      }
      if (actions[node] !== DROP) {
        for (let at = firstEndingAfter(found, start[node]); at < found.length && found[at].start < end[node]; at++) {
          // An inner node's token, such as an operator, is not all of its text.
          if (isLeaf || size[node] === 1) lay(found[at], tree, node, isLeaf);
        }
      }
      if (isLeaf) node += size[node] - 1;
    }
    this.code = code + text.slice(done, end[root]);
    this.all = found.filter(({ nodes }) => nodes.length > 0);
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
