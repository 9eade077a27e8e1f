// The types and namespaces that a file declares, and what each inherits from.
import { memoized } from "../../core/memo.js";
import type { Tree } from "../../tree/tree.js";
import type { Syntax } from "../syntax.js";
import type { Span } from "./spans.js";

/** Its span is its name's. */
export interface TypeDeclaration extends Span {
  readonly kind: string;
  readonly bases: readonly string[];
}

/** It keeps the time linear where thousands of classes form a chain. */
const MOST_ANCESTORS = 200;

export class FileTypes {
  readonly text: string;
  private readonly declarations = new Map<string, TypeDeclaration[]>();

  /** `basesAt` reads the direct bases around a name. */
  constructor(tree: Tree, syntax: Syntax, basesAt: (name: number) => readonly string[]) {
    this.text = tree.text;
    for (let node = 0; node < tree.nodeCount; node++) {
      const rule = syntax.enclosing[tree.type[node]];
      const name = rule ? rule.name.first(tree, node) : -1;
      if (!rule || name < 0) continue;
      const declaration = { kind: rule.kind, bases: basesAt(name), start: tree.start[name], end: tree.end[name] };
      for (const word of lastParts(tree.textOf(name))) {
        if (!this.declarations.get(word)?.push(declaration)) this.declarations.set(word, [declaration]);
      }
    }
  }

  /** In source order. Types in different scopes may share a name. */
  named(name: string): readonly TypeDeclaration[] {
    return this.declarations.get(name) ?? [];
  }

  /** A type's bases, and theirs, as far as the file shows them. */
  readonly ancestorsOf = memoized((name: string): readonly string[] => {
    const basesOf = (type: string): string[] => this.named(type).flatMap(({ bases }) => bases);
    const found = new Set(basesOf(name));
    for (const type of found) {
      if (found.size >= MOST_ANCESTORS) break;
      for (const base of basesOf(type)) found.add(base);
    }
    return [...found];
  });
}

const TYPE_ARGUMENTS = /<[^<>]*>|\[[^[\]]*\]|\([^()]*\)/g;
const LAST_PART = /[\p{L}_$][\p{L}\p{N}_$]*(?![\p{L}\p{N}_$]|\s*(?:\.|::|\\|=))/gu;

/** `a.B<T>, C` gives `B` and `C`. */
export function lastParts(list: string | null | undefined): string[] {
  if (!list) return [];
  let plain = list;
  for (let longer = ""; plain !== longer;) [longer, plain] = [plain, plain.replace(TYPE_ARGUMENTS, " ")];
  return plain.match(LAST_PART) ?? [];
}
