import { assemble, NO_PARENT, NO_PLACE, type Assembled } from "../../tree/assemble.js";
import { NO_TOKEN, SOURCE_TOKEN, type NodeNames, type Tree } from "../../tree/tree.js";
import type { SyntaxTable } from "../syntax-table.js";

export interface ChevrotainGrammar {
  readonly table: SyntaxTable;
  /** The token category of names. A contextual keyword that was consumed as a name gets this type. */
  readonly nameToken: string;
  /** Rules that stand for one token which the lexer leaves in pieces. Each becomes a leaf. */
  readonly joinedRules: readonly string[];
}

interface CstToken {
  readonly image: string;
  readonly startOffset: number;
  readonly tokenType: { readonly name: string };
}

interface CstRule {
  readonly name: string;
  /** By rule, or by the category that a token was consumed as. The order between two lists is lost. */
  readonly children: Readonly<Record<string, readonly (CstRule | CstToken)[]>>;
  /** The end is the last character. */
  readonly location: { readonly startOffset: number; readonly endOffset: number };
}

export interface Cst extends CstRule {
  readonly comments?: readonly CstToken[];
}

export function toTree(cst: Cst, text: string, names: NodeNames, { nameToken, joinedRules }: ChevrotainGrammar): Tree {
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

  function addToken(name: string, above: number, { startOffset, image }: CstToken): void {
    add(name, above, startOffset, startOffset + image.length, SOURCE_TOKEN);
  }

  const pending: CstRule[] = [cst];
  const pendingIndexes = [add(cst.name, NO_PARENT, 0, text.length, NO_TOKEN)];
  while (pending.length > 0) {
    const { children } = pending.pop() as CstRule;
    const above = pendingIndexes.pop() as number;
    for (const key in children) {
      if (key === "EOF") continue;
      for (const child of children[key]) {
        if ("image" in child) {
          addToken(key === nameToken ? key : child.tokenType.name, above, child);
        } else if (joinedRules.includes(key)) {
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
