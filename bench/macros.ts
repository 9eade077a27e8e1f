import { join, relative } from "node:path";
import { grouped } from "../src/core/counting.js";
import { readManifest } from "../src/dataset/manifest.js";
import { METADATA_FILE, SKIPPED_FILE, type Metadata, type Skipped } from "../src/dataset/metadata.js";
import { readJsonLines } from "../src/dataset/text-files.js";
import { openParser } from "../src/languages/parsers.js";
import { findFragments, NAMED_BY_MACRO } from "../src/mine/fragments.js";
import { parseSource } from "../src/mine/parsed-file.js";
import { resolveSettings } from "../src/mine/settings/resolve.js";
import { runProgram } from "../src/runtime/run-program.js";
import { crate, debian, getLanguageCorpus, npm, sourceFilesIn, type Source } from "./languages-corpus.js";
import { datasetFolder, measureMining } from "./measure.js";
import { check, heading, line } from "./report.js";
import { respellingGrowth } from "./respelling-growth.js";

// The rules were written while looking at the first two, and not at the others.
const CORPORA: readonly [title: string, language: "c" | "cpp", ...Source[]][] = [
  ["Lua, zlib and zlib-ng", "c", crate("lua-src", "551.1.1", "lua-5.4.9"), crate("libz-sys", "1.1.33", "src")],
  [
    "fmt, spdlog, nlohmann-json and LevelDB",
    "cpp",
    debian("libfmt-dev", "9.1.0", "usr/include"),
    debian("libspdlog-dev", "1:1.10.0", "usr/include"),
    debian("nlohmann-json3-dev", "3.11.2", "usr/include"),
    npm("leveldown", "6.1.1", "deps/leveldb/leveldb-1.20"),
  ],
  ["curl", "c", crate("curl-sys", "0.4.91", "curl")],
  ["ZeroMQ", "cpp", crate("zeromq-src", "0.3.6", "vendor")],
];

// What the defaults would drop and count is written, so that it has an id.
const EVERY_FUNCTION = ["filters=[]", "label.constructors=true"];

/** Mines C and C++ that is full of macros, and compares its functions with those that Universal Ctags finds. */
export async function macros(): Promise<void> {
  for (const [title, language, ...sources] of CORPORA) {
    heading(title);
    const folder = await getLanguageCorpus(language, sources);
    const settings = [`parser.languages=[${language}]`, "leaveOut=[]", "storage.maxPathContextsPerEntity=1"];
    const metadataFile = join(datasetFolder, language, "data", METADATA_FILE);
    await measureMining(folder, settings);
    const samples = await readAll<Metadata>(metadataFile);
    const faulty = samples.filter(({ hasSyntaxError }) => hasSyntaxError).length;
    check("samples with an error, %", (100 * faulty) / samples.length, { atMost: 3 }, `of ${grouped(samples.length)}`);

    await measureMining(folder, [...settings, ...EVERY_FUNCTION]);
    const written = await readAll<Metadata>(metadataFile);
    const ours = [...written, ...(await readAll<Skipped>(join(datasetFolder, SKIPPED_FILE)))];
    const namedByMacros = await findNamedByMacros(folder, language);
    const counted = readManifest(datasetFolder).counts.samples.dropped[NAMED_BY_MACRO] ?? 0;
    if (counted !== namedByMacros.length)
      throw new Error(`${namedByMacros.length} functions are named by a macro, but the manifest counts ${counted}.`);
    const places = new Set([...ours.map(({ id }) => id), ...namedByMacros].map((id) => id?.replace(/:\d+$/, "")));
    const tags = await listWithCtags(folder, language);
    // After `MACRO(a)` with no semicolon, ctags gives the next function the macro's name and line. Its end is right.
    const startsByEnd = new Map(written.map(({ path, range }) => [`${path}:${range?.end.l}`, range?.start.l ?? 0]));
    const unmatched = tags.filter(({ place }) => !places.has(place));
    const missed = unmatched.filter(({ line, end }) => (startsByEnd.get(end) ?? 0) <= line);
    line("ctags' functions", grouped(tags.length));
    line(`dropped as ${NAMED_BY_MACRO}`, grouped(counted));
    line("that ctags names by a macro above them", grouped(unmatched.length - missed.length));
    check("written or counted, %", 100 - (100 * missed.length) / tags.length, {
      atLeast: 99.5,
    });
    for (const { name, place } of missed.slice(0, 5)) console.log(`    missed: ${name} at ${place}`);
  }
  await respellingGrowth();
}

/** Their ids. A dataset counts what it drops, but does not list it. */
async function findNamedByMacros(folder: string, language: string): Promise<string[]> {
  const settings = await resolveSettings({});
  const parser = await openParser("tree_sitter", language, settings.parser, {});
  const ids: string[] = [];
  for (const file of sourceFilesIn(folder, language)) {
    const source = { file, path: relative(folder, file), project: null, language };
    const fragments = findFragments("function", source, await parseSource(source, parser, settings));
    ids.push(...fragments.filter(({ drop }) => drop === NAMED_BY_MACRO).map(({ id }) => id));
  }
  await parser.close();
  return ids;
}

async function readAll<Line>(file: string): Promise<Line[]> {
  const lines: Line[] = [];
  for await (const value of readJsonLines<Line>(file)) lines.push(value);
  return lines;
}

/** The definitions, without lambdas. A place and an end are `path:line`. */
async function listWithCtags(
  folder: string,
  language: "c" | "cpp",
): Promise<{ name: string; line: number; place: string; end: string }[]> {
  const name = language === "c" ? "C" : "C++";
  const flags = [
    "-R",
    "-f-",
    "--excmd=number",
    "--fields=e",
    `--language-force=${name}`,
    `--kinds-${name}=f`,
    "--extras=-{anonymous}",
  ];
  const output = await runProgram("ctags", flags, { cwd: folder, ifMissing: "Install Universal Ctags." });
  return output
    .trimEnd()
    .split("\n")
    .map((row) => row.split("\t"))
    .map(([name, path, address, end = ""]) => ({
      name,
      line: parseInt(address),
      place: `${path}:${parseInt(address)}`,
      end: path + end.replace("end", ""),
    }));
}
