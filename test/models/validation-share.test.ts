import { join } from "node:path";
import { expect, test } from "vitest";
import { mine } from "../../src/index.js";
import { resolveTrainingConfig } from "../../src/models/resolve-config.js";
import { openMinedData } from "../../src/models/training/mined-data.js";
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
