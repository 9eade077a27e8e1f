// What a table's answers mean to `train`, `evaluate`, `predict` and `audit`.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { audit, evaluate, loadModel, mine, predict, score, train } from "../../src/index.js";
import { quick } from "../models/corpus.js";
import { collect, csv, folder, treemill } from "../support.js";

const saved = (name, content) => join(folder({ [name]: content }), name);
const tableOf = (rows) => saved("rows.json", JSON.stringify(rows));
const retrieval = { model: "retrieval", vectors: "tfidf" };

async function trained(data, config, options = {}) {
  const out = join(folder(), "model");
  await train(data, out, config, options);
  const model = await loadModel(out, { backend: "wasm" });
  onTestFinished(() => model.close());
  return model;
}

test("spellings of a value train as one class, and a model is scored on any of them", async () => {
  const rowsOf = (labels) => labels.map((label, at) => ({ input: `f(${"x,".repeat(at)});`, label }));
  const config = quick("seq2seq", { task: "classification", epochs: 1, classWeights: { "1.0": 2 } });
  const model = await trained(tableOf(rowsOf(["0", "0.0", "True", "true", "1.0", "0", "1"])), config, {
    validation: tableOf(rowsOf(["0.00", "TRUE"])),
  });
  expect(model.classes).toEqual(["true", "0"]);
  const onWarning = (warning) => expect(warning).not.toContain("classes");
  const { perClass, unseen } = await evaluate(model, tableOf(rowsOf(["false", "1.0", "1"])), { onWarning });
  expect(perClass).toMatchObject([
    { label: "true", support: 2 },
    { label: "0", support: 1 },
  ]);
  expect(unseen.unseenLabels).toBe(0);
});

test("each of several references is trained on, and any of them is right", async () => {
  const rows = [
    { input: "name", reference: ["get the name", "fetch its name"] },
    { input: "size", reference: ["get the size"] },
  ];
  const model = await trained(tableOf(rows), retrieval);
  expect(readFileSync(join(model.folder, "examples.jsonl"), "utf8").trim().split("\n")).toHaveLength(3);
  const asked = tableOf([
    { input: "size", reference: ["count them", "get the size"] },
    { input: "size", reference: ["no"] },
  ]);
  const output = join(folder(), "answers.jsonl");
  const { stdout } = treemill(["evaluate", model.folder, asked, "--json", "-o", output]);
  const { metrics } = JSON.parse(stdout);
  expect(metrics.accuracy).toBe(50);
  expect((await score({ metrics: Object.keys(metrics), predictions: [output] })).metrics).toEqual(metrics);
});

test("a blank line keeps its place among the answers, with a warning", async () => {
  const model = await trained(tableOf([{ input: "name", reference: "get the name" }]), retrieval);
  const warnings: string[] = [];
  const answersTo = (text: string) =>
    collect(predict(model, [saved("lines.txt", text)], { onWarning: (warning) => warnings.push(warning) }));
  expect([(await answersTo("name\nsize\n\n")).length, warnings]).toEqual([2, []]);
  expect(await answersTo("name\n\n \t\nsize\n")).toHaveLength(4);
  expect(warnings).toEqual(["Blank inputs, whose answers mean nothing: 2. The first is lines.txt#2."]);
});

test("each command refuses bytes that are not in the encoding, and takes --encoding", async () => {
  const rows = [
    { input: "un café", reference: "sûr" },
    { input: "deux", reference: "sér" },
  ];
  const table = saved("rows.csv", Buffer.from(csv(rows), "latin1"));
  const model = join(folder(), "model");
  const commands = [
    [["train", table, "--model", "retrieval", "--set", "vectors=tfidf", "-o", model], ""],
    [["evaluate", model, table, "--metric", "accuracy"], "100.0"],
    [["predict", model, table], "sér"],
    [["audit", "--train", table, "--test", table], "2 (100.0%) exactly"],
  ];
  for (const [args, printed] of commands) {
    expect(treemill(args)).toMatchObject({ status: 1, stderr: expect.stringContaining("--encoding") });
    expect(treemill([...args, "--encoding", "latin1"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(printed),
    });
  }
});

test("a model of function names keeps its own label beside a column `label`, and says so", async () => {
  const table = saved("rows.csv", "");
  writeFileSync(table, csv([{ code: "int size() { return n; }", label: "é" }]), "latin1");
  const outputDir = join(folder(), "dataset");
  await mine({
    input: table,
    outputDir,
    label: "function name",
    parser: { languages: "java" },
    storage: "tokens",
    encoding: "latin1",
    numOfThreads: 1,
  });
  const [model, warnings] = [await trained(outputDir, retrieval), []];
  const referenceOf = async (options) =>
    (await evaluate(model, table, { encoding: "latin1", ...options })).predictions[0].reference;
  expect(await referenceOf({ onWarning: (warning) => warnings.push(warning) })).toBe("size");
  expect(warnings[0]).toContain("--column label=label");
  expect(await referenceOf({ columns: { reference: "label" } })).toBe("é");
});

test("an audit finds a sample whose class is spelled otherwise in training", async () => {
  const [train, test] = ["1", "1.0"].map((label) => tableOf([{ code: "f(x);", label }]));
  expect((await audit({ train, test })).report.copies.both).toBe(1);
});
