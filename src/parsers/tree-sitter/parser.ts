import { extname } from "node:path";
import { SkipError } from "../../core/errors.js";
import { NodeNames } from "../../tree/tree.js";
import { manifestIn } from "../../runtime/find-package.js";
import { PARSER_FAILED, tooSlow, type Parser, type ParseResult } from "../parser.js";
import { Syntax } from "../syntax.js";
import { dialectsOf, ERROR_TYPE, packageFolder } from "./grammar.js";
import type { Dialect, Exhausted, Runtime, TreeSitterGrammar } from "./grammar.js";
import { openNativeRuntime } from "./native-runtime.js";
import { damage, withRespelling, type ParseFunction, type ReadFunction } from "./respelling.js";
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
  const parseFunctions = runtimes.map((runtime) => withRespelling(underSharedNames(runtime, names), grammar));
  const [first, second] = parseFunctions;

  return {
    version: grammarVersion(grammar, addonPath),
    syntax: new Syntax({ ...grammar.table, meaningful: { [ERROR_TYPE]: true, ...grammar.table.meaningful } }, names),
    async parse(text, seconds, path): Promise<ParseResult> {
      const limit = seconds ?? Infinity;
      const parse = parseFunctions[dialectOfPath(dialects, path)] ?? underEither(first, second);
      const result = await parse(text, limit * 1000);
      if (result === "time") throw tooSlow(limit);
      if (typeof result === "string") throw new SkipError(PARSER_FAILED, FAILURES[result]);
      return result;
    },
    close: () => Promise.resolve(runtimes.forEach((runtime) => runtime.close?.())),
  };
}

/** Each dialect numbers its symbols and fields in its own way, but one table reads the trees of both. */
function underSharedNames(runtime: Runtime, names: NodeNames): ReadFunction {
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

/** Takes the first dialect's result if it has no errors, and otherwise the one with fewer. They share the time limit. */
function underEither(first: ParseFunction, second: ParseFunction): ParseFunction {
  const faults = (result: ParseResult | Exhausted): number => (typeof result === "string" ? Infinity : damage(result));
  return async (text, milliseconds) => {
    const deadline = performance.now() + milliseconds;
    const one = await first(text, milliseconds);
    if (one === "time" || faults(one) === 0) return one;
    const other = await second(text, deadline - performance.now());
    return other === "time" || faults(other) < faults(one) ? other : one;
  };
}
