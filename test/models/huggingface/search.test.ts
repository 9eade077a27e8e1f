// Scoring vectors, and the mistakes that are refused before Python starts.
import { join } from "node:path";
import { expect, test } from "vitest";
import { Random } from "../../../src/core/random.js";
import { attack, evaluate, findMetric, predict, reduce, train } from "../../../src/index.js";
import { resolveTrainingConfig } from "../../../src/models/resolve-config.js";
import { resolveStudy } from "../../../src/study/resolve-study.js";
import { collect, csv, examples, folder } from "../../support.js";
import { dot } from "../support.js";

const table = (rows) => join(folder({ "rows.csv": csv(rows) }), "rows.csv");
const modelOf = (task, vectorOf) => ({
  description: "vectors",
  task,
  embed: async (inputs) => inputs.map((input) => Float32Array.from(vectorOf(input))),
  close: async () => undefined,
});

const randomVector = (text, seed = 0) => {
  const random = new Random(seed, text);
  const vector = Array.from({ length: 4 }, () => random.fraction() - 0.5);
  return vector.map((value) => value / Math.hypot(...vector));
};
const rows = Array.from({ length: 30 }, (_, at) => ({ id: `s${at}`, code: `code ${at}`, label: `class ${at % 7}` }));

test.each(["search", "clone-search"])("%s has the figures that `score` gives its whole rankings", async (task) => {
  const [rankings, right] = [[], []];
  for (const row of rows) {
    const query = randomVector(task === "search" ? row.label : row.code);
    const others = rows.filter((other) => task === "search" || other !== row);
    const idsOf = (some) => some.map(({ id }) => id).join(" ");
    rankings.push(
      idsOf(others.toSorted((a, b) => dot(query, randomVector(b.code)) - dot(query, randomVector(a.code)))),
    );
    right.push(idsOf(others.filter(({ label }) => label === row.label)));
  }
  const { metrics, predictions, verdict } = await evaluate(modelOf(task, randomVector), table(rows));
  for (const name of ["mrr", "map-at-r"]) expect(metrics[name]).toBeCloseTo(findMetric(name).score(rankings, right), 8);
  expect(predictions[0].nearest).toEqual(rankings[0].split(" ").slice(0, 10));
  expect(verdict.beatsBaseline).toBe(false);
});

test("chance is the mean score of random vectors", async () => {
  const [data, sums, runs] = [table(rows), { mrr: 0, "map-at-r": 0 }, 150];
  let chance;
  for (let seed = 0; seed < runs; seed++) {
    const result = await evaluate(
      modelOf("clone-search", (text) => randomVector(text, seed)),
      data,
    );
    for (const name of Object.keys(sums)) sums[name] += result.metrics[name] / runs;
    ({ chance } = result);
  }
  expect(Math.abs(sums.mrr - chance.mrr)).toBeLessThan(1.5);
  expect(Math.abs(sums["map-at-r"] - chance["map-at-r"])).toBeLessThan(0.7);
});

test("equal vectors have collapsed, and score no more than chance, however the data is sorted", async () => {
  const sorted = Array.from({ length: 200 }, (_, at) => ({ code: `code ${at}`, label: `class ${at >> 2}` }));
  const { metrics, chance, verdict } = await evaluate(
    modelOf("clone-search", () => [1, 1]),
    table(sorted),
  );
  expect(metrics.mrr).toBeLessThan(chance.mrr);
  expect(verdict).toMatchObject({ isCollapsed: true, beatsBaseline: false });
});

test("a model of vectors answers with the nearest of the data's labels, so it can be attacked", async () => {
  const model = modelOf("search", (text) => [Number(/width/.test(text)), Number(/depth/.test(text)) + 0.01]);
  const data = table(
    ["width", "depth"].map((word) => ({ code: `int f(int ${word}) { return ${word}; }`, summary: `the ${word}` })),
  );
  const answers = await collect(predict(model, [data], { limit: 1, top: 5 }));
  expect(answers[0].candidates.map(({ prediction }) => prediction)).toEqual(["the width", "the depth"]);
  const [first] = (await attack(model, data, { limit: 1, budget: 5 })).samples;
  expect(first.outcome).toBe("success");
  await expect(collect(predict(model, [table([{ code: "a" }, { code: "b" }])]))).rejects.toThrow("needs two or more");
  await expect(evaluate(model, data, { metrics: ["bleu"] })).rejects.toThrow("scored by mrr and map-at-r");
});

