import { readFileSync } from "node:fs";
import { grouped } from "../src/core/counting.js";
import { openParser } from "../src/languages/parsers.js";
import { splitFunctions } from "../src/parsers/splitter.js";
import { findCopies, KEPT } from "../src/similarity/copy-finder.js";
import { DEFAULT_NEAR } from "../src/similarity/near-test.js";
import { sketchesOf, sketchTokens, type Sketches } from "../src/similarity/sketch.js";
import { project } from "../src/tree/projection.js";
import type { Tree } from "../src/tree/tree.js";
import { allPairs } from "../test/similarity/brute-force.js";
import { javaFilesIn, type Corpus } from "./corpus.js";
import { measureMining, median, medianUsage, repeat } from "./measure.js";
import { check, heading, line, spread, usageLine } from "./report.js";
import { CAPPED } from "./speed.js";
import { findCopyPairs, type CopyPair } from "../test/similarity/copy-pairs.js";

const COMPARED_FUNCTIONS = 5000;
// Full of families: buffers for each primitive type, and collections that follow one another.
const RICH_IN_COPIES = /java\.base[\\/]java[\\/](nio|util)[\\/]/;
const GETTERS = 200_000;

export async function duplicates({ corpus }: { corpus: Corpus }): Promise<void> {
  const files = javaFilesIn(corpus.whole);
  await compareWithBruteForce(files.filter((file) => RICH_IN_COPIES.test(file)));
  await mineWithAndWithout(corpus.whole);
  heading(`Near copies among ${grouped(GETTERS)} generated getters, each just too far from the rest`);
  const shared = Array.from({ length: 22 }, (_, at) => `token${at}`);
  const getters = Array.from({ length: GETTERS }, (_, at) => sketchTokens([...shared, `get${at}`, `f${at}`, `${at}`]));
  check("false copies", search(sketchesOf(getters)), { atMost: 0 });
}

async function compareWithBruteForce(files: readonly string[]): Promise<void> {
  const samples: string[][] = [];
  for await (const trees of functionsByFile(files)) {
    const tokenLists = trees.map((tree) => tree.root.leaves().flatMap((leaf) => leaf.token ?? []));
    samples.push(...tokenLists.filter((tokens) => tokens.length >= DEFAULT_NEAR.minTokens));
    if (samples.length >= COMPARED_FUNCTIONS) break;
  }
  samples.splice(COMPARED_FUNCTIONS);
  heading(`Near copies among ${grouped(samples.length)} functions, beside brute force`);
  const nearKeys = (pairs: Iterable<CopyPair>): string[] =>
    [...pairs].filter(({ kind }) => kind === "near").map(({ earlier, later }) => `${earlier} ${later}`);
  const expected = new Set(nearKeys(allPairs(samples, DEFAULT_NEAR)));
  const found = nearKeys(findCopyPairs(sketchesOf(samples.map((tokens) => sketchTokens(tokens))), DEFAULT_NEAR));
  const right = new Set(found.filter((key) => expected.has(key))).size;
  check("% of pairs found", (100 * right) / expected.size, { atLeast: 98 }, `of ${grouped(expected.size)}`);
  check("false pairs", found.length - right, { atMost: 0 });
}

async function mineWithAndWithout(folder: string): Promise<void> {
  heading("Mining the whole JDK with and without the search; medians of 3 rounds");
  const rounds = await repeat(3, async () => ({
    plain: await measureMining(folder, CAPPED),
    near: await measureMining(folder, [...CAPPED, "deduplicate=near"]),
    split: await measureMining(folder, [...CAPPED, "deduplicate=near", "split=file"]),
  }));
  for (const key of ["plain", "near", "split"] as const) {
    const { written, dropped } = rounds[0][key].manifest.counts.samples;
    const copies = ["exact copy", "near copy"].map((reason) => grouped(dropped[reason] ?? 0));
    const detail = `${grouped(written)} samples, ${copies[0]} exact and ${copies[1]} near copies`;
    usageLine(key, medianUsage(rounds.map((round) => round[key])), detail);
  }
  for (const key of ["near", "split"] as const) {
    const ratios = rounds.map((round) => round[key].wall / round.plain.wall);
    check(`wall time, ${key} / plain`, median(ratios), { atMost: 2 }, spread(ratios));
  }
}

function search(sketches: Sketches): number {
  const before = cpuSeconds();
  const { original, isExact } = findCopies(sketches, DEFAULT_NEAR);
  const seconds = cpuSeconds() - before;
  const exact = isExact.reduce((sum, flag) => sum + flag, 0);
  const near = original.filter((index) => index !== KEPT).length - exact;
  line("searching", `${seconds.toFixed(2)} s CPU, ${grouped(exact)} exact and ${grouped(near)} near copies dropped`);
  return exact + near;
}

/** The trees of each file's functions that have a body. */
async function* functionsByFile(files: readonly string[]): AsyncGenerator<Tree[]> {
  const parser = await openParser("tree_sitter", "java");
  try {
    for (const file of files) {
      const { tree } = await parser.parse(readFileSync(file, "utf8"));
      const actions = parser.syntax.actions(tree, { punctuation: "drop", comments: "drop" });
      const functions = splitFunctions(tree, parser.syntax).filter((info) => !info.isBlank);
      yield functions.map((info) => project(tree, info.node.index, actions));
    }
  } finally {
    await parser.close();
  }
}

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}
