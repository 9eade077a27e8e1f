import { join } from "node:path";
import { UsageError } from "../../core/errors.js";
import { requirePackage, vendoredFolder } from "../../core/package.js";
import type { NodeNames, Tree } from "../../tree/tree.js";
import type { ParseResult, SyntaxProblem } from "../parser.js";
import type { SyntaxTable } from "../syntax-table.js";
import type { Edit } from "./edits.js";

/** One of the grammars in a package. */
export interface Dialect {
  /** Its name in the native build, where that has several. */
  readonly member?: string;
  /** The WebAssembly build, relative to the package. */
  readonly wasmFile?: string;
  /** In a language with two dialects, the files that this one parses. A text of unknown origin is tried under both. */
  readonly extensions?: readonly string[];
}

/** Given a tree with errors, tries edits of valid code that the grammar rejects. Returns its best result, if any. */
export type Respelling = (tree: Tree, retry: Retry) => Promise<ParseResult | undefined>;

export interface Retry {
  /** Those of the text as written. */
  readonly problems: readonly SyntaxProblem[];
  /** Parses the text with these edits. The tree is over the text as written. */
  readonly reparse: (edits: readonly Edit[]) => Promise<ParseResult>;
}

/** A tree-sitter grammar from npm, and what its node types mean. */
export interface TreeSitterGrammar extends Dialect {
  readonly packageName: string;
  /** Where the package lies, unless it comes with treemill. */
  readonly folder?: string;
  /** A second grammar of the package, which shares the table. */
  readonly sibling?: Dialect;
  /**
   * Lets the addon jump over blank space, words and the insides of comments. It is right only for a grammar without an
   * external scanner, in which:
   * - a token that starts with a letter takes all the letters, digits and `_` that follow, and they decide nothing
   *   unless a `-` comes next, as in `non-sealed`;
   * - a token that starts with `/` and holds a space can end at no ASCII but NUL, `"`, `\`, a star and a slash, or a line
   *   break. After a slash and a star, a line break does not end it.
   */
  readonly mayStride?: boolean;
  /** The largest state that its external scanner can read back, where that is less than it may write. */
  readonly maxScannerBytes?: number;
  readonly respell?: Respelling;
  /** Finds what the grammar accepts, though it is invalid or misread. These count as syntax errors. */
  readonly findInvalid?: (tree: Tree) => SyntaxProblem[];
  readonly table: SyntaxTable;
}

export function packageFolder({ packageName, folder }: Pick<TreeSitterGrammar, "packageName" | "folder">): string {
  return folder ?? vendoredFolder(packageName);
}

/** An entry of the `node-types.json` that every grammar comes with. */
export interface NodeType {
  readonly type: string;
  readonly named: boolean;
  readonly subtypes?: readonly NodeType[];
  readonly fields?: Readonly<Record<string, ChildTypes>>;
  /** The children that have no field. */
  readonly children?: ChildTypes;
}

export interface ChildTypes {
  readonly required: boolean;
  readonly multiple: boolean;
  readonly types: readonly NodeType[];
}

export function nodeTypesOf(grammar: TreeSitterGrammar): readonly NodeType[] {
  return requirePackage(join(packageFolder(grammar), grammar.member ?? "", "src", "node-types.json")) as NodeType[];
}

export function dialectsOf(grammar: TreeSitterGrammar): Dialect[] {
  return grammar.sibling ? [grammar, grammar.sibling] : [grammar];
}

export interface FlatTree {
  readonly tree: Tree;
  /** The nodes that are or hold a syntax error, ascending. */
  readonly faulty: ArrayLike<number>;
}

/** What a parse ran out of. `scanner` is the buffer for the state of a grammar's external scanner. */
export type Exhausted = "time" | "memory" | "scanner";

export type ParseOutcome = FlatTree | Exhausted;

/** One way to run a dialect: the native addon or WebAssembly. Both give the same trees. */
export interface Runtime {
  /** Names by symbol number. A symbol that never shows in a tree has none, and several symbols may share one. */
  readonly symbols: readonly (string | undefined)[];
  /** From field 1 on. */
  readonly fields: readonly string[];
  /** The tree has the grammar's own field numbers. `typeOfSymbol` has an entry for each symbol, and then ERROR's. */
  parse(text: string, milliseconds: number, names: NodeNames, typeOfSymbol: Int32Array): Promise<ParseOutcome>;
  /** The addon needs none: its parser is freed when it is collected. */
  close?(): void;
}

export const ERROR_TYPE = "ERROR";

export function unsupportedAbi({ packageName }: TreeSitterGrammar): UsageError {
  return new UsageError(
    `${packageName} was generated for a version of tree-sitter that treemill cannot run. It runs ABI versions 13 to 15: ` +
      "install a release of the grammar that has one, or build it after `tree-sitter generate --abi 15`.",
  );
}