test("a sample is left out of its class's mean, however it is rewritten", async () => {
  // With itself in the mean, each sample would get its own class.
  const vectors = { one: [1, 0, 0, 0], two: [0, 1, 0, 0], three: [1, 0, 2, 0], four: [0, 0, 1, 0], five: [0, 1, 0, 2] };
  const model = modelOf("clone-search", (text) => vectors[/one|two|three|four|five/.exec(text)?.[0] ?? "one"]);
  const data = table(
    Object.keys(vectors).map((word, at) => ({
      id: "same",
      code: `int f(int a) { return a + ${word}; }`,
      label: "aabbc"[at],
    })),
  );
  const answers = await collect(predict(model, [data], { top: 3 }));
  expect(answers.map(({ prediction }) => prediction).join("")).toBe("bcbba");
  expect(answers[2].score).toBeCloseTo(2 / Math.sqrt(5), 6);
  expect(answers[4].candidates.map(({ prediction }) => prediction)).toEqual(["a", "b"]);

  const [{ prediction, tokens }] = (await reduce(model, [data], { limit: 1 })).reductions;
  expect([prediction, tokens.after < tokens.before]).toEqual(["b", true]);
  const { samples } = await attack(model, data, { limit: 3, budget: 3 });
  expect(samples.map(({ outcome }) => outcome === "already wrong")).toEqual([true, true, false]);
});

test("huggingface:NAME is spelled out, whatever the name holds", () => {
  for (const model of ["HuggingFace:C:\\my models\\a", { name: "huggingface", pretrained: "C:\\my models\\a" }])
    expect(resolveTrainingConfig({ model })).toMatchObject({ name: "huggingface", pretrained: "C:\\my models\\a" });
});

const pairs = [{ func1: "a", func2: "b", label: 1 }];
test.each([
  [{ model: "huggingface" }, rows, "name the model to start from"],
  [{ model: "huggingface:" }, rows, "name the model to start from"],
  [{ model: "transformer:big" }, rows, 'there is no model "transformer:big"'],
  [{ model: "transformer", task: "search" }, rows, "It is for huggingface:NAME"],
  [{ model: "huggingface:x", task: "search", reverse: true }, rows, "reverse does not go with search"],
  [{ model: "huggingface:x", task: "search" }, rows.map((row, at) => ({ ...row, label: at })), "take clone-search"],
  [{ model: "huggingface:x", task: "clone-search" }, rows.map((row) => ({ ...row, label: row.id })), "no two training"],
  [{ model: "huggingface:x", task: "classification" }, rows.map((row) => ({ ...row, label: 1 })), "needs two classes"],
  [{ model: "transformer", task: "classification" }, pairs, "Two inputs a row need"],
])("%j is refused", async (config, given, message) => {
  await expect(train(table(given), folder(), config)).rejects.toThrow(message);
});

test("the model to start from cannot be the output, and a study takes none", async () => {
  const out = folder();
  await expect(train(table(rows), out, { model: `huggingface:${out}` })).rejects.toThrow("overlaps the input");
  const study = { inputDir: examples, outputDir: "out", parsers: ["tree_sitter"], models: ["huggingface:x"] };
  await expect(resolveStudy(study)).rejects.toThrow("reads code as text");
});

test("a table whose inputs hold their answers gets a warning", async () => {
  const warnings = [];
  const leaking = rows.map(({ id }) => ({
    code: `def f():\n  """Gives the\n  ${id}."""`,
    docstring: `Gives the ${id}.`,
  }));
  await train(
    table(leaking),
    folder(),
    { model: "retrieval", vectors: "tfidf" },
    { onWarning: (own) => warnings.push(own) },
  );
  expect(warnings.join()).toContain("In 30 pairs");
});
