import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evaluate, loadModel, train } from "../../src/index.js";
import { quick, workspace } from "../models/corpus.js";
import { csv, folder, treemill } from "../support.js";

const methods = (names) => `class A {\n${names.map((name) => `  int ${name}() { return 1; }\n`).join("")}}\n`;
const named = (verb, letters) => [...letters].map((letter) => `${verb}${letter}x`);

// All bodies are alike, so no model can learn. `toString` is the commonest label, and the test's own best is `set`.
const alike = {
  "train/A.java": methods([...named("get", "ABCDEFGHIJKL"), "toString", "toString"]),
  "val/A.java": methods(named("get", "MNOPQ")),
  "test/A.java": methods([...named("set", "RSTUVW"), ...named("get", "XYZ"), "toString"]),
};

test("train and evaluate tell of a model that learned nothing, against a baseline from the training samples", async () => {
  const { dataset, out } = await workspace(alike);
  const trained = treemill(["train", dataset, "-o", out, "--model", "retrieval", "--set", "vectors=tfidf", "--json"]);
  expect(trained.stderr).toMatch(
    /warning: The model has collapsed: .* 100% of the validation samples\. It does not beat/,
  );
  expect(JSON.parse(trained.stdout).verdict).toMatchObject({ isCollapsed: true, baseline: { label: "get" } });

  const { stdout, stderr, status } = treemill(["evaluate", out, dataset, "--metric", "f1", "accuracy"]);
  expect(stdout).toMatch(/always get +20\.0+ *\n *always to\|string +10\.0/);
  expect([status, stderr]).toEqual([0, expect.stringContaining('and always answering "get" has 20.0.')]);
  expect(JSON.parse(treemill(["evaluate", out, dataset, "--json"]).stdout)).toMatchObject({
    baseline: { label: "get", labels: { f1: "get", accuracy: "to|string" }, metrics: { f1: 20, accuracy: 10 } },
    verdict: { isCollapsed: true, beatsBaseline: false, commonestAnswer: { share: 1 } },
  });
});

test("train and evaluate tell of a model that is no better than its input left unchanged", async () => {
  // The nearest training pair has the right form, and another limit.
  const pairs = (limit) =>
    [..."abcdefghijklmnopqrst"].map((name) => {
      const code = (sign) => `while (${name} ${sign} ${name}Size) ${name} = step(${name}, ${limit}, ${limit});`;
      return { input: code("<="), reference: code("<") };
    });
  const data = folder({ "train.csv": csv(pairs(1)), "val.csv": csv(pairs(2)) });
  const [ofTraining, val, out] = ["train.csv", "val.csv", "model"].map((name) => join(data, name));
  const retrieval = ["--model", "retrieval", "--set", "vectors=tfidf"];
  const trained = treemill(["train", ofTraining, "--validation", val, "-o", out, ...retrieval, "--json"]);
  expect(trained.stderr).toContain("On the validation samples, the model is no better than its input left unchanged");
  const { verdict } = JSON.parse(trained.stdout);
  expect(verdict).toMatchObject({ beatsBaseline: true, unchangedInput: { isBeaten: false } });

  const { stdout, stderr } = treemill(["evaluate", out, val, "--metric", "bleu-conala", "accuracy"]);
  const [, bleu, exact] = stdout.match(/the input unchanged +(\S+) +(\S+)/).map(Number);
  expect([bleu, exact]).toEqual([expect.closeTo(verdict.unchangedInput.score, 1), 0]);
  expect(stderr).toContain("On these samples, the model is no better than its input left unchanged");

  const network = await train(ofTraining, join(data, "network"), quick("seq2seq", { epochs: 1 }), { validation: val });
  expect(network.verdict.unchangedInput).toEqual(verdict.unchangedInput);
});

test("a model whose card has only its commonest label has that as the baseline", async () => {
  const { dataset, out } = await workspace(alike);
  const { verdict } = await train(dataset, out, quick("code2vec"));
  expect(verdict).toMatchObject({ isCollapsed: true, beatsBaseline: false });
  const card = JSON.parse(readFileSync(join(out, "model.json"), "utf8"));
  writeFileSync(join(out, "model.json"), JSON.stringify({ ...card, constantLabels: undefined }));
  const model = await loadModel(out, { backend: "wasm" });
  const { baseline } = await evaluate(model, dataset).finally(() => model.close());
  expect(baseline).toMatchObject({ label: "to|string", metrics: { f1: 10 } });
});

test("a classifier that learned has no fault, and score gives evaluate's figures from its file", async () => {
  const { dataset, out } = await workspace();
  const { verdict } = await train(dataset, out, quick("code2vec", { task: "classification", epochs: 15 }));
  expect(verdict).toMatchObject({ isCollapsed: false, beatsBaseline: true, metric: "mcc" });
  const file = join(folder(), "answers.jsonl");
  const { metrics } = JSON.parse(
    treemill(["evaluate", out, dataset, "--backend", "wasm", "--json", "-o", file]).stdout,
  );
  const scored = treemill(["score", "--metric", ...Object.keys(metrics), "--predictions", file, "--json"]);
  const near = Object.entries(metrics).map(([name, value]) => [name, expect.closeTo(value, 8)]);
  expect(JSON.parse(scored.stdout).metrics).toEqual(Object.fromEntries(near));
});
