// CodeBLEU against PyPI's codebleu 0.7.0, on pairs of real functions that have the same name or nearly.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openParser, score } from "../src/index.js";
import { languageOf, languages } from "../src/languages/registry.js";
import { splitFunctions } from "../src/parsers/splitter.js";
import { runProgram } from "../src/runtime/run-program.js";
import { getLanguageCorpus } from "./languages-corpus.js";
import { scratch } from "./measure.js";
import { check, heading } from "./report.js";

const PAIRS = 1000;
const MOST_FILES = 1500;
const LONGEST = 2000;
/** The package's data flow depends on Python's hash seed. */
const HASH_SEEDS = ["1", "2", "3"];
const THEIR_NAMES = { java: "java", py: "python", js: "javascript", cs: "c_sharp", c: "c" };
const PARTS = ["codebleu", "ngrams", "weightedNgrams", "syntax", "dataFlow"];
const THEIRS = `
import json, sys
from codebleu import calc_codebleu
predictions, references = json.load(open(sys.argv[1], encoding="utf-8"))
print(json.dumps([100 * part for part in calc_codebleu(references, predictions, sys.argv[2]).values()]))`;

/** `python` has codebleu 0.7.0 and the grammars of its extra `all`. */
export async function codeBleu(jdk: string, python: string): Promise<void> {
  for (const [language, theirName] of Object.entries(THEIR_NAMES)) {
    const [predictions, references] = await pairsIn(
      language === "java" ? jdk : await getLanguageCorpus(language),
      language,
    );
    heading(`CodeBLEU of ${references.length} pairs in ${language}`);
    const file = join(scratch, "pairs.json");
    writeFileSync(file, JSON.stringify([predictions, references]));
    const theirs: number[][] = [];
    for (const seed of HASH_SEEDS) {
      const options = { env: { ...process.env, PYTHONHASHSEED: seed }, ifMissing: "Name a Python with --python." };
      const printed = await runProgram(python, ["-c", THEIRS, file, theirName], options);
      theirs.push(JSON.parse(printed) as number[]);
    }
    const [{ metrics, parts }] = (
      await score({ metrics: ["codebleu"], language, predictions: [predictions], references })
    ).runs;
    for (const [at, part] of PARTS.entries()) {
      const own = metrics[part] ?? parts.codebleu?.[part];
      const figures = theirs.map((all) => all[at]);
      const mean = figures.reduce((sum, figure) => sum + figure) / figures.length;
      const both = `(${own.toFixed(2)} against ${figures.map((figure) => figure.toFixed(2)).join(", ")})`;
      check(`difference in ${part}`, Math.abs(own - mean), { atMost: 1 }, both);
    }
  }
}

/** With all functions in the order of their names, each one's prediction is the one before it. */
async function pairsIn(folder: string, language: string): Promise<string[][]> {
  const parser = await openParser("tree_sitter", language);
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
    (file) => languageOf(file, languages)?.name === language,
  );
  const names = new Map<string, string>();
  for (const file of evenly(files.sort(), MOST_FILES)) {
    const { tree } = await parser.parse(readFileSync(join(folder, file), "utf8").replaceAll("\r\n", "\n"));
    for (const { name, node, body } of splitFunctions(tree, parser.syntax)) {
      const indentation = tree.text.slice(
        tree.text.lastIndexOf("\n", tree.start[node.index]) + 1,
        tree.start[node.index],
      );
      if (body && node.text.length <= LONGEST) names.set(node.text.replaceAll(`\n${indentation}`, "\n"), name);
    }
  }
  await parser.close();
  const texts = [...names]
    .sort(([, one], [, other]) => Number(one > other) - Number(one < other))
    .map(([text]) => text);
  return [texts.slice(0, -1), texts.slice(1)].map((side) => evenly(side, PAIRS));
}

function evenly<Item>(items: readonly Item[], most: number): Item[] {
  const count = Math.min(most, items.length);
  return Array.from({ length: count }, (_, at) => items[Math.floor((at * items.length) / count)]);
}
