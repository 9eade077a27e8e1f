import { statSync } from "node:fs";
import { join } from "node:path";
import { grouped } from "../src/core/counting.js";
import { METADATA_FILE, type Metadata } from "../src/dataset/metadata.js";
import { readJsonLines } from "../src/dataset/text-files.js";
import { runProgram } from "../src/runtime/run-program.js";
import { getLanguageCorpus, sourceFilesIn, sources } from "./languages-corpus.js";
import { datasetFolder, measureMining, median, repeat } from "./measure.js";
import { check, heading, line } from "./report.js";

const ROUNDS = 3;
const COLUMNS = ["Language", "MB", "Files", "Whole", "Partly", "Functions", "With an error", "MB a second"];

// Every function that is found, so that none is missed for being blank, a constructor or damaged.
const EVERY_FUNCTION = [
  ...["filters=[]", "label.constructors=true", "parser.onSyntaxError=keep"],
  "storage.maxPathContextsPerEntity=1",
];

/** Mines real code in each language but Java, and compares two of them with their own compilers. */
export async function languages(): Promise<void> {
  heading(
    `Real code in each language, with the default config and no file left out, on 2 threads; the median of ${ROUNDS} runs\n`,
  );
  printRow(COLUMNS);
  printRow(COLUMNS.map((_, column) => (column === 0 ? "---" : "--:")));
  const found = new Map<string, string[]>();
  for (const language of Object.keys(sources)) {
    const folder = await getLanguageCorpus(language);
    const only = [`parser.languages=[${language}]`, "leaveOut=[]"];
    const megabytes = sourceFilesIn(folder, language).reduce((sum, file) => sum + statSync(file).size, 0) / 1e6;
    const runs = await repeat(ROUNDS, () => measureMining(folder, only));
    const { files, samples } = (await measureMining(folder, [...only, ...EVERY_FUNCTION])).manifest.counts;
    const { ids, damaged } = await readFunctions(language);
    found.set(language, ids);
    printRow([
      `\`${language}\``,
      megabytes.toFixed(1),
      ...[files.found, files.parsed, files.partlyParsed, samples.found, damaged].map(grouped),
      (megabytes / median(runs.map(({ wall }) => wall))).toFixed(1),
    ]);
  }

  heading("Functions against the language's own parser, by the position of the name");
  compare("Python's ast", await listWithAst(await getLanguageCorpus("py")), found.get("py"));
  const { listWithCompiler } = await import("./languages-typescript.js");
  const compilers = listWithCompiler(await getLanguageCorpus("ts"));
  const isTsx = (id: string): boolean => id.includes(".tsx:");
  compare("TypeScript's compiler", compilers, found.get("ts"));
  compare("The same, in .tsx files alone", compilers.filter(isTsx), found.get("ts")?.filter(isTsx));
}

function printRow(cells: readonly string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

async function readFunctions(language: string): Promise<{ ids: string[]; damaged: number }> {
  const ids: string[] = [];
  let damaged = 0;
  for await (const metadata of readJsonLines<Metadata>(join(datasetFolder, language, "data", METADATA_FILE))) {
    ids.push(metadata.id);
    if (metadata.hasSyntaxError) damaged++;
  }
  return { ids, damaged };
}

async function listWithAst(folder: string): Promise<string[]> {
  const program = join(import.meta.dirname, "list_functions.py");
  const output = await runProgram("python3", [program, folder], { ifMissing: "Install Python 3.11 or later." });
  return output.trimEnd().split("\n");
}

function compare(name: string, theirs: readonly string[], ours: readonly string[] = []): void {
  const absentFrom = (ids: readonly string[]): ((id: string) => boolean) => {
    const present = new Set(ids);
    return (id) => !present.has(id);
  };
  const [missed, extra] = [theirs.filter(absentFrom(ours)), ours.filter(absentFrom(theirs))];
  line(name, `${grouped(theirs.length)} functions, ${missed.length} missed, ${extra.length} extra`);
  const agreement = (100 * (theirs.length - missed.length)) / (theirs.length + extra.length);
  check("  found by both, % of those found by either", agreement, { atLeast: 99.5 });
  for (const id of missed.slice(0, 5)) console.log(`    missed: ${id}`);
  for (const id of extra.slice(0, 5)) console.log(`    extra: ${id}`);
}
