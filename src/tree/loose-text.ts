// Some grammars leave code unparsed: the body of a C macro is one leaf, and the `N2` of C#'s `$"{a:N2}"` is in no leaf
// at all. A projection gives such text a leaf for each of its tokens.
import type { TreeBuilder } from "./builder.js";
import { MASK_TOKEN, MASKED_TOKEN, SOURCE_TOKEN, type Tree } from "./tree.js";

const TOKEN_TYPE = "<token>";
const QUOTED_TYPES: Readonly<Record<string, string>> = { '"': "<string>", "'": "<character>" };

// A literal in quotes, a comment, a word, a bracket or separator, or a run of other signs. A backslash joins two lines.
const TOKEN =
  /(?:u8|[LuU])?(["'])(?:\\.|(?!\1)[^\\\n])*\1?|(?<!\S)(\/\/).*|[\p{L}\p{M}\p{N}_$]+|[()[\]{},;]|[!#%&*+\-./:<-@^|~]+|(?!\\\n)\S/gu;

/** Without the comment that C's grammar takes for the end of a macro's body. */
function* tokensIn(text: string): Generator<{ spelling: string; type: string; offset: number }> {
  for (const { 0: spelling, 1: quote, 2: comment, index: offset } of text.matchAll(TOKEN)) {
    if (!comment) yield { spelling, type: quote ? QUOTED_TYPES[quote] : TOKEN_TYPE, offset };
  }
}

interface OpenNode {
  readonly node: number;
  readonly copy: number;
  /** The text before this offset has its leaves. */
  done: number;
}

/** Adds those leaves to a tree that is being copied in pre-order. */
export class LooseText {
  private readonly open: OpenNode[] = [];

  constructor(
    private readonly tree: Tree,
    private readonly builder: TreeBuilder,
  ) {}

  /** The text of `node` that none of its children covers is to have leaves, under `copy`. */
  enter(node: number, copy: number): void {
    this.open.push({ node, copy, done: this.tree.start[node] });
  }

  /** For a leaf in which a name is masked. Each new leaf spans all of it, since `text` has other offsets. */
  addRespelled(node: number, copy: number, text: string): void {
    const { start, end, names } = this.tree;
    for (const { spelling, type } of tokensIn(text)) {
      const token = spelling === MASK_TOKEN ? MASKED_TOKEN : this.builder.sideToken(spelling);
      this.builder.add(copy, names.types.intern(type), 0, start[node], end[node], token);
    }
  }

  /** Call it before each node is copied or dropped, and at last with the index that follows the subtree. */
  reach(next: number): void {
    const { open, tree } = this;
    while (open.length > 0) {
      const inner = open[open.length - 1];
      if (next < inner.node + tree.size[inner.node]) {
        if (tree.parent[next] !== inner.node) return;
        this.addLeaves(inner, tree.start[next]);
        inner.done = tree.end[next];
        return;
      }
      this.addLeaves(inner, tree.end[inner.node]);
      open.pop();
    }
  }

  private addLeaves({ copy, done }: OpenNode, end: number): void {
    const { text, names } = this.tree;
    for (const { spelling, type, offset } of tokensIn(text.slice(done, end))) {
      const start = done + offset;
      this.builder.add(copy, names.types.intern(type), 0, start, start + spelling.length, SOURCE_TOKEN);
    }
  }
}
