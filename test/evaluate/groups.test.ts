import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evaluate, train } from "../../src/index.js";
import { csv, folder, minedFrom, treemill } from "../support.js";

// The model says 1 of code that calls `gets`. It is right on 2 of 3 under CWE-120, and on the other two rows.
const rows = [
  ["gets", 1, "CWE-120", "a"],
  ["puts", 0, "", "a"],
  ["gets", 0, " CWE-120", "b"],
  ["puts", 0, "CWE-120", "b"],
  ["gets", 1, "CWE-79", "b"],
].map(([call, label, CWE, project], at) => ({ code: `void f${at}() { ${call}(); }`, label, CWE, project }));
const predict = async (inputs) => inputs.map((code) => ({ prediction: code.includes("gets") ? "1" : "0" }));
const model = { description: "a rule", task: "classification", predict };
const table = () => join(folder({ "rows.csv": csv(rows) }), "rows.csv");
const mineTable = (input, config) => minedFrom(input, { parser: { languages: ["java"] }, carry: ["CWE"], ...config });
const briefly = ({ groups }) =>
  groups.map(({ group, samples, metrics }) => [group, samples, Math.round(metrics.accuracy)]);

test("each group has its own scores, from a table, from its mined rows, and from any storage", async () => {
  const input = table();
  const stored = async (storage) => (await mineTable(input, { storage })).outputDir;
  const [paths, tokens, parquet] = [await stored("code2seq"), await stored("tokens"), await stored("parquet")];
  async function check(data, options = {}) {
    expect(briefly(await evaluate(model, data, { by: "cwe", ...options }))).toEqual([
      ["CWE-120", 3, 67],
      [null, 1, 100],
      ["CWE-79", 1, 100],
    ]);
    expect(briefly(await evaluate(model, data, { by: "project", ...options }))).toEqual([
      ["b", 3, 67],
      ["a", 2, 100],
    ]);
  }
  await check(input);
  await check(input, { label: "column" });
  await check(paths);
  // These two have the code themselves.
  rmSync(input);
  await check(tokens);
  await check(parquet);
  expect((await evaluate(model, tokens)).groups).toBeUndefined();
});

test("a search is scored by the group of each query", async () => {
  const embed = async (inputs) => inputs.map((code) => Float32Array.of(code.includes("gets") ? 1 : 0, 0.1));
  const { groups, metrics } = await evaluate({ ...model, task: "clone-search", embed }, table(), { by: "cwe" });
  expect(groups.map(({ group, samples }) => [group, samples])).toEqual([
    ["CWE-120", 3],
    [null, 1],
    ["CWE-79", 1],
  ]);
  // The nearest to the one query without a CWE is the other call of `puts`, of its own class.
  expect(groups[1].metrics.mrr).toBeGreaterThan(groups[0].metrics.mrr);
  expect(groups.reduce((sum, own) => sum + own.samples * own.metrics.mrr, 0) / rows.length).toBeCloseTo(metrics.mrr);
});

test("a column that the data lacks is refused before the model runs", async () => {
  const idle = { ...model, predict: () => expect.unreachable() };
  await expect(evaluate(idle, table(), { by: "cve" })).rejects.toThrow('has no column "cve". It has: "code"');
  const { outputDir } = await mineTable(table());
  await expect(evaluate(idle, outputDir, { by: "cve" })).rejects.toThrow(/It has: "CWE", "project".*--carry/);
  const source = folder({ "p/A.java": "class A { void f() { g(); } }" });
  await expect(evaluate(idle, source, { by: "cve" })).rejects.toThrow('It has: "project".');
});

test("the command prints the groups and writes each sample's, and a model needs no carried column", async () => {
  const { outputDir } = await mineTable(table(), { storage: "tokens" });
  const [saved, output] = [join(folder(), "model"), join(folder(), "out.jsonl")];
  await train(outputDir, saved, { model: "retrieval", vectors: "tfidf" });
  const { stdout, stderr } = treemill(["evaluate", saved, outputDir, "--by", "CWE", "-o", output]);
  expect(stdout, stderr).toMatch(/\nCWE +samples .*accuracy.*\nCWE-120 +3 .*\n\(empty\) +1 /);
  expect(readFileSync(output, "utf8").match(/"group":[^,}]*/g)).toHaveLength(rows.length);
  const bare = join(folder({ "rows.csv": csv(rows.map(({ code, label }) => ({ code, label }))) }), "rows.csv");
  expect(treemill(["evaluate", saved, bare, "-o", output])).toMatchObject({ status: 0 });
});

test("samples without labels are neither trained on nor scored", async () => {
  const { outputDir } = await mineTable(table(), { label: "none", storage: "tokens" });
  await expect(train(outputDir, join(folder(), "model"), { model: "retrieval" })).rejects.toThrow('the label "none"');
  await expect(evaluate(model, outputDir)).rejects.toThrow('the label "none"');
  await expect(evaluate(model, table(), { label: "none" })).rejects.toThrow('the label "none"');
});
