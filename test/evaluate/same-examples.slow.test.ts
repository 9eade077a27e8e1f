// A saved model, and a command that serves it, must get the same samples and scores.
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { attack, embed, evaluate, evaluateTransformed, loadModel, mine, predict, train } from "../../src/index.js";
import { classOf, FIELDS, quick, sources, workspace } from "../models/corpus.js";
import { tableOf } from "../probe/support.js";
import { collect, folder, root } from "../support.js";

async function savedAndServed(path, task) {
  const command = [process.execPath, join(root, "test", "fixtures", "adapters", "serve.mjs"), path];
  const models = [await loadModel(path, { backend: "wasm" }), await loadModel({ command, task })];
  onTestFinished(() => Promise.all(models.map((model) => model.close())));
  return models;
}

async function expectSameScores([saved, served], data, samples, options = {}, servedOptions = {}) {
  const outcome = ({ holdout, metrics, perClass, predictions }) => ({
    ...{ holdout, metrics, perClass },
    predictions: predictions.map(({ id, reference, prediction, score }) => [
      id,
      reference,
      prediction,
      score.toFixed(4),
    ]),
  });
  const expected = outcome(await evaluate(saved, data, options));
  expect(expected.predictions).toHaveLength(samples);
  const found = outcome(await evaluate(served, data, { ...options, ...servedOptions }));
  const byLabel = (own) => own?.toSorted((one, other) => one.label.localeCompare(other.label));
  expect({ ...found, perClass: byLabel(found.perClass) }).toEqual({
    ...expected,
    perClass: byLabel(expected.perClass),
  });
  return expected.metrics;
}

const methodsOf = (field) => classOf(field).split("\n").slice(1, -2);
const holdoutOf = (at) => ["train", "train", "val", "test"][at];

test("a model of names: on a folder, a table and datasets", async () => {
  // Mining leaves out all of these but `walk`, which mentions itself.
  const odd =
    "abstract class Odd { Odd() { f(); } abstract int f(); int g() { return 1 } /* walk */ int walk(int n) { return walk(n); } }";
  const files = { ...sources, "test/c/Odd.java": odd };
  const { inputDir, dataset, out } = await workspace(files);
  await train(dataset, out, quick("code2seq", { epochs: 6 }));
  const models = await savedAndServed(out);

  const metrics = await expectSameScores(models, inputDir, 9);
  expect(metrics.f1).toBeGreaterThan(0);
  await expectSameScores(models, inputDir, 16, { holdout: "val" });
  expect(await expectSameScores(models, dataset, 9)).toEqual(metrics);
  expect(await expectSameScores(models, (await workspace(files, { storage: "code2seq" })).dataset, 9)).toEqual(metrics);
  const rows = FIELDS.flatMap((field, at) => methodsOf(field).map((code) => ({ code, holdout: holdoutOf(at) })));
  const label = { label: "function name" };
  await expectSameScores(models, tableOf(rows), 4, {}, label);
  const lines = folder({ code: methodsOf("Size").join("\n"), names: "getSize\nsetSize\nisSizeEmpty\ncountSizeUp\n" });
  await expectSameScores(models, join(lines, "code"), 4, { references: join(lines, "names") }, label);

  const both = (run) => Promise.all([run(models[0], {}), run(models[1], label)]);
  for (const run of [
    async (model, own) =>
      (await collect(predict(model, [inputDir], own))).map(({ id, prediction }) => [id, prediction]),
    async (model, own) =>
      (await collect(embed(model, [inputDir], own))).map(({ id, vector }) => [id, vector[0].toFixed(4)]),
    async (model, own) => (await attack(model, inputDir, { ...own, budget: 5 })).report.rows,
    async (model, own) =>
      (await evaluateTransformed(model, inputDir, { ...own, kinds: ["rename-parameter"] })).transforms,
  ]) {
    const [expected, found] = await both(run);
    expect(expected.length).toBeGreaterThan(0);
    expect(found).toEqual(expected);
  }
});

test("a classifier: on a table with holdouts and bad rows, and on its dataset", async () => {
  const rows = FIELDS.flatMap((field, at) =>
    methodsOf(field).map((code) => ({
      code,
      label: code.includes("void") ? "writes" : "reads",
      holdout: holdoutOf(at),
    })),
  );
  const bad = [
    { code: "int f() { return 1; }", label: "" },
    { code: "", label: "reads" },
    { code: "int f( {", label: "reads" },
  ];
  const table = tableOf([...rows, ...bad.map((row) => ({ ...row, holdout: "test" }))]);
  const [dataset, out] = [join(folder(), "dataset"), join(folder(), "model")];
  const parser = { languages: ["java"], onSyntaxError: "keep" };
  await mine({ input: table, outputDir: dataset, label: "column", parser, storage: "json AST", numOfThreads: 1 });
  await train(dataset, out, quick("treelstm", { task: "classification", epochs: 3 }));

  const metrics = await expectSameScores(await savedAndServed(out, "classification"), table, 5);
  expect(metrics).toEqual({
    accuracy: expect.any(Number),
    "macro-f1": expect.any(Number),
    mcc: expect.any(Number),
    auc: expect.any(Number),
    "pr-auc": expect.any(Number),
  });
  // Here the dataset says that its labels are classes.
  expect(await expectSameScores(await savedAndServed(out), dataset, 5)).toEqual(metrics);
});

test("a model of texts: on a table, a folder and a dataset", async () => {
  const rows = FIELDS.flatMap((field) =>
    methodsOf(field).map((code) => ({ input: code, reference: /\w+(?=\()/.exec(code)[0] })),
  );
  const { inputDir, dataset, out } = await workspace();
  await train(tableOf(rows), out, { model: "retrieval", vectors: "tfidf" });
  const models = await savedAndServed(out, "generation");
  expect((await expectSameScores(models, tableOf(rows), 16)).accuracy).toBe(100);
  await expectSameScores(models, inputDir, 8);
  await expectSameScores(models, dataset, 8);
});
