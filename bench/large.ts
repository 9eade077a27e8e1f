// Many times the JDK. The machine's speed drifts, so a timed run on all copies stands between two on one copy.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { grouped } from "../src/core/counting.js";
import type { Manifest } from "../src/dataset/manifest.js";
import { readLines } from "../src/dataset/text-files.js";
import { PATHS, TOKENS } from "../src/dataset/vocabulary.js";
import { javaFilesIn } from "./corpus.js";
import { bytesIn, measureInterrupted } from "./interrupted.js";
import {
  datasetFolder,
  measure,
  measureMining,
  miningCommand,
  repeat,
  scratch,
  treemill,
  type Mined,
} from "./measure.js";
import { check, heading, line, usageLine } from "./report.js";
import { CAPPED, describe } from "./speed.js";
import { getVariedCorpus, type VariedCorpus } from "./varied-corpus.js";

const SHARDS = 8;
const JSON_AST = ["storage=json AST"];
const CSV_AST = ["storage=csv AST"];
const CODE2VEC = ["storage=code2vec", ...CAPPED];
/** The most that a merge may take, in percent of the mining's wall time. */
const [CONCATENATING, REWRITING] = [15, 40];

export interface LargeSetup {
  /** The folder to copy. */
  readonly source: string;
  readonly copies: number;
  readonly cases: readonly string[];
  /** Otherwise, of two storages that merge alike, only the one with more to do is merged on all copies. */
  readonly mergesAll: boolean;
}

type Trial = LargeSetup & VariedCorpus;

const cases: Record<string, (trial: Trial) => Promise<void>> = {
  code2seq,
  json: jsonAst,
  code2vec,
  csv: csvAst,
  exact: (trial) => deduplicate(trial, "exact"),
  near: (trial) => deduplicate(trial, "near"),
  gzip,
};

export const LARGE_CASES = Object.keys(cases);

export async function large(setup: LargeSetup): Promise<void> {
  const unknown = setup.cases.find((name) => !LARGE_CASES.includes(name));
  if (unknown !== undefined) throw new Error(`There is no case "${unknown}". Choose from ${LARGE_CASES.join(", ")}.`);
  if (!Number.isInteger(setup.copies) || setup.copies < 2) throw new Error("--copies takes a whole number from 2 up.");
  const corpus = getVariedCorpus(setup.source, setup.copies);
  heading(`Large: ${setup.copies} varied copies, ${describe(javaFilesIn(corpus.all)).text}`);
  for (const name of setup.cases) await cases[name]({ ...setup, ...corpus });
}

async function code2seq(trial: Trial): Promise<void> {
  heading("code2seq, 200 contexts");
  const before = await mine("1x", trial.one, CAPPED);
  const all = await mine(`${trial.copies}x`, trial.all, CAPPED);
  const after = await mine("1x", trial.one, CAPPED);
  checkTimeAndMemory(trial, before, all, after);
  if (trial.mergesAll) await merge(`${trial.copies}x`, trial.all, CAPPED, all, CONCATENATING);
  else await merge("1x", trial.one, CAPPED, after, CONCATENATING);
}

/** It writes the most, so it has the most to verify after a kill. */
async function jsonAst(trial: Trial): Promise<void> {
  heading("json AST, killed near the end and resumed");
  const before = await mine("1x", trial.one, JSON_AST);
  const nearTheEnd = 0.95 * trial.copies * bytesOf(before.manifest);
  const all = await measureInterrupted(trial.all, JSON_AST, nearTheEnd);
  report(`${trial.copies}x, without the time to get back`, all);
  line("back to where it was killed", `${all.recovery.toFixed(2)} s, ${percent(all.recovery, all.wall)} of the mining`);
  const after = await mine("1x", trial.one, JSON_AST);
  checkTimeAndMemory(trial, before, all, after);
  await merge(`${trial.copies}x`, trial.all, JSON_AST, all, CONCATENATING);
}

async function code2vec(trial: Trial): Promise<void> {
  heading("code2vec, 200 contexts");
  const before = await mine("1x", trial.one, CODE2VEC);
  await listVocabularies();
  const all = await mine(`${trial.copies}x`, trial.all, CODE2VEC);
  await listVocabularies();
  const after = await mine("1x", trial.one, CODE2VEC);
  line(`wall time, ${trial.copies}x / 1x`, timeRatio(before, all, after).toFixed(2));
  reportSlope(before, all);
  await merge(`${trial.copies}x`, trial.all, CODE2VEC, all, REWRITING);
}

async function csvAst(trial: Trial): Promise<void> {
  heading("csv AST");
  const [size, input] = trial.mergesAll ? [`${trial.copies}x`, trial.all] : ["1x", trial.one];
  await merge(size, input, CSV_AST, await mine(size, input, CSV_AST), REWRITING);
}

