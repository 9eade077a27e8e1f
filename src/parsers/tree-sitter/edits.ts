// A grammar parses an edited text, and its tree is then laid over the text as written. Every offset is the original's
// again, the nodes of the stand-ins are gone, and what the edits took out is back in its place.
import { countBelow } from "../../core/int-arrays.js";
import { TreeBuilder } from "../../tree/builder.js";
import { NO_TOKEN, SOURCE_TOKEN, type Tree } from "../../tree/tree.js";
import type { SyntaxProblem } from "../parser.js";

/** A node for text that the grammar never saw. */
export interface RestoredNode {
  readonly type: string;
  readonly field?: string;
  /** Its parent's position in the same list, or -1. */
  readonly parent: number;
  readonly start: number;
  readonly end: number;
  /** Describes a syntax error. */
  readonly problem?: string;
}

/** Hides a stretch of the text from the grammar. An empty stretch adds its stand-in. */
export interface Edit {
  readonly start: number;
  readonly end: number;
  /** What the grammar reads there, of any length. By default nothing. */
  readonly standIn?: string;
  /** What the tree has there, in pre-order. */
  readonly nodes: readonly RestoredNode[];
  /** It starts the node that follows it, as a modifier does. Otherwise it stands between its neighbours. */
  readonly startsNext?: boolean;
  /** A new type for the node that the stand-in is a child of. */
  readonly parentType?: string;
}

export interface Restored {
  readonly tree: Tree;
  /** The index in `tree` of each node that was parsed. That of a stand-in's node is its parent's. */
  readonly indexOf: Int32Array;
  /** Those of the restored nodes. */
  readonly problems: readonly SyntaxProblem[];
}

export class EditedText {
  readonly text: string;
  private readonly edits: Edit[] = [];
  /** Where each edit starts and ends in `text`. */
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];

  /** Of two edits that overlap, the one that starts first is made, or else the longer. */
  constructor(
    private readonly written: string,
    edits: readonly Edit[],
  ) {
    const rank = ({ start, end }: Edit): number => (start === end ? Number.MAX_SAFE_INTEGER : end);
    let text = "";
    let done = 0;
    for (const edit of edits.toSorted((one, other) => one.start - other.start || rank(other) - rank(one))) {
      if (edit.start < done) continue;
      text += written.slice(done, edit.start);
      this.starts.push(text.length);
      text += (edit.standIn ?? "").padEnd(edit.end - edit.start);
      this.ends.push(text.length);
      this.edits.push(edit);
      done = edit.end;
    }
    this.text = text + written.slice(done);
  }

  /** `parsed` is the tree of `text`. */
  restore(parsed: Tree): Restored {
    const { edits, starts, ends, written } = this;
    const { names, parent, size, nodeCount } = parsed;
    const builder = new TreeBuilder(written, names, nodeCount + edits.length);
    const indexOf = new Int32Array(nodeCount);
    const problems: SyntaxProblem[] = [];
    const newTypes = new Map<number, string>();
    let next = 0;

    const putBack = (above: number, role = 0): void => {
      const { nodes } = edits[next++];
      const first = builder.nodeCount;
      for (const [at, { type, field = "", parent: inner, start, end, problem }] of nodes.entries()) {
        const token = nodes.at(at + 1)?.parent === at || start === end ? NO_TOKEN : SOURCE_TOKEN;
        const [holder, ownRole] = inner < 0 ? [above, role] : [first + inner, names.fields.intern(field)];
        const node = builder.add(holder, names.types.intern(type), ownRole, start, end, token);
        if (problem) problems.push({ node, description: problem });
      }
    };
    const isDue = (offset: number): boolean => next < edits.length && ends[next] <= offset;
    // The nodes that the latest one is in, with itself.
    const open = [0];
    const closeUpTo = (above: number): void => {
      while (open[open.length - 1] !== above) {
        const node = open.pop() as number;
        while (isDue(parsed.end[node])) {
          // An edit within a token, such as a string, is in the tree already.
          if (size[node] === 1) next++;
          else putBack(indexOf[node]);
        }
      }
    };

    const rootStart = Math.min(this.place(parsed.start[0], "start"), edits.at(0)?.start ?? Infinity);
    const rootEnd = Math.max(this.place(parsed.end[0], "end"), edits.at(-1)?.end ?? 0);
    builder.add(-1, parsed.type[0], 0, rootStart, rootEnd, NO_TOKEN);
    for (let node = 1; node < nodeCount; node++) {
      closeUpTo(parent[node]);
      const [from, to, above] = [parsed.start[node], parsed.end[node], indexOf[parent[node]]];
      const canStart = size[node] > 1 && from < to;
      while (isDue(from) && !(canStart && edits[next].startsNext)) putBack(above);

      if (from < to && starts[next] <= from && to <= ends[next]) {
        const { parentType } = edits[next];
        if (parentType && above > 0) newTypes.set(above, parentType);
        putBack(above, parsed.field[node]);
      }
      if (from < to && next > 0 && starts[next - 1] <= from && to <= ends[next - 1]) {
        indexOf.fill(above, node, node + size[node]);
        node += size[node] - 1;
        continue;
      }
      const start = isDue(from) ? edits[next].start : this.place(from, from < to ? "start" : "end");
      const end = this.place(to, "end");
      indexOf[node] = builder.add(above, parsed.type[node], parsed.field[node], start, end, parsed.token[node]);
      open.push(node);
      while (isDue(from)) putBack(indexOf[node]);
    }
    closeUpTo(0);
    while (next < edits.length) putBack(0);

    const tree = builder.finish();
    for (const [node, type] of newTypes) tree.type[node] = names.types.intern(type);
    return { tree, indexOf, problems };
  }

  /** The offset in the written text. One inside an edit moves to that side of it. */
  private place(offset: number, side: "start" | "end"): number {
    const { edits, starts, ends } = this;
    const after = countBelow(starts, offset);
    if (after === 0) return offset;
    return offset < ends[after - 1] ? edits[after - 1][side] : edits[after - 1].end + offset - ends[after - 1];
  }
}
