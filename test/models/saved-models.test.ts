import { cpSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { embed, evaluate, loadModel, openDataset, predict, show, train } from "../../src/index.js";
import { collect, examples, folder, root } from "../support.js";
import { classOf, quick, sources, workspace } from "./corpus.js";

const fixtures = join(root, "test", "fixtures", "model-format-1");

async function opened(path, options) {
  const model = await loadModel(path, { backend: "wasm", ...options });
  onTestFinished(() => model.close());
  return model;
}

const exampleFiles = Object.fromEntries(
  readdirSync(examples, { recursive: true })
    .filter((name) => name.endsWith(".java"))
    .map((name) => [name, readFileSync(join(examples, name))]),
);

test.each([
  ["code2seq", { storage: "code2seq" }],
  [
    "code2seq",
    {
      preset: "astminer",
      compressBeforeSaving: true,
      seed: 5,
      storage: { length: 7, width: 3, maxPathContextsPerEntity: 40 },
    },
  ],
  ["code2seq", { parser: "antlr", normalization: "raw", storage: { nodesToNumbers: false } }],
  ["code2vec", { storage: "code2vec", label: { mask: "all" } }],
  ["code2vec", { storage: { name: "code2vec", maxTokens: 25, maxPaths: 150 }, compressBeforeSaving: true }],
  ["code2vec", { storage: "code2seq", label: "file name" }],
  ["transformer", { storage: "csv AST" }],
  ["transformer", { storage: "tokens" }],
  ["treelstm", { storage: "json AST", parser: { comments: "keep", punctuation: "keep" } }],
  ["treelstm", { storage: "csv AST", compressBeforeSaving: true }],
])("%s mines plain source exactly as its dataset was: %j", async (name, config) => {
  const { inputDir, dataset, out } = await workspace(exampleFiles, config);
  await train(dataset, out, quick(name, { epochs: 1 }));
  const model = await opened(out);
  const stored = [];
  for (const holdout of ["train", "val", "test"])
    stored.push(...(await collect(openDataset(dataset).samples({ holdout }))));
  const expected = await model.embed(stored);

  const fromSource = await collect(embed(model, [inputDir], { asMined: true }));
  expect(fromSource.map(({ id }) => id)).toEqual(stored.map(({ metadata }) => metadata.id));
  expect(fromSource.map(({ vector }) => vector)).toEqual(expected);
  expect(new Set(expected.map(String)).size).toBeGreaterThan(expected.length / 2);
});

const storedModels = [1, 2, 3, 4]
  .map((version) => `model-format-${version}`)
  .flatMap((format) =>
    readdirSync(join(fixtures, "..", format)).flatMap((name) => (name.endsWith(".json") ? [] : [[name, format]])),
  );

describe.each(storedModels)("the stored model %s of %s", (name, format) => {
  test("opens, and answers as it did when it was saved", async () => {
    const { code, answers } = JSON.parse(readFileSync(join(fixtures, "..", format, "expected.json"), "utf8"));
    const model = await opened(join(fixtures, "..", format, name));
    const [{ candidates }] = await model.predict([code], { top: 2 });
    const close = (value) => expect.closeTo(value, 4);
    expect(candidates).toEqual(
      answers[name].candidates.map(({ prediction, score }) => ({ prediction, score: close(score) })),
    );
    const [[...vector], stored] = [(await model.embed([code]))[0], answers[name].vector];
    // What is stored for a transformer is its summary, which is the second half of its vector at another length.
    const factor = Math.hypot(...stored) / Math.sqrt(0.2);
    const own = name === "transformer" ? vector.slice(stored.length).map((value) => value * factor) : vector;
    expect(own).toEqual(stored.map(close));
  });
});

describe("a model on source", () => {
  test("gives ranked candidates, and what it attended to with its place", async () => {
    const file = join(folder({ "A.java": classOf("Size") }), "A.java");
    const [paths] = await collect(
      predict(await opened(join(fixtures, "code2seq")), [file], { top: 4, attended: 1000 }),
    );
    expect(paths).toMatchObject({
      id: "A.java:2:7",
      file,
      name: "getSize",
      label: "get|size",
      prediction: paths.candidates[0].prediction,
    });
    const scores = paths.candidates.map(({ score }) => score);
    expect(scores).toEqual(scores.toSorted((one, other) => other - one));
    expect(new Set(paths.candidates.map(({ prediction }) => prediction)).size).toBe(4);
    expect(paths.attended.reduce((sum, { weight }) => sum + weight, 0)).toBeCloseTo(1, 5);
    expect(paths.attended.find(({ context }) => context.start === "this" && context.end === "size").ranges).toEqual([
      { start: { l: 2, c: 26 }, end: { l: 2, c: 30 } },
      { start: { l: 2, c: 31 }, end: { l: 2, c: 35 } },
    ]);

    const [nodes] = await collect(predict(await opened(join(fixtures, "treelstm")), [file], { attended: 1000 }));
    expect(nodes.attended.find(({ node }) => node.token === "METHOD_NAME").ranges[0].start).toEqual({ l: 2, c: 7 });
  });

  test("takes text, a shown sample and a target, and never sees the name", async () => {
    const model = await opened(join(fixtures, "code2seq"));
    const code = classOf("Size", ["set"]);
    const [{ sample }] = await show(join(folder({ "A.java": code }), "A.java"), { function: "setSize" });
    const inputs = [code, sample, code.replace("setSize", "somethingElse"), `\ufeff${code.replaceAll("\n", "\r\n")}`];
    const [first, ...others] = await model.predict(inputs);
    for (const other of others)
      expect(other).toMatchObject({ prediction: first.prediction, score: expect.closeTo(first.score, 6) });
    const [own, wrong] = await model.predict([code, code], { targets: [first.prediction, "up|up|up"] });
    expect(own.targetScore).toBeCloseTo(first.score, 5);
    expect(wrong.targetScore).toBeGreaterThan(0);
    expect(wrong.targetScore).toBeLessThan(first.score);
    const impossible = await model.predict([code, code], { targets: ["setSize", "up|up|up|up|up|up|up"] });
    expect(impossible.map(({ targetScore }) => targetScore)).toEqual([0, 0]);

    await expect(model.predict([code, "class A {}"])).rejects.toThrow(
      "Input 1 cannot be mined: it has no function to predict.",
    );
    await expect(model.predict(["class A { int f() { return 1 } }"])).rejects.toThrow(
      /Input 0 cannot be mined: line 1.*missing ";"/,
    );
    await expect(model.predict([{ label: "a", ast: [] }])).rejects.toThrow('Input 0 has no "contexts"');
    await expect(model.predict([code], { top: 1e6 })).rejects.toThrow("from 1 to 1,000");
  });

  test("accounts for what it leaves out, and filters only when asked", async () => {
    const model = await opened(join(fixtures, "treelstm"));
    const code = "abstract class A { A() { f(); } abstract int f(); int g() { return 1 } int h() { return 2; } }";
    const input = folder({ "A.java": code, "B.java": "\0", "notes.txt": "" });
    let report;
    const namesOf = async (asMined) =>
      (await collect(predict(model, [input], { asMined, onReport: (own) => (report = own) }))).map(({ name }) => name);
    expect(await namesOf(false)).toEqual(["f", "h"]);
    expect(await namesOf(true)).toEqual(["h"]);
    expect(report).toMatchObject({
      samples: 1,
      dropped: { "no constructors": 1, "no blank functions": 1 },
      skipped: { "partly parsed": 1, "syntax error": 1, binary: 1 },
    });
    await expect(collect(predict(model, [join(input, "notes.txt")]))).rejects.toThrow("This model reads .java");
    await expect(collect(predict(model, [join(input, "B.java")]))).rejects.toThrow(
      "could be given to the model (binary: 1)",
    );
    await expect(collect(predict(model, [join(input, "C.java")]))).rejects.toThrow("There is no file or folder");
  });

  test("gives a file the mean of its functions' vectors", async () => {
    const model = await opened(join(fixtures, "code2vec"));
    const input = folder({ "A.java": classOf("Size", ["get", "set"]), "B.java": classOf("Depth", ["get"]) });
    const [one, two, three] = (await collect(embed(model, [input]))).map(({ vector }) => vector);
    expect(await collect(embed(model, [input], { per: "file" }))).toEqual([
      { id: "A.java", samples: 2, vector: one.map((value, at) => (value + two[at]) / 2) },
      { id: "B.java", samples: 1, vector: three },
    ]);
  });

  test("answers by the code alone under a cap, samples down past the limit, and warns of other settings", async () => {
    const warnings = [];
    const vectorsWith = async (key, value) => {
      const options = { mining: [{ key, value }], onWarning: (message) => warnings.push(message) };
      const model = await opened(join(fixtures, "code2seq"));
      const code = classOf("Size", ["countUp"]);
      const embedded = await collect(embed(model, [folder({ "A.java": code, "deep/B.java": `\n\n${code}` })], options));
      return embedded.map(({ vector }) => [...vector].map((own) => own.toFixed(5)));
    };
    const capped = await vectorsWith("storage.maxPathContextsPerEntity", 5);
    expect(capped[0]).toEqual(capped[1]);
    expect(await vectorsWith("limits.maxPathContexts", 5)).toEqual(capped);
    expect(warnings.splice(0).join()).not.toMatch(/storage|limits/);
    expect(await vectorsWith("normalization", "raw")).not.toEqual(capped);
    expect(warnings).toEqual([expect.stringContaining("normalization is raw, not subtokens")]);
    await expect(vectorsWith("storage", "json AST")).rejects.toThrow("cannot change");
  });

  test("reads a tree that is very deep, one that is past maxNodes, and one that is a single node", async () => {
    const model = await opened(join(fixtures, "treelstm"));
    const deep = `class A { int f() { return ${"a + ".repeat(600)}a; } }`;
    const lone = { label: "a", ast: [{ token: "a", typeLabel: "b", children: [] }] };
    const wide = `class A { int[] f() { return new int[] { ${"1, ".repeat(6000)} }; } }`;
    const predictions = await model.predict([deep, wide, lone], { attended: 10_000 });
    expect(predictions.map(({ attended }) => attended.length)).toEqual([1809, 5000, 1]);
    for (const { score } of predictions) expect(score).toBeGreaterThan(0);
  });
});

test("evaluate scores source as it does a dataset, and warns of data that does not match", async () => {
  const { inputDir, dataset, out } = await workspace();
  await train(dataset, out, quick("code2seq", { epochs: 4 }));
  const model = await opened(out);
  const warnings = [];
  const run = (data, options) => evaluate(model, data, { onWarning: (message) => warnings.push(message), ...options });
  const ofDataset = await run(dataset, { metrics: ["F1 mean", "chrf"], beam: 3 });
  expect(Object.keys(ofDataset.metrics)).toEqual(["f1-mean", "chrf"]);
  const ofSource = await run(inputDir, { metrics: ["f1-mean", "chrf"], beam: 3 });
  expect(ofSource).toMatchObject({ holdout: "test", metrics: ofDataset.metrics, unseen: ofDataset.unseen });
  expect(warnings.splice(0)).toEqual(Array(2).fill(expect.stringContaining("trained on 4 of these 8 samples")));

  await run(dataset, { holdout: "train" });
  await run((await workspace(sources, { compressBeforeSaving: true })).dataset);
  expect(warnings).toEqual([
    expect.stringContaining("flatter"),
    expect.stringContaining("compressBeforeSaving is true, not false"),
    expect.stringContaining("flatter"),
  ]);
  await expect(run(dataset, { holdout: "data" })).rejects.toThrow(
    /no samples in a "data" holdout, only in "train" and "val" and "test"/,
  );
  await expect(run((await workspace(sources, { storage: "code2vec" })).dataset)).rejects.toThrow(
    /reads the storage "code2seq"/,
  );
  await expect(run(dataset, { metrics: ["f2"] })).rejects.toThrow('Did you mean "f1"?');
});

const flip = (fromEnd) => (file) => {
  const bytes = readFileSync(file);
  bytes[fromEnd < 0 ? -fromEnd : bytes.length - fromEnd] ^= 1;
  writeFileSync(file, bytes);
};
const edit = (change) => (file) => {
  const card = JSON.parse(readFileSync(file, "utf8"));
  change(card);
  writeFileSync(file, JSON.stringify(card));
};
const halve = (file) => truncateSync(file, statSync(file).size >> 1);

test.each([
  ["weights.safetensors", rmSync, "weights.safetensors is missing. Copy or train it again"],
  ["weights.safetensors", halve, "weights.safetensors is cut short"],
  ["weights.safetensors", (file) => truncateSync(file, 0), "weights.safetensors is cut short"],
  [
    "weights.safetensors",
    (file) => writeFileSync(file, "version of a large file's pointer"),
    "is not a safetensors file",
  ],
  ["weights.safetensors", flip(5), "weights.safetensors has changed"],
  ["weights.safetensors", flip(-8), "has a header that cannot be read"],
  ["vocabularies.json", flip(5), "vocabularies.json has changed"],
  ["vocabularies.json", rmSync, "vocabularies.json is missing"],
  ["model.json", halve, "model.json cannot be read"],
  ["model.json", rmSync, "is not a treemill model: it has no model.json"],
  [
    "model.json",
    edit((card) => (card.formatVersion = 6)),
    "has format version 6, and this treemill reads up to 5. Upgrade treemill.",
  ],
  ["model.json", edit((card) => delete card.mining), 'model.json has no valid "mining"'],
  ["model.json", edit((card) => card.config.pathSize++), "does not fit the model's config"],
  ["model.json", edit((card) => (card.config.name = "other")), "has a config that is not valid"],
])("a damaged %s is named (%#)", async (file, damage, message) => {
  const copy = folder();
  cpSync(join(fixtures, "code2seq"), copy, { recursive: true });
  damage(join(copy, file));
  await expect(loadModel(copy, { backend: "wasm" })).rejects.toThrow(message);
});
