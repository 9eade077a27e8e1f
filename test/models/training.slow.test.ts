import { rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { evaluate, loadModel, train } from "../../src/index.js";
import { code2seq } from "../../src/models/code2seq/code2seq.js";
import { readNetworkSpec } from "../../src/models/network-spec.js";
import { kindOf } from "../../src/models/registry.js";
import { readCard } from "../../src/models/saved/read-card.js";
import { tasksOf } from "../../src/models/threads/tasks.js";
import { openMinedData } from "../../src/models/training/mined-data.js";
import { folder } from "../support.js";
import { cpuBackend } from "./backend-support.js";
import { classesIn, classOf, FIELDS, quick, sources, workspace } from "./corpus.js";
import { modelNames, relativeError } from "./support.js";
import { evaluated, logOf, read, readJson } from "./trained.js";

test.each(modelNames)("%s memorises a small set", async (name) => {
  const { dataset, out } = await workspace();
  const config = {
    epochs: 60,
    learningRate: 0.01,
    patience: null,
    dropout: 0,
    ...(!["code2vec", "transformer"].includes(name) && { decoderDropout: 0 }),
  };
  const { best, backend } = await train(dataset, out, quick(name, config));
  expect(backend.name).toBe(cpuBackend);
  expect(best.metrics).toEqual({ precision: 100, recall: 100, f1: 100, chrf: 100, accuracy: 100 });

  const { metrics, baseline, unseen, predictions } = await evaluated(out, dataset);
  // The four methods of the class that training had, unless the model copies the other's field.
  const copies = name === "transformer";
  expect(metrics.accuracy).toBe(copies ? 100 : 50);
  expect(baseline).toMatchObject({ labels: { accuracy: "get|depth" }, metrics: { accuracy: 0 } });
  expect(predictions.at(-1)).toMatchObject({
    id: "test/c/Size.java:5:8",
    reference: "count|size|up",
    prediction: "count|size|up",
  });
  expect(unseen).toMatchObject({ labels: 8, unseenLabels: copies ? 0 : 4, unseenWords: 4 });
});

describe("classification", () => {
  const byKind = (holdout, counts) =>
    Object.entries(counts).flatMap(([kind, count]) =>
      Array.from({ length: count }, (_, at) => [`${holdout}/${kind}/F${at}.java`, classOf(FIELDS[at % 4], [kind])]),
    );
  const files = Object.fromEntries([
    ...byKind("train", { get: 12, set: 4, countUp: 2 }),
    ...byKind("val", { get: 2, set: 2, countUp: 2 }),
    ...byKind("test", { get: 4, set: 2, countUp: 1, isEmpty: 1 }),
  ]);

  test.each(modelNames)("%s tells folders apart, with probabilities and figures by class", async (name) => {
    const { dataset, out } = await workspace(files, { label: "folder name" });
    const { best } = await train(dataset, out, quick(name, { task: "classification", epochs: 12 }));
    expect(best.metrics).toEqual({ accuracy: 100, "macro-f1": 100, mcc: 100, auc: 100, "pr-auc": 100 });
    expect(readJson(out, "model.json").classWeights).toEqual({ get: 0.5, set: 1.5, countUp: 3 });

    const { metrics, baseline, perClass, predictions, unseen } = await evaluated(out, dataset);
    expect(metrics.accuracy).toBe(87.5);
    expect(baseline).toMatchObject({ label: "get", metrics: { accuracy: 50, auc: 50 } });
    expect(perClass.map(({ label, support, recall }) => [label, support, recall])).toEqual([
      ["get", 4, 100],
      ["set", 2, 100],
      ["countUp", 1, 100],
      ["isEmpty", 1, 0],
    ]);
    expect(unseen.unseenLabels).toBe(1);
    for (const { probabilities, score } of predictions) {
      expect(probabilities.reduce((sum, value) => sum + value)).toBeCloseTo(1, 5);
      expect(Math.max(...probabilities)).toBe(score);
    }
  });

  test("class weights move the answer where the code does not decide it", async () => {
    const same = (holdout, label, count) =>
      Array.from({ length: count }, (_, at) => [`${holdout}/${label}/F${at}.java`, classOf("Size", ["get"])]);
    const both = (holdout) => [...same(holdout, "fine", 6), ...same(holdout, "has bug", 2)];
    const { dataset, out } = await workspace(Object.fromEntries(["train", "val", "test"].flatMap(both)), {
      label: "folder name",
    });
    const chanceOfBug = async (classWeights) => {
      const config = quick("code2vec", {
        task: "classification",
        classWeights,
        epochs: 15,
        dropout: 0,
        patience: null,
      });
      await train(dataset, out, config, { force: true });
      return (await evaluated(out, dataset)).predictions[0].probabilities[1];
    };
    expect(await chanceOfBug("none")).toBeCloseTo(0.25, 1);
    expect(await chanceOfBug({ "has bug": 9 })).toBeGreaterThan(0.5);
    await expect(chanceOfBug({ bug: 2 })).rejects.toThrow(
      'no training sample has the label "bug". Did you mean "has%20bug"?',
    );
  });
});

test("vocabularies come from the training holdout alone, within their limits", async () => {
  const { dataset, out } = await workspace({ ...sources, ...classesIn("val/b", ["Flavour"]) });
  const { unseen } = await train(dataset, out, quick("code2seq", { epochs: 1, maxLabels: 4, minWordCount: 2 }));
  const { subtokens, labels } = readJson(out, "vocabularies.json");
  expect(subtokens).toEqual(expect.arrayContaining(["size", "METHOD_NAME"]));
  expect(subtokens.filter((word) => ["flavour", "colour"].includes(word))).toEqual([]);
  expect(labels).toHaveLength(4);
  expect(unseen.unseenWords).toBe(4);
});

test("a seed decides the weights, and the log and the curves follow each epoch", async () => {
  const { dataset, scratch } = await workspace();
  const weights = [];
  for (const [at, seed] of [1, 1, 2].entries()) {
    await train(dataset, join(scratch, `${at}`), quick("code2seq", { seed }));
    weights.push(read(join(scratch, `${at}`), "weights.safetensors"));
  }
  expect(weights[0].equals(weights[1])).toBe(true);
  expect(weights[0].equals(weights[2])).toBe(false);
  expect(logOf(join(scratch, "0"))).toMatchObject([
    { epoch: 1, learningRate: 0.02, isBest: true, backend: expect.stringContaining(cpuBackend) },
    { epoch: 2, learningRate: 0.02 / 2 },
  ]);
  expect(String(read(join(scratch, "0"), "curves.svg"))).toMatch(/^<svg[^]*code2seq/);
});

test("a transformer's vectors have length 1, and find each function after an edit", async () => {
  const { dataset, out } = await workspace();
  await train(dataset, out, quick("transformer", { epochs: 20 }));
  const model = await loadModel(out, { backend: cpuBackend });
  onTestFinished(() => model.close());
  const before = FIELDS.flatMap((field) => ["get", "set", "isEmpty", "countUp"].map((kind) => classOf(field, [kind])));
  const after = before.map((code) => code.replace(/\) \{ /, ") { check(); "));
  const [olds, news] = [await model.embed(before), await model.embed(after)];
  for (const [at, vector] of olds.entries()) {
    expect(Math.hypot(...vector)).toBeCloseTo(1, 5);
    const cosines = news.map((other) => other.reduce((sum, value, column) => sum + value * vector[column], 0));
    expect(cosines.indexOf(Math.max(...cosines))).toBe(at);
  }
});

test("a transformer's vector tells apart functions that differ only after the words that it reads", async () => {
  const { dataset, out } = await workspace();
  await train(dataset, out, quick("transformer", { epochs: 1, maxInputWords: 6 }));
  const model = await loadModel(out, { backend: cpuBackend });
  onTestFinished(() => model.close());
  const [one, other] = await model.embed(
    ["size", "depth"].map((end) => `void f() { ${"size++; ".repeat(9)} ${end}++; }`),
  );
  const half = one.length / 2;
  expect(other.slice(half)).toEqual(one.slice(half));
  expect(relativeError(other.slice(0, half), one.slice(0, half))).toBeGreaterThan(0.01);
});

test("a small transformer reads long pairs whole, and says when it cuts one short", async () => {
  const row = (words) => JSON.stringify({ input: "go ".repeat(words), target: `x${words}` });
  const scratch = folder({ "train.jsonl": [3, 200, 401].map(row).join("\n"), "val.jsonl": row(5) });
  const [data, validation, out] = ["train.jsonl", "val.jsonl", "model"].map((name) => join(scratch, name));
  const warnings = [];
  const onWarning = (message) => /maxInputWords/.test(message) && warnings.push(message);
  await train(data, out, quick("transformer", { size: "small", epochs: 1 }), { validation, onWarning });
  expect(warnings.splice(0)).toEqual([expect.stringMatching(/\(400\).* cut short: 1\.$/)]);
  const model = await loadModel(out, { backend: cpuBackend, onWarning });
  onTestFinished(() => model.close());
  await model.predict(["go ".repeat(400)]);
  expect(warnings).toEqual([]);
  await model.predict(["go ".repeat(401), "go ".repeat(500)]);
  expect(warnings).toEqual([expect.stringContaining("reads only their start")]);
});

test("a decoder repeats a word only if the training labels do, or the config says so", async () => {
  const repeatsIn = async (files, options) => {
    const { dataset, out } = await workspace(files);
    await train(dataset, out, quick("treelstm", { epochs: 1, ...options }));
    const model = await loadModel(out, { backend: cpuBackend });
    const [{ candidates }] = await model.predict([classOf("Size")], { top: 300 }).finally(() => model.close());
    return candidates.some(({ prediction }) => new Set(prediction.split("|")).size < prediction.split("|").length);
  };
  expect(await repeatsIn(sources)).toBe(false);
  expect(await repeatsIn(sources, { repeatWords: true })).toBe(true);
  expect(await repeatsIn({ ...sources, ...classesIn("train/a", ["SizeBySize"]) })).toBe(true);
});

test("the transformer learns code from labels on the tokens, and not on the trees beside them", async () => {
  const { dataset, out } = await workspace();
  await train(dataset, out, quick("transformer", { reverse: true, epochs: 1 }));
  expect(readJson(out, "model.json").mining.storage.name).toBe("tokens");
  expect(readJson(out, "vocabularies.json").labels).toContain("%20METHOD");
});

test("each epoch draws other contexts for training, and the same for validation", async () => {
  const { dataset, out } = await workspace();
  await train(dataset, out, quick("code2seq", { epochs: 1, maxContexts: 3 }));
  const card = await readCard(out);
  const data = await openMinedData(dataset, card.config);
  const training = { files: { train: data.train.file, val: data.val.file } };
  const { pack } = tasksOf(await readNetworkSpec(code2seq, out, card), { training });
  const drawn = async (set, epoch) => (await pack({ set, lines: data[set].lines, epoch })).places;
  expect(await drawn("train", 1)).toEqual(await drawn("train", 1));
  expect(await drawn("train", 1)).not.toEqual(await drawn("train", 2));
  expect(await drawn("val", 1)).toEqual(await drawn("val", 2));
});

test("training stops early, and keeps the best epoch's weights", async () => {
  const misnamed = classOf("Size").replace(/\b(get|set|is|count)Size\w*/g, (name) => `zz${name.length}`);
  const { dataset, out } = await workspace({
    ...classesIn("train/a"),
    "val/b/A.java": misnamed,
    ...classesIn("test/c"),
  });
  const { history, best, stoppedEarly } = await train(dataset, out, quick("treelstm", { epochs: 30, patience: 2 }));
  expect(stoppedEarly).toBe(true);
  expect(history).toHaveLength(best.epoch + 2);
  const card = await readCard(out);
  const { notes } = await kindOf(card.config).open(out, card, { backend: cpuBackend });
  expect(notes).toMatchObject({ epoch: best.epoch, metrics: best.metrics });
  const model = await loadModel(out, { backend: cpuBackend });
  expect((await evaluate(model, dataset, { holdout: "validation" })).metrics).toEqual(best.metrics);
  await model.close();
});

describe("resuming", () => {
  test.each(modelNames)("%s, stopped in a step and in validation, ends as if never stopped", async (name) => {
    const { dataset, scratch, out } = await workspace();
    const config = quick(name, { epochs: 3, batchSize: 5 });
    const whole = join(scratch, "whole");
    await train(dataset, whole, config);
    for (const [stopPhase, stopEpoch, stopAt] of [
      ["train", 1, 10],
      ["validate", 2, 0],
    ]) {
      const stopper = new AbortController();
      const onProgress = ({ phase, epoch, done }) =>
        phase === stopPhase && epoch === stopEpoch && done === stopAt && stopper.abort("stop");
      await expect(train(dataset, out, config, { resume: true, signal: stopper.signal, onProgress })).rejects.toBe(
        "stop",
      );
    }
    expect((await train(dataset, out, {}, { resume: true })).resumedAfter).toBe(8);
    expect(read(out, "weights.safetensors").equals(read(whole, "weights.safetensors"))).toBe(true);
    const losses = (model) => logOf(model).map(({ trainLoss, valLoss }) => [trainLoss, valLoss]);
    expect(losses(out)).toEqual(losses(whole));
  });

  test("takes more epochs, and refuses another config, other data and a lost checkpoint", async () => {
    const { dataset, out } = await workspace();
    await train(dataset, out, quick("code2vec", { epochs: 1 }));
    await expect(train(dataset, out, quick("code2vec"))).rejects.toThrow(/holds a model already. Pass --resume/);
    const resume = (config, data = dataset) => train(data, out, config, { resume: true });
    expect((await resume({ epochs: 2 })).history).toHaveLength(2);
    expect((await resume({})).newEpochs).toBe(0);
    await expect(resume({ seed: 4, batchSize: 2 })).rejects.toThrow(/batchSize was 8 and is 2\n +seed was 0 and is 4/);
    await expect(resume({ model: "code2seq" })).rejects.toThrow(/model was "code2vec" and is "code2seq"/);
    const other = await workspace({ ...sources, ...classesIn("train/a", ["Height"]) });
    await expect(resume({}, other.dataset)).rejects.toThrow(/holds other samples/);
    truncateSync(join(out, "checkpoint.safetensors"), 3000);
    await expect(resume({})).rejects.toThrow(/checkpoint.safetensors is cut short.*--force/);
    expect(logOf(out)).toHaveLength(2);
    // As a model is shared.
    for (const file of ["checkpoint.safetensors", "log.jsonl"]) rmSync(join(out, file));
    const weights = read(out, "weights.safetensors");
    await expect(resume({})).rejects.toThrow(/has no checkpoint.safetensors/);
    expect(read(out, "weights.safetensors").equals(weights)).toBe(true);
  });

  test("a loss that is not finite stops the run, keeps the last good weights, and a lower rate goes on", async () => {
    const { dataset, out } = await workspace();
    await train(dataset, out, quick("code2seq", { epochs: 1 }));
    const good = read(out, "weights.safetensors");
    const resume = (learningRate) => train(dataset, out, { epochs: 2, learningRate }, { resume: true });
    await expect(resume(1e38)).rejects.toThrow(/loss is not finite in step 2 of epoch 2.*those of epoch 1/);
    await expect(resume(1e4)).rejects.toThrow(/loss is not finite/);
    expect(read(out, "weights.safetensors").equals(good)).toBe(true);
    expect((await resume(0.01)).history).toHaveLength(2);
  });

  test("a loss that is not finite in the first epoch leaves a model that opens, with a warning", async () => {
    const { dataset, out } = await workspace();
    await expect(train(dataset, out, quick("treelstm", { learningRate: 1e38, batchSize: 16 }))).rejects.toThrow(
      /not finite after epoch 1/,
    );
    const warnings = [];
    const model = await loadModel(out, { backend: cpuBackend, onWarning: (message) => warnings.push(message) });
    expect((await model.predict([classOf("Size")]))[0].score).toBeGreaterThan(0);
    expect(warnings).toEqual([expect.stringContaining("has not finished its first epoch")]);
    await model.close();
  });
});
