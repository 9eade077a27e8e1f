import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { embed, evaluate, loadModel, mine, predict, reduce, train } from "../../src/index.js";
import { fingerprintOf } from "../../src/similarity/fingerprint.js";
import { collect, folder, root, treemill } from "../support.js";
import { classesIn, classOf, quick, workspace } from "./corpus.js";

const fixtures = join(root, "test", "fixtures");
const retrieval = { model: "retrieval", vectors: "tfidf" };
const fileOf = (name, content) => join(folder({ [name]: content }), name);
const tableOf = (rows) => fileOf("rows.json", JSON.stringify(rows));

async function opened(path, options?) {
  const model = await loadModel(path, { backend: "wasm", ...options });
  onTestFinished(() => model.close());
  return model;
}

async function trained(data, config, options?) {
  const out = join(folder(), "model");
  await train(data, out, config, options);
  return opened(out);
}

test("a fingerprint is fixed, and leaves out layout and gaps", () => {
  expect(fingerprintOf("int f() { return 1; }")).toBe("94dec47f6a8e02b1");
  expect(fingerprintOf("x int f(){\r\n\treturn /* no */ 1;}y", 1, 32, [[20, 28]])).toBe("94dec47f6a8e02b1");
  expect(fingerprintOf("int f() { return -1; }")).not.toBe("94dec47f6a8e02b1");
});

test("a model knows its samples in source, in a table and in another dataset, wherever they lie", async () => {
  const { dataset } = await workspace(classesIn("a", ["Size", "Depth"]), { storage: "tokens" });
  const model = await trained(dataset, retrieval);
  const known = classOf("Size").replaceAll("{ ", "{ // So.\r\n\t");
  const novel = "class B { int twice(int value) { return 2 * value; } }";
  const other = await workspace({ "b/A.java": known, "B.java": novel }, { storage: ["tokens", "code2vec"], seed: 9 });
  const alone = await evaluate(model, fileOf("B.java", novel));
  expect(alone.trainedOn).toEqual({ samples: 0, metricsWithout: alone.metrics });

  for (const data of [other.dataset, other.inputDir, tableOf([{ code: known }, { code: novel }])]) {
    const warnings = [];
    const { metrics, trainedOn, predictions } = await evaluate(model, data, { onWarning: (own) => warnings.push(own) });
    expect([metrics.accuracy, trainedOn]).toEqual([80, { samples: 4, metricsWithout: alone.metrics }]);
    expect(predictions.filter((own) => !own.isTrainedOn).map(({ reference }) => reference)).toEqual(["twice"]);
    expect(warnings).toEqual([expect.stringContaining("trained on 4 of these 5 samples")]);
  }
  expect((await evaluate(model, dataset)).trainedOn).toEqual({ samples: 8, metricsWithout: null });
  expect(treemill(["evaluate", model.folder, other.dataset, "--metric", "accuracy"]).stdout).toMatch(
    /retrieval +80\.0\n.*without the 4 it trained on +0\.0\n/,
  );
  const warnings = [];
  await reduce(model, [other.inputDir], { limit: 2, onWarning: (own) => warnings.push(own) });
  expect(warnings).toEqual([expect.stringContaining("trained on 1 of these 2 samples")]);
});

test("a network of pairs knows the rows that it trained on, and not those that it validated on", async () => {
  const rows = Array.from({ length: 10 }, (_, at) => ({ input: `f(${at});`, reference: at % 2 ? "odd" : "even" }));
  const model = await trained(tableOf(rows), quick("seq2seq", { task: "classification", epochs: 1 }));
  const spaced = rows.map((row) => ({ ...row, input: row.input.replace("(", " ( ") }));
  const { trainedOn, predictions } = await evaluate(model, tableOf(spaced));
  const [{ reference, prediction }] = predictions.filter((own) => !own.isTrainedOn);
  expect(trainedOn).toMatchObject({ samples: 9, metricsWithout: { accuracy: reference === prediction ? 100 : 0 } });
});

test("a stored model of format 3 knows its samples, and refuses fingerprints that have changed", async () => {
  const { code } = JSON.parse(readFileSync(join(fixtures, "model-format-3", "expected.json"), "utf8"));
  const copy = folder();
  cpSync(join(fixtures, "model-format-3", "retrieval"), copy, { recursive: true });
  expect((await evaluate(await opened(copy), fileOf("A.java", code))).trainedOn.samples).toBe(1);
  writeFileSync(join(copy, "fingerprints.bin"), "12345678");
  await expect(loadModel(copy)).rejects.toThrow("fingerprints.bin has changed");
});

test("an old model says that source and new datasets are mined otherwise, and has no fingerprints", async () => {
  const warnings = [];
  const onWarning = (own) => warnings.push(own);
  const model = await opened(join(fixtures, "model-format-1", "treelstm"), { onWarning });
  const { inputDir, dataset } = await workspace(classesIn("a", ["Size"]), { storage: "json AST" });
  expect((await evaluate(model, dataset, { onWarning })).trainedOn).toBeUndefined();
  await evaluate(model, inputDir, { onWarning });
  await collect(predict(model, [inputDir], { onWarning }));
  await collect(embed(model, [dataset], { onWarning }));
  await model.predict([classOf("Size")]);
  expect(warnings).toEqual(Array(5).fill(expect.stringContaining("treemill now mines source otherwise")));
  warnings.length = 0;
  await evaluate(model, join(fixtures, "format-2"), { onWarning });
  expect(warnings.join()).not.toContain("otherwise");
});

