import { join } from "node:path";
import { expect, test } from "vitest";
import { evaluate, loadModel } from "../../src/index.js";
import { compressed, learnable, workbench } from "./support.js";

const retrieval = { name: "retrieval", vectors: "tfidf", reverse: true };

test("a model that writes code is ranked by the BLEU that chose its epoch", async () => {
  const bench = workbench(learnable);
  const { report } = await bench.run({ parsers: ["tree_sitter", compressed], models: [retrieval] });
  const [figures] = report.models;
  expect(figures).toMatchObject({ metric: "bleu-conala", bootstrapMetric: "bleu-conala", unchangedInput: null });
  const folder = "models/tree_sitter/retrieval/seed-0";
  const epoch = JSON.parse(bench.read(folder, "log.jsonl"));
  expect(epoch.score).toBe(epoch.metrics[figures.metric]);

  const model = await loadModel(join(bench.outputDir, folder));
  const { metrics } = await evaluate(model, join(bench.outputDir, "datasets/tree_sitter")).finally(() => model.close());
  expect(figures.parsers[0].mean).toEqual(metrics);
  // Compression changes no token.
  expect(figures.pairs).toMatchObject([{ wins: 50, difference: 0 }]);
  expect(figures.verdict).toContain(`Mean CoNaLa BLEU is ${metrics["bleu-conala"]?.toFixed(1)} under every parser`);
});

test("one that is no better than its input is not ranked, and the report has the input's scores", async () => {
  // Each comment spells out its function, and no two functions share a name.
  const classOf = (name: string): string =>
    `class A { /** int get() { return ${name}a * ${name}b + ${name}c - ${name}d; } */ int get() { return ${name}a * ${name}b + ${name}c - ${name}d; } }`;
  const files = ["train", "val", "test"].flatMap((holdout) =>
    [..."pqrstu"].map((letter) => [`${holdout}/${letter}.java`, classOf(holdout + letter)]),
  );
  const bench = workbench(Object.fromEntries(files));
  const { report } = await bench.run({ label: "docstring", parsers: ["tree_sitter", compressed], models: [retrieval] });
  const [{ unchangedInput, parsers, pairs }] = report.models;
  expect(unchangedInput?.["bleu-conala"]).toBeGreaterThan(parsers[0].mean["bleu-conala"] as number);
  expect(report.models[0].runs).toMatchObject([0, 1].map(() => ({ unchangedInput: { isBeaten: false } })));
  expect(pairs).toEqual([]);
  expect(bench.read("report.html")).toContain("(unchanged input)");
  expect(bench.read("tables/runs.csv")).toContain("beatsUnchangedInput");
});
