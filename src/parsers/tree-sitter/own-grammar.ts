// A grammar package that a config names: where it lies, which of its grammars is meant, and whether the table fits.
import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { isAbsolute, join, resolve } from "node:path";
import { UsageError } from "../../core/errors.js";
import { findNamed } from "../../core/names.js";
import { vendoredFolder } from "../../core/package.js";
import { suggest } from "../../core/suggest.js";
import { NodeNames } from "../../tree/tree.js";
import { findPackage } from "../../runtime/find-package.js";
import { NO_TABLE, ownLanguage, type OwnLanguage } from "../own-language.js";
import type { SourceLanguage } from "../source-language.js";
import type { SyntaxTable } from "../syntax-table.js";
import { Syntax } from "../syntax.js";
import { dialectsOf, type Dialect, type TreeSitterGrammar } from "./grammar.js";
import { nativeLanguages } from "./native-runtime.js";

export interface OwnGrammar extends OwnLanguage {
  readonly grammar: string | null;
  readonly dialect: string | null;
}

export interface BuiltInGrammar extends SourceLanguage {
  readonly grammar: TreeSitterGrammar;
}

/** The built-in grammar that the user's is a fork of, if its language is a built-in one. */
export function forkedFrom(
  builtIns: readonly BuiltInGrammar[],
  options: Partial<OwnGrammar>,
): BuiltInGrammar | undefined {
  return findNamed(options.language ?? ownLanguage(options)?.name ?? "", builtIns);
}

export function findOwnGrammar(
  packageName: string,
  options: Partial<OwnGrammar>,
  builtIn: TreeSitterGrammar | undefined,
): TreeSitterGrammar {
  const folder = grammarFolder(packageName);
  const dialects = listDialects(folder);
  if (dialects.size === 0) {
    throw new UsageError(
      `${packageName} has no tree-sitter grammar that loads here: neither a native build nor a .wasm ` +
        `file in ${folder}. If it is a grammar, run \`npm rebuild ${packageName}\`, or \`tree-sitter build --wasm\` there.`,
    );
  }
  const [first, sibling] = chooseDialects(packageName, dialects, options.dialect, builtIn);
  // A fork inherits the workarounds for the built-in grammar, but not `mayStride`, since its lexer may differ.
  const { maxScannerBytes, respell, table = NO_TABLE } = builtIn ?? {};
  return { packageName, folder, ...first, sibling, maxScannerBytes, respell, table: options.table ?? table };
}

/** `name` is a path, or a package that is installed in the working directory, comes with treemill, or lies beside it. */
function grammarFolder(name: string): string {
  const isPath = name.startsWith(".") || isAbsolute(name);
  const folders = isPath
    ? [resolve(name)]
    : [findPackage(name, createRequire(resolve("index.js"))), vendoredFolder(name), findPackage(name)];
  const found = folders.find((folder) => folder && existsSync(join(folder, "package.json")));
  if (found) return found;
  const advice = isPath ? "Paths are relative to the working directory" : `Run \`npm install ${name}\` there`;
  throw new UsageError(`there is no package ${name} in ${process.cwd()}. ${advice}.`);
}

/** A package's grammars by name. The tree-sitter CLI builds the grammar NAME as tree-sitter-NAME.wasm. */
function listDialects(folder: string): Map<string, Dialect> {
  const wasmFiles = readdirSync(folder).filter((file) => file.endsWith(".wasm"));
  const unmatched = new Map(wasmFiles.sort().map((file) => [file.replace(/^tree-sitter-|\.wasm$/g, ""), file]));
  const dialects = new Map<string, Dialect>();
  const members = [...nativeLanguages(folder).keys()];
  for (const member of members.filter((name) => name !== "")) {
    // The member `inline` of a package may be the grammar `markdown_inline`.
    const name = unmatched.has(member) ? member : [...unmatched.keys()].find((key) => key.endsWith(`_${member}`));
    dialects.set(name ?? member, { member, wasmFile: unmatched.get(name ?? member) });
    unmatched.delete(name ?? member);
  }
  // A single .wasm file that is left belongs to the native build's top grammar. Any other has no native build.
  const isTop = members.includes("") && unmatched.size === 1;
  for (const [name, wasmFile] of unmatched) dialects.set(name, { member: isTop ? "" : name, wasmFile });
  if (members.includes("") && !isTop) dialects.set("default", {});
  return dialects;
}

function chooseDialects(
  packageName: string,
  dialects: Map<string, Dialect>,
  wanted: string | null | undefined,
  builtIn: TreeSitterGrammar | undefined,
): Dialect[] {
  const names = [...dialects.keys()].sort();
  if (wanted) {
    const dialect = dialects.get(wanted);
    if (dialect) return [dialect];
    throw new UsageError(`${packageName} has no grammar "${wanted}". ${suggest(wanted, names)}`);
  }
  if (dialects.size === 1) return [...dialects.values()];
  // A fork of a built-in package with several grammars uses the same ones as the original.
  const ours = builtIn ? dialectsOf(builtIn) : [];
  if (builtIn && ours.every(({ member = "" }) => dialects.has(member))) {
    return ours.map(({ member = "", extensions }) => ({ ...dialects.get(member), extensions }));
  }
  throw new UsageError(`${packageName} has several grammars. Name one under "dialect": ${names.join(", ")}.`);
}

/** Throws if the table names a node type or field that the grammar lacks, in a key, a list or a path. */
export function checkTable(table: SyntaxTable, { types, fields }: NodeNames): void {
  for (const [key, entry] of Object.entries(table)) {
    // Compiling a table adds each name that the grammar lacks.
    const used = new NodeNames(types.names, fields.names);
    new Syntax({ ...NO_TABLE, [key]: entry as unknown }, used);
    for (const [kind, known, met] of [
      ["node type", types.names, used.types.names],
      ["field", fields.names, used.fields.names],
    ] as const) {
      const unknown = met.at(known.length);
      if (unknown === undefined) continue;
      // A grammar has hundreds of names, too many to list.
      const [nearest] = suggest(unknown, known.filter(Boolean)).split(/ (?=The choices are)/);
      throw new UsageError(`parser.table.${key}: the grammar has no ${kind} "${unknown}". ${nearest}`);
    }
  }
}

/** A fork may lack some of the node types in our table, but one with none of its functions is no fork. */
export function checkFork({ packageName, table }: TreeSitterGrammar, language: string, { types }: NodeNames): void {
  const functions = Object.keys(table.functions);
  if (functions.length === 0 || functions.some((type) => types.names.includes(type))) return;
  throw new UsageError(
    `parser.grammar: ${packageName} has none of the node types that are functions in ${language} ` +
      `(${functions.join(", ")}). Say what its own types mean under "table".`,
  );
}
