import { existsSync, mkdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { train, UsageError } from "../../src/index.js";
import { resolveTrainingConfig } from "../../src/models/resolve-config.js";
import { folder } from "../support.js";
import { classesIn, quick, sources, workspace } from "./corpus.js";

const readJson = (path, file) => JSON.parse(readFileSync(join(path, file)));

describe("bad input", () => {
  test.each([
    [
      "treelstm",
      "code2seq",
      `treelstm reads the storage "json AST" or "csv AST", but .* has "code2seq".*--storage 'json AST'`,
    ],
    ["code2seq", "dot AST", `code2seq reads the storage "code2seq", but .* has "dot AST"`],
  ])("%s on the storage %s", async (name, storage, message) => {
    const { dataset, out } = await workspace(sources, { storage });
    await expect(train(dataset, out, quick(name))).rejects.toThrow(new RegExp(message));
    expect(existsSync(out)).toBe(false);
  });

  test("a missing or empty holdout is named, and a share of whole files can stand in", async () => {
    const unsplit = await workspace(classesIn("a"));
    await expect(train(unsplit.dataset, unsplit.out, quick("code2vec"))).rejects.toThrow(
      /no samples in a "train" holdout, only in "data".*--validation-share/,
    );
    const { samples } = await train(unsplit.dataset, unsplit.out, quick("code2vec", { validationShare: 0.1 }));
    expect(samples).toEqual({ train: 9, val: 4 });

    const empty = { "val/b/A.java": "class A {}", ...classesIn("test/c") };
    const noVal = await workspace({ ...classesIn("train/a"), ...empty });
    await expect(train(noVal.dataset, noVal.out, quick("code2vec"))).rejects.toThrow(/no samples in a "val" holdout/);
    const noTrain = await workspace({ "train/a/A.java": "class A {}", ...empty });
    await expect(train(noTrain.dataset, noTrain.out, quick("code2vec", { validationShare: 0.5 }))).rejects.toThrow(
      /no samples in a "train"/,
    );
    const oneFile = await workspace(classesIn("a", ["Size"]));
    await expect(train(oneFile.dataset, oneFile.out, quick("code2vec", { validationShare: 0.5 }))).rejects.toThrow(
      /one source file/,
    );
  });

  test("a dataset that is changed, cut short, newer or unfinished", async () => {
    const { dataset, out } = await workspace();
    const attempt = () => train(dataset, out, quick("treelstm"));
    const file = join(dataset, "json AST/java/val/asts.jsonl");
    writeFileSync(file, readFileSync(file, "utf8").replace("size", "sise"));
    await expect(attempt()).rejects.toThrow(
      /is damaged: json AST.java.val.asts.jsonl has changed. Copy or mine it again/,
    );
    truncateSync(file, statSync(file).size - 10);
    await expect(attempt()).rejects.toThrow(/is damaged: .*asts.jsonl has [\d,]+ bytes/);
    writeFileSync(
      join(dataset, "manifest.json"),
      JSON.stringify({ ...readJson(dataset, "manifest.json"), formatVersion: 99 }),
    );
    await expect(attempt()).rejects.toThrow(/format version 99.*Upgrade treemill/);
    rmSync(join(dataset, "manifest.json"));
    mkdirSync(join(dataset, "treemill-unfinished"));
    await expect(attempt()).rejects.toThrow(/did not finish/);
  });

  test.each([
    [
      { model: 5 },
      "Name the model with --model: transformer, code2seq, treelstm, code2vec, seq2seq, attendgru, ggnn, retrieval, huggingface.",
    ],
    [{ model: "code2sec" }, 'Did you mean "code2seq"?'],
    [{ model: "code2vec", decodrSize: 3 }, "decodrSize: unknown key"],
    [
      { model: "code2vec", copy: true },
      "copy: code2vec does not take it. It is for transformer, code2seq, treelstm, seq2seq, attendgru, ggnn.",
    ],
    [{ model: { name: "treelstm", lr: -1 } }, "lr: expected a number above 0"],
    [{ model: "treelstm", classWeights: { a: 2 } }, "Set task to classification"],
    [{ model: "treelstm", epochs: 0 }, "epochs: expected a whole number, 1 or more, not 0"],
    [{ model: "treelstm", hiddenSize: 1e9 }, "from 1 to 8192"],
    [{ model: "treelstm", dropout: 1 }, "from 0 to below 1"],
    [{ model: "treelstm", backend: "cuda" }, '"cuda" is not a choice'],
  ])("the config %j", async (config, message) => {
    const error = await train("nowhere", join(folder(), "model"), config).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toContain(message);
  });

  test("a config as people type it means the same", () => {
    const clean = {
      model: "treelstm",
      size: "small",
      task: "classification",
      classWeights: "none",
      learningRate: 0.002,
    };
    const typed = { Model: "Tree-LSTM", size: "Small", task: "Classification", class_weights: "None", lr: "2e-3" };
    expect(resolveTrainingConfig(typed)).toEqual(resolveTrainingConfig(clean));
  });
});