const long = (name, first, last = "c") =>
  `int ${name}(int a, int b) { int c = a + b * ${first}; int d = c - 3; if (d > 4) { e = f(c, d); } return ${last}; }`;
const unlike = (at) => `int own${at}() { return v${at}.g${at}(${at}); }`;

test.each(["tokens", "json AST", "code2seq"])(
  "a validation share of files in %s has no copy in training",
  async (storage) => {
    const fileAt = (at) => `class A { ${long(`sum${at}`, at)} int get${at}() { return x; } ${unlike(at)} }`;
    const files = Object.fromEntries(Array.from({ length: 10 }, (_, at) => [`F${at}.java`, fileAt(at)]));
    const { dataset, out } = await workspace(files, { storage });
    const config = { tokens: retrieval, "json AST": quick("treelstm"), code2seq: quick("code2vec") }[storage];
    const warnings = [];
    const onWarning = (own) => warnings.push(own);
    const { samples } = await train(dataset, out, { ...config, epochs: 1, validationShare: 0.1 }, { onWarning });
    expect(samples).toEqual({ train: 9, val: 3 });
    expect(warnings).toEqual([expect.stringContaining("copies of validation samples: 18")]);
  },
);

test("in a validation share, rows stay with their copies, and none is dropped", async () => {
  const family = (at) => [0, 1, 2].map((own) => long(`f${at}`, own).replace(/\b[a-e]\b/g, `$&${at}`));
  const rows = [0, 1, 2, 3, 4].flatMap(family).map((code, at) => ({ code, label: `l${at}`, language: "java" }));
  const [table, dataset] = [tableOf(rows), join(folder(), "dataset")];
  await mine({ input: table, outputDir: dataset, label: "column", storage: "tokens", numOfThreads: 1 });
  const config = { ...retrieval, validationShare: 0.1 };
  for (const model of [await trained(dataset, config), await trained(table, config, { columns: { input: "code" } })])
    expect(model.card.samples).toEqual({ train: 12, val: 3 });
});

test.each([
  { name: "code2seq", maxPathContextsPerEntity: 10 },
  { name: "code2vec", maxPathContextsPerEntity: 10 },
  { name: "code2vec", maxPaths: 20 },
])("a validation share finds near copies whose contexts differ: %j", async (storage) => {
  const calls = Array.from({ length: 40 }, (_, at) => `g${at}(v${at});`).join(" ");
  const fileAt = (at) => `class A { void f() { ${calls} last${at}(); } ${unlike(at)} }`;
  const files = Object.fromEntries(Array.from({ length: 10 }, (_, at) => [`F${at}.java`, fileAt(at)]));
  const { dataset, out } = await workspace(files, { storage });
  const { samples } = await train(dataset, out, { ...quick("code2vec"), epochs: 1, validationShare: 0.1 });
  expect(samples).toEqual({ train: 9, val: 2 });
});

test("in a validation share, an edit stays with the edits whose input or long answer is its answer", async () => {
  const rowsOf = (at) => {
    const fixed = long(`f${at}`, 1).replace(/\b[a-e]\b/g, `$&${at}`);
    return [
      { input: `a${at}();`, target: `b${at}();` },
      { input: `b${at}();`, target: fixed },
      { input: `c${at}();`, target: fixed.replace("3", "5") },
      { input: `c${at}();`, target: "return;" },
    ];
  };
  const table = tableOf([0, 1, 2, 3, 4].flatMap(rowsOf));
  const model = await trained(table, { ...retrieval, validationShare: 0.05 });
  expect(model.card.samples).toEqual({ train: 16, val: 4 });
});

test("a validation share of files that are all alike is refused", async () => {
  const files = Object.fromEntries([0, 1, 2].map((at) => [`F${at}.java`, classOf("Size")]));
  const { dataset, out } = await workspace(files, { storage: "tokens" });
  await expect(train(dataset, out, { ...retrieval, validationShare: 0.3 })).rejects.toThrow("--deduplicate near");
});

test.each(["tokens", "json AST"])(
  "in %s, a validation share counts a ternary's colon, as a split does",
  async (storage) => {
    // Each has just the 20 tokens that near copies need.
    const fileAt = (at) =>
      `class A { int f() { return a ? b : g(c, d, e, h, i, j, k, l, m, n, o, v${at}); } ${unlike(at)} }`;
    const files = Object.fromEntries(Array.from({ length: 10 }, (_, at) => [`F${at}.java`, fileAt(at)]));
    const { dataset, out } = await workspace(files, { storage });
    const config = storage === "tokens" ? retrieval : { ...quick("treelstm"), epochs: 1 };
    const { samples } = await train(dataset, out, { ...config, validationShare: 0.1 });
    expect(samples).toEqual({ train: 9, val: 2 });
  },
);
