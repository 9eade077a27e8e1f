import { NodeNames, type Tree } from "../../tree/tree.js";
import type { SyntaxTable } from "../syntax-table.js";

/** A tree-sitter grammar from npm, and what its node types mean. */
export interface Grammar {
  readonly packageName: string;
  /** Which of the package's grammars, where it has several. */
  readonly member?: string;
  /** The WebAssembly build, relative to the package. */
  readonly wasmFile: string;
  /**
   * Lets the addon jump over indentation and the insides of comments. It is right only where no external scanner counts
   * spaces, and a token that starts with `/` and holds a space can end at no printable ASCII but `*`, `"` and `\`.
   */
  readonly mayStride?: boolean;
  readonly table: SyntaxTable;
}

export interface FlatTree {
  readonly tree: Tree;
  /** The nodes that are or hold a syntax error, ascending. */
  readonly faulty: Iterable<number>;
}

export type Shortage = "time" | "memory";

/** One way to run a grammar: the native addon or WebAssembly. Both give the same trees. */
export interface Route {
  readonly names: NodeNames;
  /** The tree, or what ran out. */
  parse(text: string, milliseconds: number): Promise<FlatTree | Shortage>;
  close(): void;
}

export const ERROR_TYPE = "ERROR";

/**
 * Numbers a grammar's node types. `symbols` has a hole for each symbol that never shows in a tree, and several
 * symbols may share a name. `typeOfSymbol` has one more entry, the last, for ERROR.
 */
export function nameSymbols(
  symbols: readonly (string | undefined)[],
  fields: readonly string[],
): { names: NodeNames; typeOfSymbol: Int32Array } {
  const withError = [...symbols, ERROR_TYPE];
  const names = new NodeNames(
    withError.filter((symbol) => symbol !== undefined),
    fields,
  );
  return { names, typeOfSymbol: Int32Array.from(withError, (symbol) => names.types.intern(symbol ?? ERROR_TYPE)) };
}
