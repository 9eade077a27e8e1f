import { existsSync, readdirSync, readFileSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type * as antlr from "antlr4ng";
import type * as esbuild from "esbuild";
import { messageOf, UsageError } from "../../core/errors.js";
import { requirePackage } from "../../core/package.js";
import { installFolder, installOnce } from "../../runtime/install-once.js";
import { runProgram } from "../../runtime/run-program.js";
import { fetchPackage, pinned } from "../../runtime/fetch-package.js";
import { manifestIn } from "../../runtime/find-package.js";
import type { GrammarNames } from "./grammar.js";

/** Raise it when what `generate` writes changes. */
const LAYOUT = 2;
const MODULE = "parser.mjs";
const NAMES = "names.json";

/** A generated parser. It carries its own copy of the runtime, so it loads wherever the cache is. */
export interface Generated {
  readonly runtime: typeof antlr;
  readonly Lexer: new (input: antlr.CharStream) => antlr.Lexer;
  readonly Parser: new (input: antlr.TokenStream) => antlr.Parser;
}

export function toolVersions(): string {
  return ["antlr4ng", "antlr-ng"].map((name) => `${name} ${pinned(name).version}`).join(", ");
}

/** A grammar may import any of its neighbours. */
function neighboursOf(files: readonly string[]): string[] {
  return [...new Set(files.map((file) => dirname(file)))].flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => name.endsWith(".g4"))
      .sort()
      .map((name) => join(folder, name)),
  );
}

/** Where the parser for these grammar files lies, once it is generated. */
export function generatedFolder(files: readonly string[]): string {
  const missing = files.find((file) => !existsSync(file));
  if (missing) throw new UsageError(`The grammar ${missing} does not exist.`);
  const key = [LAYOUT, toolVersions(), ...files.map((file) => basename(file))].join("\0");
  return installFolder("antlr", [...files, ...neighboursOf(files)], key);
}

export function loadGenerated(folder: string): Promise<Generated> {
  return import(pathToFileURL(join(folder, MODULE)).href) as Promise<Generated>;
}

export function readNames(folder: string): GrammarNames {
  return JSON.parse(readFileSync(join(folder, NAMES), "utf8")) as GrammarNames;
}

/** Generates and compiles the parser for some grammar files, unless that is done, and returns its folder. */
export async function generate(files: readonly string[]): Promise<string> {
  const folder = generatedFolder(files);
  await installOnce(folder, async (scratch) => {
    const sources = join(scratch, "sources");
    await mkdir(sources);
    await runTool(files, sources);
    await compile(files, sources, join(scratch, MODULE));
    await rm(sources, { recursive: true });
    await writeFile(join(scratch, NAMES), JSON.stringify(namesOf(await loadGenerated(scratch))));
  });
  return folder;
}

/** Runs the antlr-ng program, because the package's library entry does not load in version 1.0.10. */
async function runTool(files: readonly string[], output: string): Promise<void> {
  const toolFolder = await fetchPackage(pinned("antlr-ng"));
  const tool = join(toolFolder, manifestIn(toolFolder).bin["antlr-ng"]);
  const flags = ["-Dlanguage=TypeScript", "--generate-listener=false", "--exact-output-dir=true", "-o", output];
  // antlr-ng fails on a byte order mark, so it gets decoded copies.
  const copyOf = (file: string): string => join(output, basename(file));
  for (const file of [...neighboursOf(files), ...files])
    await writeFile(copyOf(file), new TextDecoder().decode(readFileSync(file)));
  const args = [tool, ...flags, "--", ...files.map(copyOf)];
  const { report, hasFailed } = await runProgram(process.execPath, args, { cwd: output, ifMissing: "" }).then(
    (printed) => ({ report: printed, hasFailed: false }),
    (error: unknown) => ({ report: messageOf(error), hasFailed: true }),
  );
  // antlr-ng exits with status 0 after most errors.
  const errors = report.split("\n").filter((line) => line.startsWith("error("));
  if (errors.length > 0) throw unusable(files, errors.join("\n"));
  if (hasFailed) throw unusable(files, "antlr-ng stopped without saying why.");
}

async function compile(files: readonly string[], sources: string, outfile: string): Promise<void> {
  const modules = readdirSync(sources).filter((name) => name.endsWith(".ts"));
  const exports = ["Lexer", "Parser"].map((role) => {
    const isOfRole = (name: string): boolean =>
      readFileSync(join(sources, name), "utf8").includes(`new antlr.${role}ATNSimulator(`);
    const found = modules.filter(isOfRole).map((name) => basename(name, ".ts"));
    if (found.length === 1) return `export { ${found[0]} as ${role} } from "./${found[0]}.ts";`;
    const advice = "List one combined grammar, or a lexer grammar and a parser grammar.";
    throw unusable(files, `It defines ${found.length || "no"} ${role.toLowerCase()}s. ${advice}`);
  });
  const { build } = requirePackage(await fetchPackage(pinned("esbuild"))) as typeof esbuild;
  const runtime = await fetchPackage(pinned("antlr4ng"));
  await build({
    stdin: { contents: ['export * as runtime from "antlr4ng";', ...exports].join("\n"), resolveDir: sources },
    absWorkingDir: sources,
    alias: { antlr4ng: join(runtime, "dist", "index.mjs") },
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    target: "node20",
    // This also leaves out the comments that give each source's path.
    minifyWhitespace: true,
    logLevel: "silent",
    // Read as TypeScript, the runtime's class fields become assignments, which V8 runs far faster across subclasses.
    loader: { ".mjs": "ts" },
    tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
  }).catch((error: unknown) => {
    throw unusable(files, `Its actions and predicates must be TypeScript that imports nothing. ${messageOf(error)}`);
  });
}

/** An unnamed token is called by its text. It keeps its quotes only where a rule or token already has that name. */
function namesOf({ runtime, Lexer, Parser }: Generated): GrammarNames {
  const parser = new Parser(new runtime.CommonTokenStream(new Lexer(runtime.CharStream.fromString(""))));
  const { ruleNames: rules, vocabulary } = parser;
  const taken = new Set([...rules, ...vocabulary.getSymbolicNames()]);
  const tokens = Array.from({ length: vocabulary.maxTokenType + 1 }, (_, type) => {
    const quoted = vocabulary.getLiteralName(type) ?? "''";
    return vocabulary.getSymbolicName(type) ?? (taken.has(quoted.slice(1, -1)) ? quoted : quoted.slice(1, -1));
  });
  return { rules, tokens };
}

function unusable(files: readonly string[], cause: string): UsageError {
  return new UsageError(`No parser can be generated from ${files.join(" and ")}:\n${cause}`);
}
