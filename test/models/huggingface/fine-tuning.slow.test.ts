import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, truncateSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { attack, embed, evaluate, loadModel, predict, reduce, setup, train } from "../../../src/index.js";
import { adapterCommand } from "../../../src/models/huggingface/python.js";
import { Child } from "../../../src/runtime/child.js";
import { collect, csv, folder, root } from "../../support.js";
import { classesIn, FIELDS, workspace } from "../corpus.js";
import { dot } from "../support.js";

const python = process.env.TREEMILL_TEST_PYTHON ?? "python3";
const isReady = process.env.CI || spawnSync(python, ["-c", "import torch, transformers, accelerate"]).status === 0;
if (!isReady) console.warn(`Skipping fine-tuning: ${python} lacks torch, transformers or accelerate.`);

let tiny;

function runPython(args, env = {}) {
  const { status, stdout, stderr } = spawnSync(python, args, { encoding: "utf8", env: { ...process.env, ...env } });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

const from = (name, options = {}) => ({
  model: `huggingface:${join(tiny, name)}`,
  learningRate: 0.01,
  batchSize: 8,
  patience: null,
  maxLabelTokens: 16,
  ...options,
});

async function opened(path, options) {
  const model = await loadModel(path, options);
  onTestFinished(() => model.close());
  return model;
}

/** The requests that reach Python from now on. */
function requests() {
  const send = vi.spyOn(Child.prototype, "send");
  onTestFinished(() => send.mockRestore());
  return () => send.mock.calls.splice(0).map(([line]) => JSON.parse(line));
}

const table = (rows) => join(folder({ "rows.csv": csv(rows) }), "rows.csv");

describe.skipIf(!isReady)("fine-tuning", () => {
  beforeAll(() => {
    tiny = mkdtempSync(join(tmpdir(), "treemill-test-"));
    vi.stubEnv("PATH", [dirname(python), process.env.PATH].join(delimiter));
    // More threads only slow such small models.
    vi.stubEnv("OMP_NUM_THREADS", "1");
    vi.stubEnv("HF_MODULES_CACHE", join(tiny, "modules"));
    runPython([join(import.meta.dirname, "tiny_models.py"), tiny]);
  });
  afterAll(() => {
    vi.unstubAllEnvs();
    rmSync(tiny, { recursive: true });
  });

  test("the adapter's own tests pass", () => {
    const env = { TINY_MODELS: tiny, PYTHONPATH: join(root, "adapters", "python") };
    expect(runPython(["-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", import.meta.dirname], env)).toMatch(
      /\d+ passed/,
    );
  });

  test("a pretrained encoder learns to classify, and every command takes its folder", async () => {
    const methods = (holdout, fields) =>
      fields.flatMap((field) => [
        { holdout, code: `int f(int ${field}) { int sum = ${field} + 1; return sum; }`, label: "reads" },
        { holdout, code: `void f(int ${field}) { int sum = 2; this.${field} = sum; }`, label: "writes" },
      ]);
    const data = table([
      ...methods("train", "size depth width speed count total first last".split(" ")),
      ...methods("val", ["left", "right"]),
      ...methods("test", ["colour", "weight", "age"]),
    ]);
    const out = join(folder(), "model");
    const config = { task: "classification", epochs: 2, batchSize: 4, learningRate: 0.0003 };
    const result = await train(data, out, { model: "huggingface:sentence-transformers/all-MiniLM-L6-v2", ...config });
    expect(result.history.at(-1).trainLoss).toBeLessThan(result.history[0].trainLoss);
    expect(readFileSync(join(out, "log.jsonl"), "utf8").trim().split("\n")).toHaveLength(2);
    expect(readFileSync(join(out, "curves.svg"), "utf8")).toContain("macro-f1");

    const model = await opened(out);
    const scores = await evaluate(model, data);
    expect(scores).toMatchObject({ metrics: { accuracy: 100 }, baseline: { metrics: { accuracy: 50 } } });
    expect(scores).toMatchObject({ verdict: { beatsBaseline: true }, trainedOn: { samples: 0 } });
    expect((await evaluate(model, data, { holdout: "val" })).metrics).toEqual(result.best.metrics);
    expect((await evaluate(model, data, { holdout: "train" })).trainedOn.samples).toBe(16);
    expect((await collect(embed(model, [data], { limit: 1 })))[0].vector).toHaveLength(384);
    const [{ tokens }] = (await reduce(model, [data], { limit: 1 })).reductions;
    expect(tokens.after).toBeLessThan(tokens.before);
    const [attacked] = (await attack(model, data, { limit: 1, budget: 8 })).samples;
    expect(attacked.queries).toBeGreaterThan(0);
  });

  test("an encoder-decoder never sees a name, reads source as it read its dataset, and resumes exactly", async () => {
    const recursive =
      "class R {\n  /** Calls countDown. */\n  int countDown(int n) {\r\n    return countDown(n - 1);\n  }\n}";
    const files = { ...classesIn("train/a"), ...classesIn("val/b"), "train/a/R.java": recursive };
    const { inputDir, dataset, scratch, out } = await workspace(files, { storage: "parquet" });
    const [sent, config] = [requests(), from("encoder-decoder", { epochs: 3, batchParts: 2, seed: 7 })];
    const { history } = await train(dataset, out, config);
    const samples = sent().flatMap((request) => request.samples ?? []);
    const inputs = new Set(samples.map(({ input }) => input));
    expect(samples).toContainEqual(
      expect.objectContaining({
        input: expect.stringMatching(/^int METHOD_NAME[^]*METHOD_NAME/),
        target: "count down",
      }),
    );
    expect([...inputs].join()).not.toMatch(/countDown|getSize|setDepth/);

    const [model, warnings] = [await opened(out), []];
    const options = { holdout: "train", onWarning: (text) => warnings.push(text) };
    const answers = await collect(predict(model, [inputDir], options));
    expect(new Set(sent().flatMap((request) => request.inputs ?? []))).toEqual(inputs);
    for (const data of [dataset, (await workspace(files, { storage: "tokens" })).dataset]) {
      await collect(predict(model, [data], options));
      expect(new Set(sent().flatMap((request) => request.inputs ?? []))).toEqual(inputs);
    }
    expect(warnings.join()).not.toContain("is not mined as");
    expect(answers.map(({ prediction }) => prediction).join()).not.toContain(" ");

    const [other, stopper] = [join(scratch, "other"), new AbortController()];
    const onProgress = ({ phase, epoch, done }) =>
      phase === "train" && epoch === 2 && done > 0 && stopper.abort("stop");
    await expect(train(dataset, other, config, { signal: stopper.signal, onProgress })).rejects.toBe("stop");
    await expect(train(dataset, other, { maxInputTokens: 20 }, { resume: true })).rejects.toThrow("maxInputTokens was");
    const resumed = await train(dataset, other, {}, { resume: true });
    expect(resumed.resumedAfter).toBe(4);
    expect(resumed.history.map(({ trainLoss, valLoss }) => [trainLoss, valLoss])).toEqual(
      history.map(({ trainLoss, valLoss }) => [trainLoss, valLoss]),
    );
    expect(readdirSync(other)).toEqual(readdirSync(out));
  });

  test("a decoder learns texts, with their case and spacing, and tells of those that it cuts", async () => {
    const rows = [
      { input: "get size", target: "this.A  = 1;" },
      { input: "set name", target: "return B" },
    ];
    const data = table([...Array(15).fill(rows).flat(), { input: "x ".repeat(99), target: "x" }]);
    const [out, warnings] = [folder(), []];
    const options = { validation: table(rows), onWarning: (text) => warnings.push(text) };
    await train(data, out, from("decoder", { epochs: 8, batchSize: 3 }), options);
    expect(warnings).toEqual(["The input is cut short (maxInputTokens) in 1 of 31 training samples."]);
    const model = await opened(out);
    const answers = await model.predict(["get size", "set name\r\n", "\ud800"], { top: 2 });
    expect(answers.slice(0, 2).map(({ prediction }) => prediction)).toEqual(rows.map(({ target }) => target));
    expect(answers[0].candidates).toHaveLength(2);
  });

  test("a classifier of pairs reads both texts, and an experiment changes only the first", async () => {
    const method = (word) => `int f(int a) { int b = a; return ${word}; }`;
    const rows = ["size", "name", "count"].flatMap((word) => [
      { func1: method(word), func2: "safe", label: "1.0" },
      { func1: method(word), func2: "unsafe", label: "0" },
    ]);
    const [data, out] = [table(rows), folder()];
    const config = from("encoder", { task: "classification", epochs: 5, batchSize: 6 });
    await train(table(Array(8).fill(rows).flat()), out, config, { validation: data });
    const [model, sent] = [await opened(out), requests()];
    expect(model.classes).toEqual(["1", "0"]);
    expect(await evaluate(model, data)).toMatchObject({ metrics: { accuracy: 100 }, trainedOn: { samples: 6 } });
    const swapped = table(rows.map(({ func1, func2, label }) => ({ a: func2, b: func1, label })));
    await expect(evaluate(model, swapped)).rejects.toThrow("--column second=NAME");
    expect((await evaluate(model, swapped, { columns: { input: "a", second: "b" } })).trainedOn.samples).toBe(6);
    await expect(model.predict(["alone"])).rejects.toThrow("reads pairs of texts");

    sent();
    await reduce(model, [data], { limit: 1 });
    await attack(model, data, { limit: 1, budget: 5 });
    const pairs = sent().flatMap(({ inputs }) => inputs);
    expect(new Set(pairs.map(([, second]) => second))).toEqual(new Set(["safe"]));
    expect(new Set(pairs.map(([first]) => first)).size).toBeGreaterThan(5);
  });

  test("a model with code of its own needs the flag each time, and learns to search", async () => {
    const documented = (field) => `class A { /** The ${field} it has. */ int f() { return ${field.toLowerCase()}; } }`;
    const files = ["train", "val", "test"].flatMap((holdout) =>
      FIELDS.map((field) => [`${holdout}/p/${field}.java`, documented(field)]),
    );
    const { dataset, out } = await workspace(Object.fromEntries(files), { storage: "tokens", label: "docstring" });
    const config = from("own-code", { task: "search", epochs: 15 });
    const { best } = await train(dataset, out, config, { trustRemoteCode: true });
    await expect(loadModel(out)).rejects.toThrow("--trust-remote-code");
    const model = await opened(out, { trustRemoteCode: true });
    expect(best.metrics).toEqual({ mrr: 100, "map-at-r": 100 });
    expect(await evaluate(model, dataset)).toMatchObject({ metrics: best.metrics, trainedOn: { samples: 4 } });
    const answers = await collect(predict(model, [dataset]));
    expect(answers.map(({ prediction }) => prediction)).toEqual(answers.map(({ label }) => label));

    const queries = join(folder({ "queries.txt": "The size it has.\nthe  Size it has\n" }), "queries.txt");
    const [one, other] = await collect(embed(model, [queries], { queries: true }));
    expect(dot(one.vector, other.vector)).toBeCloseTo(1, 6);
  });

  test("clone-search matches each sample with another of its class, and a run that diverges stops", async () => {
    const rows = ["size", "name", "count"].flatMap((label) =>
      [1, 2, 3].map((at) => ({ code: `${label} ${at}`, label })),
    );
    const [data, out, sent] = [table(rows), folder(), requests()];
    const config = from("encoder", {
      task: "clone-search",
      bfloat16: true,
      epochs: 20,
      learningRate: 1e30,
      weightDecay: 1,
    });
    await expect(train(data, out, config, { validation: data })).rejects.toThrow("The loss is not finite");
    const { samples } = sent().find((request) => request.samples);
    for (const { input, target } of samples)
      expect([target.split(" ")[0], target === input]).toEqual([input.split(" ")[0], false]);
  });

  test("the stored model of format 5 answers as it did, and a damaged file is named", async () => {
    const stored = join(root, "test", "fixtures", "model-format-5");
    const { code, answers } = JSON.parse(readFileSync(join(stored, "expected.json"), "utf8"));
    const model = await opened(join(stored, "huggingface"));
    const close = (value) => expect.closeTo(value, 4);
    expect((await model.predict([code], { top: 2 }))[0].candidates).toEqual(
      answers.huggingface.candidates.map(({ prediction, score }) => ({ prediction, score: close(score) })),
    );
    expect([...(await model.embed([code]))[0]]).toEqual(answers.huggingface.vector.map(close));

    const copy = folder();
    cpSync(join(stored, "huggingface"), copy, { recursive: true });
    truncateSync(join(copy, "model.safetensors"), 5000);
    await expect(loadModel(copy)).rejects.toThrow("model.safetensors is cut short");
    rmSync(join(copy, "tokenizer.json"));
    await expect(loadModel(copy)).rejects.toThrow("tokenizer.json is missing");
  });

  test("setup installs only what the Python lacks, and the adapter finds it", async () => {
    const cache = folder();
    vi.stubEnv("TREEMILL_CACHE", cache);
    onTestFinished(() => vi.stubEnv("TREEMILL_CACHE", undefined));
    const packages = await setup("huggingface");
    expect(packages.startsWith(cache)).toBe(true);
    expect(existsSync(join(packages, "torch"))).toBe(false);
    const { env } = await adapterCommand([]);
    expect(runPython(["-c", "import sentencepiece; print(sentencepiece.__file__)"], env)).toContain(packages);
  });
});
