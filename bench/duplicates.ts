import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { ByteWriter, int32sOf } from "../src/core/bytes.js";
import { grouped } from "../src/core/counting.js";
import { openParser } from "../src/parsers/registry.js";
import { splitFunctions } from "../src/parsers/splitter.js";
import { findCopies, findCopyPairs, KEPT, type CopyPair } from "../src/similarity/copy-finder.js";
import { DEFAULT_NEAR } from "../src/similarity/near-test.js";
import { sketchesOf, sketchTokens, writeSketch, type Sketches } from "../src/similarity/sketch.js";
import { project } from "../src/tree/projection.js";
import type { Tree } from "../src/tree/tree.js";
import { allPairs } from "../test/similarity/brute-force.js";
import { getCorpus, javaFilesIn, type Corpus } from "./corpus.js";
import { check, heading, line } from "./report.js";

const COMPARED_FUNCTIONS = 5000;
// Full of families: buffers for each primitive type, and collections that follow one another.
const RICH_IN_COPIES = /java\.base[\\/]java[\\/](nio|util)[\\/]/;
const GETTERS = 200_000;

export async function duplicates({ corpus }: { corpus: Corpus }): Promise<void> {
  const files = javaFilesIn(corpus.whole);
  await compareWithBruteForce(files.filter((file) => RICH_IN_COPIES.test(file)));
  await searchWhole(files);
  heading(`Near copies among ${grouped(GETTERS)} generated getters, each just too far from the rest`);
  const shared = Array.from({ length: 22 }, (_, at) => `token${at}`);
  const getters = Array.from({ length: GETTERS }, (_, at) => sketchTokens([...shared, `get${at}`, `f${at}`, `${at}`]));
  check("false copies", search(sketchesOf(getters)).dropped, { atMost: 0 });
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

async function searchWhole(files: readonly string[]): Promise<void> {
  const out = new ByteWriter();
  const bounds = [0];
  let seconds = 0;
  for await (const trees of functionsByFile(files)) {
    const before = cpuSeconds();
    for (const tree of trees) {
      writeSketch(tree, out);
      bounds.push(out.length / 4);
    }
    seconds += cpuSeconds() - before;
  }
  const cells = int32sOf(out.drain());
  const count = bounds.length - 1;
  heading(`Copies among the JDK's ${grouped(count)} functions`);
  line("sketching", `${seconds.toFixed(2)} s CPU, ${(cells.byteLength / count).toFixed(0)} bytes a sample`);
  seconds += search({ count, get: (index) => cells.subarray(bounds[index], bounds[index + 1]) }).seconds;
  check("seconds of CPU for both", seconds, { atMost: 3 });
}

function search(sketches: Sketches): { seconds: number; dropped: number } {
  const before = cpuSeconds();
  const { original, isExact } = findCopies(sketches, DEFAULT_NEAR);
  const seconds = cpuSeconds() - before;
  const exact = isExact.reduce((sum, flag) => sum + flag, 0);
  const near = original.filter((index) => index !== KEPT).length - exact;
  line("searching", `${seconds.toFixed(2)} s CPU, ${grouped(exact)} exact and ${grouped(near)} near copies dropped`);
  return { seconds, dropped: exact + near };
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

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { values } = parseArgs({ options: { "src-zip": { type: "string" } } });
  await duplicates({ corpus: await getCorpus(values["src-zip"]) });
}
