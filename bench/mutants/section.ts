import { readFileSync } from "node:fs";
import { grouped } from "../../src/core/counting.js";
import { Random } from "../../src/core/random.js";
import { listParsers, openParser } from "../../src/languages/parsers.js";
import { getLanguageCorpus, sourceFilesIn } from "../languages-corpus.js";
import { check, heading } from "../report.js";
import { describeMutant, findCollisions } from "./collisions.js";
import { makeMutants, type Mutant } from "./mutate.js";

const FILES = 150;
const LONGEST_FILE = 60_000;
/** For each language. */
const MUTANTS = 2000;
const SEED = 1;

interface MutantSetup {
  /** The folder of Java code. */
  readonly jdk: string;
  /** By default, all. */
  readonly parsers?: readonly string[];
}

/** Mutates real code, and counts the mutants that a parser stores as it stores the original. */
export async function mutants({ jdk, parsers }: MutantSetup): Promise<void> {
  heading("Mutants of real code that have the stored tree of their original");
  const pairs = listParsers().filter(({ parser }) => parsers?.includes(parser) ?? true);
  for (const language of new Set(pairs.map((pair) => pair.language))) {
    const files = sourceFilesIn(language === "java" ? jdk : await getLanguageCorpus(language), language);
    const chosen = new Random(SEED).shuffle(Int32Array.from(files.keys())).subarray(0, FILES);
    const sources = Array.from(chosen, (at) => readFileSync(files[at], "utf8"));
    const treeSitter = await openParser("tree_sitter", language);
    const short = sources.filter(({ length }) => length <= LONGEST_FILE);
    const made = await makeMutants(short, language, treeSitter, { count: MUTANTS, seed: SEED });
    await treeSitter.close();
    for (const pair of pairs.filter((each) => each.language === language)) {
      const parser = await openParser(pair.parser, language);
      const { tried, collisions } = await findCollisions(parser, made).finally(() => parser.close());
      check(`${pair.parser}, ${language}`, collisions.length, { atMost: 0 }, `of ${grouped(tried)}`);
      printGroups(collisions);
    }
  }
}

function printGroups(collisions: readonly Mutant[]): void {
  const groups = new Map<string, Mutant[]>();
  for (const mutant of collisions) groups.set(mutant.kind, [...(groups.get(mutant.kind) ?? []), mutant]);
  for (const group of [...groups.values()].sort((one, other) => other.length - one.length)) {
    console.log(`    ${group.length} × ${describeMutant(group[0])}`);
  }
}