async function deduplicate(trial: Trial, kind: string): Promise<void> {
  heading(`code2seq, 200 contexts, without ${kind} copies`);
  const settings = [...CAPPED, `deduplicate=${kind}`];
  const one = await mine("1x", trial.one, settings);
  const all = await mine(`${trial.copies}x`, trial.all, settings);
  line("copies dropped", `${grouped(copiesIn(one.manifest))} and ${grouped(copiesIn(all.manifest))}`);
  reportSlope(one, all);
}

async function gzip({ one }: Trial): Promise<void> {
  for (const [name, settings] of Object.entries({ "code2seq, 200 contexts": CAPPED, "json AST": JSON_AST })) {
    heading(`gzip: ${name}`);
    const plain = await mine("1x", one, settings);
    const packed = await mine("1x, gzip", one, [...settings, "gzip=true"]);
    const size = percent(bytesOf(packed.manifest), bytesOf(plain.manifest));
    line("gzip / plain", `${size} of the size, ${percent(packed.wall, plain.wall)} of the wall time`);
  }
}

async function mine(name: string, input: string, settings: readonly string[]): Promise<Mined> {
  const mined = await measureMining(input, settings);
  report(name, mined);
  return mined;
}

async function merge(
  size: string,
  input: string,
  settings: readonly string[],
  plain: Mined,
  most: number,
): Promise<void> {
  const shards = join(scratch, "shards");
  rmSync(datasetFolder, { recursive: true });
  const runs = await repeat(SHARDS, (index) =>
    measure([...miningCommand(input, settings, shards), "--shard", `${index}/${SHARDS}`]),
  );
  const wall = runs.reduce((sum, run) => sum + run.wall, 0);
  line(`${size}, ${SHARDS} shards in turn`, `${wall.toFixed(2)} s wall, ${onDisk(bytesIn(shards))}`);
  const merged = await measure([...treemill, "merge", shards, "-o", datasetFolder]);
  usageLine(`${size}, merge`, merged);
  check(`% of the mining's wall time, at ${size}`, (100 * merged.wall) / plain.wall, { atMost: most });

  const { checksums } = JSON.parse(readFileSync(join(datasetFolder, "manifest.json"), "utf8")) as Manifest;
  const expected = plain.manifest.checksums;
  const paths = Object.keys({ ...checksums, ...expected });
  const differing = paths.filter((path) => checksums[path]?.sha256 !== expected[path]?.sha256);
  check("merged files unlike the plain run's", differing.length, { atMost: 0 }, `of ${paths.length}`);
  for (const folder of [shards, datasetFolder]) rmSync(folder, { recursive: true });
}

function report(name: string, mined: Mined): void {
  const { manifest } = mined;
  usageLine(name, mined, `${grouped(manifest.counts.samples.written)} samples, ${onDisk(bytesOf(manifest))}`);
  const { found, parsed } = manifest.counts.files;
  if (parsed < found) check("files not parsed whole", found - parsed, { atMost: 0 });
}

function checkTimeAndMemory({ copies }: Trial, before: Mined, all: Mined, after: Mined): void {
  check(`wall time, ${copies}x / 1x`, timeRatio(before, all, after), { atMost: (11 * copies) / 10 });
  check("peak memory in MB", Math.round(all.memory), { atMost: 1000 });
}

function timeRatio(before: Mined, all: Mined, after: Mined): number {
  return (2 * all.wall) / (before.wall + after.wall);
}

/** A copy that is dropped has taken memory too. */
function reportSlope(one: Mined, all: Mined): void {
  const [few, many] = [one, all].map(({ manifest }) => manifest.counts.samples.written + copiesIn(manifest));
  line("memory for each million samples", `${((1e6 * (all.memory - one.memory)) / (many - few)).toFixed(0)} MB`);
}

async function listVocabularies(): Promise<void> {
  for (const { name } of [TOKENS, PATHS]) {
    const lines = readLines(join(datasetFolder, "java", name));
    // The first line is the header.
    let entries = -1;
    while (!(await lines.next()).done) entries++;
    line(`  ${name}`, `${grouped(entries)} entries`);
  }
}

function copiesIn({ counts }: Manifest): number {
  return Object.entries(counts.samples.dropped).reduce(
    (sum, [why, count]) => sum + (/\bcopy\b/.test(why) ? count : 0),
    0,
  );
}

function bytesOf({ checksums }: Manifest): number {
  return Object.values(checksums).reduce((sum, { bytes }) => sum + bytes, 0);
}

function onDisk(bytes: number): string {
  return `${grouped(Math.round(bytes / 1e6))} MB on disk`;
}

function percent(part: number, whole: number): string {
  return `${((100 * part) / whole).toFixed(1)}%`;
}
