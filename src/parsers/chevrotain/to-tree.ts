import { assemble, NO_PARENT, NO_PLACE, type Assembled } from "../../tree/assemble.js";
import { NO_TOKEN, SOURCE_TOKEN, type NodeNames, type Tree } from "../../tree/tree.js";

interface Token {
  readonly image: string;
  readonly startOffset: number;
  readonly tokenType: { readonly name: string };
}

interface Rule {
  readonly name: string;
  /** By rule, or by the category that a token was consumed as. The order between two lists is lost. */
  readonly children: Readonly<Record<string, readonly (Rule | Token)[]>>;
  /** The end is the last character. */
  readonly location: { readonly startOffset: number; readonly endOffset: number };
}

export interface Cst extends Rule {
  readonly comments?: readonly Token[];
}

export function toTree(cst: Cst, text: string, names: NodeNames): Tree {
  const type: number[] = [];
  const parent: number[] = [];
  const start: number[] = [];
  const end: number[] = [];
  const token: number[] = [];

  function add(name: string, above: number, from: number, to: number, spelling: number): number {
    type.push(names.types.intern(name));
    parent.push(above);
    start.push(from);
    end.push(to);
    return token.push(spelling) - 1;
  }

  function addToken(name: string, above: number, { startOffset, image }: Token): void {
    add(name, above, startOffset, startOffset + image.length, SOURCE_TOKEN);
  }

  const pending: Rule[] = [cst];
  const pendingIndexes = [add(cst.name, NO_PARENT, 0, text.length, NO_TOKEN)];
  while (pending.length > 0) {
    const { children } = pending.pop() as Rule;
    const above = pendingIndexes.pop() as number;
    for (const key in children) {
      if (key === "EOF") continue;
      for (const child of children[key]) {
        if ("image" in child) {
          // A word such as `record` is lexed as a keyword even where it is a name.
          addToken(key === "Identifier" ? key : child.tokenType.name, above, child);
        } else if (key === "shiftOperator") {
          add(key, above, child.location.startOffset, child.location.endOffset + 1, SOURCE_TOKEN);
        } else {
          pending.push(child);
          pendingIndexes.push(add(key, above, NO_PLACE, NO_PLACE, NO_TOKEN));
        }
      }
    }
  }
  for (const comment of cst.comments ?? []) addToken(comment.tokenType.name, NO_PARENT, comment);

  const nodes = { type, field: new Int32Array(type.length), parent, start, end, token };
  return (assemble(text, names, nodes, true) as Assembled).tree;
}
