import { join } from "node:path";
import { grouped } from "../src/core/counting.js";
import { METADATA_FILE, SKIPPED_FILE, type Metadata, type Skipped } from "../src/dataset/metadata.js";
import { readJsonLines } from "../src/dataset/text-files.js";
import { MACRO_NAME } from "../src/languages/shared/c-family/tokens.js";
import { runProgram } from "../src/runtime/run-program.js";
import { crate, debian, getLanguageCorpus, npm, type Source } from "./languages-corpus.js";
import { datasetFolder, measureMining } from "./measure.js";
import { check, heading, line } from "./report.js";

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
    const ours = [
      ...(await readAll<Metadata>(metadataFile)),
      ...(await readAll<Skipped>(join(datasetFolder, SKIPPED_FILE))),
    ];
    const places = new Set(ours.map(({ id }) => id?.replace(/:\d+$/, "")));
    const tags = await listWithCtags(folder, language);
    const missed = tags.filter(({ place }) => !places.has(place));
    // Ctags takes `TEST(a, b) { }` for a function named TEST. To treemill it is a macro, since it has no name to learn.
    const functions = missed.filter(({ name }) => !MACRO_NAME.test(name));
    const total = tags.length - (missed.length - functions.length);
    line(
      "ctags' functions",
      `${grouped(tags.length)}, of which ${grouped(tags.length - total)} are macros such as TEST`,
    );
    check("the others that are written or counted, %", 100 - (100 * functions.length) / total, { atLeast: 99.5 });
    for (const { name, place } of functions.slice(0, 5)) console.log(`    missed: ${name} at ${place}`);
  }
}

async function readAll<Line>(file: string): Promise<Line[]> {
  const lines: Line[] = [];
  for await (const value of readJsonLines<Line>(file)) lines.push(value);
  return lines;
}

/** The definitions, without lambdas. A place is `path:line`. */
async function listWithCtags(folder: string, language: "c" | "cpp"): Promise<{ name: string; place: string }[]> {
  const name = language === "c" ? "C" : "C++";
  const flags = [
    "-R",
    "-f-",
    "--excmd=number",
    `--language-force=${name}`,
    `--kinds-${name}=f`,
    "--extras=-{anonymous}",
  ];
  const output = await runProgram("ctags", flags, { cwd: folder, ifMissing: "Install Universal Ctags." });
  return output
    .trimEnd()
    .split("\n")
    .map((row) => row.split("\t"))
    .map(([name, path, address]) => ({ name, place: `${path}:${parseInt(address)}` }));
}
