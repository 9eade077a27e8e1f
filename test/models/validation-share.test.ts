import { join } from "node:path";
import { expect, test } from "vitest";
import { mine } from "../../src/index.js";
import { resolveTrainingConfig } from "../../src/models/resolve-config.js";
import { openMinedData } from "../../src/models/training/mined-data.js";
import { openPairData } from "../../src/models/training/pair-data.js";
import { folder } from "../support.js";

const long = (at: string, last: number): string =>
  `int f(int a, int b) { int c = a + b * 2; int d = c - 3; if (d > 4) { e = g(c, d, "a b"); } return ${last}; }`.replace(
    /\b[a-g]\b/g,
    `$&${at}`,
  );

/** A chain of four edits: an answer that is the next input, one that is nearly so, and two that are nearly alike. */
const chain = (at: number): { code: string; label: string }[] => [
  { code: `void p${at}() { }`, label: `int q${at}() { return s${at} ? t${at} : u${at}; }` },
  { code: `int q${at}() {\n  return s${at} ? t${at} : u${at};\n}`, label: long(`x${at}`, 1) },
  { code: long(`x${at}`, 7), label: long(`y${at}`, 1) },
  { code: `void r${at}() { }`, label: long(`y${at}`, 7) },
];

test.each([
  ["tokens", { model: "retrieval", vectors: "tfidf" }],
  ["json AST", { model: "treelstm" }],
  ["code2seq", { model: "code2seq" }],
])("a validation share of rows mined as %s keeps a chain of edits together", async (storage, model) => {
  const path = join(folder({ "rows.json": JSON.stringify([...Array(10).keys()].flatMap(chain)) }), "rows.json");
  const outputDir = join(folder(), "dataset");
  await mine({ input: { path, language: "java" }, outputDir, storage, numOfThreads: 1 });
  const { train, val } = await openMinedData(outputDir, resolveTrainingConfig({ ...model, validationShare: 0.05 }), {});
  expect(train.lines).toHaveLength(36);
  expect(new Set(Array.from(val.lines, (line) => Math.floor(line / 4))).size).toBe(1);
});

async function shared(rows, task = "classification") {
  const [path, warnings] = [join(folder({ "rows.json": JSON.stringify(rows) }), "rows.json"), []];
  const config = resolveTrainingConfig({ model: "huggingface:x", task });
  const data = await openPairData(path, config, { onWarning: (own) => warnings.push(own) });
  const [train, val] = [data.train, data.val].map(({ lines }) => Array.from(lines, (line) => rows[line]));
  return { train, val, warnings };
}

const numbers = (count: number): number[] => [...Array(count).keys()];
const pair = (one, other, last = 1) => ({
  func1: long(`f${one}`, last),
  func2: long(`f${other}`, last),
  label: 1,
  functions: [one, other],
});

test("pairs that share a function, or a near copy of it, stay together", async () => {
  const rows = numbers(30).flatMap((at) => [
    pair(`a${at}`, `b${at}`),
    pair(`c${at}`, `a${at}`),
    pair(`d${at}`, `c${at}`, 7),
  ]);
  const { train, val, warnings } = await shared(rows);
  const trained = new Set(train.flatMap(({ functions }) => functions));
  expect(val.flatMap(({ functions }) => functions).filter((own) => trained.has(own))).toEqual([]);
  expect([train.length, val.length, warnings]).toEqual([81, 9, []]);
});

test("where functions chain all pairs, copies of a pair stay together, swapped too, with a warning", async () => {
  const rows = numbers(40).flatMap((at) => [pair(at, at + 1), pair(at + 1, at), pair(at + 1, at, 7)]);
  const { train, val, warnings } = await shared(rows);
  expect([train.length, val.length]).toEqual([108, 12]);
  expect(new Set(val.map(({ functions }) => Math.min(...functions))).size).toBe(4);
  expect(warnings).toEqual([expect.stringContaining("chain most pairs")]);
});

test("under clone-search, each validation sample of a small class has its clone", async () => {
  const rows = numbers(100).map((at) => ({ code: long(`x${at}`, 1), label: `class ${at % 50}` }));
  const path = join(folder({ "rows.json": JSON.stringify(rows) }), "rows.json");
  const outputDir = join(folder(), "dataset");
  await mine({ input: { path, language: "java" }, outputDir, storage: "tokens", numOfThreads: 1 });
  const config = resolveTrainingConfig({ model: "huggingface:x", task: "clone-search", validationShare: 0.1 });
  const mined = Array.from((await openMinedData(outputDir, config, {})).val.lines, (line) => rows[line]);
  for (const val of [mined, (await shared(rows, "clone-search")).val])
    expect([val.length, new Set(val.map(({ label }) => label)).size]).toEqual([10, 5]);
});
