import { extname } from "node:path";
import { SkipError } from "../../core/errors.js";
import { NodeNames, type Tree } from "../../tree/tree.js";
import { manifestIn } from "../find-package.js";
import { PARSER_FAILED, tooSlow, type Parser, type ParseResult, type SyntaxProblem } from "../parser.js";
import { Syntax } from "../syntax.js";
import { dialectsOf, ERROR_TYPE, packageFolder } from "./grammar.js";
import type { Dialect, FlatTree, ParseOutcome, Runtime, TreeSitterGrammar } from "./grammar.js";
import { openNativeRuntime } from "./native-runtime.js";
import { openWasmRuntime } from "./wasm-runtime.js";

const FAILURES = {
  memory: "tree-sitter ran out of memory, as it can on badly broken code",
  scanner: "the grammar's scanner cannot keep track of so many open blocks or strings, or of so long a heredoc name",
};

export function grammarVersion(grammar: TreeSitterGrammar, addonPath: string | undefined): string {
  const { version = "unversioned" } = manifestIn(packageFolder(grammar));
  return `${grammar.packageName} ${version}, ${addonPath ? "native" : "WebAssembly"}`;
}

/** Runs on the addon at `addonPath`, or without one on WebAssembly. `check` sees the grammar's own names first. */
export async function openGrammar(
  grammar: TreeSitterGrammar,
  addonPath: string | undefined,
  check?: (names: NodeNames) => void,
): Promise<Parser> {
  const dialects = dialectsOf(grammar);
  const runtimes: Runtime[] = [];
  for (const dialect of dialects) {
    runtimes.push(addonPath ? openNativeRuntime(grammar, dialect, addonPath) : await openWasmRuntime(grammar, dialect));
  }
  const names = new NodeNames(
    runtimes.flatMap(({ symbols }) => [...symbols, ERROR_TYPE].filter((symbol) => symbol !== undefined)),
    runtimes.flatMap(({ fields }) => fields),
  );
  check?.(names);
  const parseFunctions = runtimes
    .map((runtime) => underSharedNames(runtime, names))
    .map((read) => (grammar.respell ? withRespelling(read, grammar.respell) : read));
  const [first, second] = parseFunctions;
  const underEither: ParseFunction = (text, milliseconds) =>
    orBetter(first(text, milliseconds), milliseconds, (_, left) => second(text, left));

  return {
    version: grammarVersion(grammar, addonPath),
    syntax: new Syntax(grammar.table, names),
    async parse(text, seconds, path): Promise<ParseResult> {
      const limit = seconds ?? Infinity;
      const parse = parseFunctions[dialectOfPath(dialects, path)] ?? underEither;
      const flat = await parse(text, limit * 1000);
      if (flat === "time") throw tooSlow(limit);
      if (typeof flat === "string") throw new SkipError(PARSER_FAILED, FAILURES[flat]);
      return { tree: flat.tree, problems: findProblems(flat) };
    },
    close: () => Promise.resolve(runtimes.forEach((runtime) => runtime.close?.())),
  };
}

type ParseFunction = (text: string, milliseconds: number) => Promise<ParseOutcome>;

/** Each dialect numbers its symbols and fields in its own way, but one table reads the trees of both. */
function underSharedNames(runtime: Runtime, names: NodeNames): ParseFunction {
  const symbols = [...runtime.symbols, ERROR_TYPE];
  const typeOfSymbol = Int32Array.from(symbols, (name) => names.types.intern(name ?? ERROR_TYPE));
  const sharedField = Int32Array.from(["", ...runtime.fields], (name) => names.fields.intern(name));
  const hasOwnFields = sharedField.some((shared, own) => shared !== own);
  return async (text, milliseconds) => {
    const flat = await runtime.parse(text, milliseconds, names, typeOfSymbol);
    if (hasOwnFields && typeof flat !== "string") renumber(flat.tree.field, sharedField);
    return flat;
  };
}

function renumber(column: Int32Array, numbers: Int32Array): void {
  for (let node = 0; node < column.length; node++) column[node] = numbers[column[node]];
}

/** The index of the dialect for a file, or -1 if its extension does not decide. */
function dialectOfPath(dialects: readonly Dialect[], path = ""): number {
  if (dialects.length === 1) return 0;
  const extension = extname(path).toLowerCase();
  return dialects.findIndex(({ extensions }) => extensions?.includes(extension));
}

function withRespelling(read: ParseFunction, respell: (tree: Tree) => string): ParseFunction {
  return (text, milliseconds) =>
    orBetter(read(text, milliseconds), milliseconds, async (faulty, left) => {
      const respelled = typeof faulty === "string" ? text : respell(faulty.tree);
      if (respelled === text) return faulty;
      const flat = await read(respelled, left);
      if (typeof flat !== "string") Object.assign(flat.tree, { text });
      return flat;
    });
}

/** Returns the first result if it has no errors. Otherwise retries in the time left, and returns the one with fewer. */
async function orBetter(
  first: Promise<ParseOutcome>,
  milliseconds: number,
  retry: (faulty: ParseOutcome, milliseconds: number) => Promise<ParseOutcome>,
): Promise<ParseOutcome> {
  const faults = (flat: ParseOutcome): number => (typeof flat === "string" ? Infinity : flat.faulty.length);
  const deadline = performance.now() + milliseconds;
  const one = await first;
  if (one === "time" || faults(one) === 0) return one;
  const other = await retry(one, deadline - performance.now());
  return other === "time" || faults(other) < faults(one) ? other : one;
}

/** A faulty node is itself the problem if it is an ERROR, or if no child of it is faulty: then something is missing. */
function findProblems({ tree, faulty }: FlatTree): SyntaxProblem[] {
  const nodes = Array.from(faulty);
  return nodes
    .filter((node, at) => tree.typeOf(node) === ERROR_TYPE || !(nodes[at + 1] < node + tree.size[node]))
    .map((node) => ({ node, description: describe(tree, node) }));
}

function describe(tree: Tree, node: number): string {
  const type = tree.typeOf(node);
  if (type !== ERROR_TYPE) return tree.start[node] === tree.end[node] ? `missing "${type}"` : `incomplete ${type}`;
  const [firstLine] = tree.textOf(node).slice(0, 40).split("\n");
  return `cannot parse ${JSON.stringify(firstLine)}`;
}
