import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openDataset, train } from "../../src/index.js";
import { chooseModel } from "../../src/models/default-model.js";
import { modelKinds, preferredModels } from "../../src/models/registry.js";
import { quick, sources, workspace } from "../models/corpus.js";
import { folder, treemill } from "../support.js";

const firstFor = (storage) => preferredModels.find(({ storages }) => storages.includes(storage)).name;

function mineWith(...flags) {
  const cwd = folder();
  const { status, stderr } = treemill(["mine", folder(sources), "-o", "data", "--threads", "1", ...flags], { cwd });
  return { cwd, status, stderr };
}

test("every storage that a model reads has a default model, or a message that names the model", async () => {
  const storagesOf = (models) => new Set(models.flatMap(({ storages }) => storages));
  expect(new Set([...storagesOf(preferredModels), "parquet"])).toEqual(storagesOf(modelKinds));
  // Only fine-tuning reads it, which needs the name of a pretrained model.
  const { dataset } = await workspace(sources, { storage: "parquet" });
  expect(() => chooseModel(dataset, false)).toThrow(/Pass --model huggingface:NAME, or mine .* --storage 'json AST'/);
});

test.each([
  [["code2vec", "code2seq"], "code2seq"],
  [["code2vec", "dot AST"], "code2vec"],
  [["csv AST"], firstFor("csv AST")],
  [["tokens"], firstFor("tokens")],
])("the default model for %j is %s", async (storage, name) => {
  const { dataset } = await workspace(sources, { storage });
  expect(chooseModel(dataset, false)).toBe(name);
});

test("mine --storage and train without --model take that storage's and that model's options", () => {
  const { cwd } = mineWith("--storage", "code2vec", "--set", "storage.length=5");
  expect(openDataset(join(cwd, "data")).manifest.storages[0].config).toMatchObject({ name: "code2vec", length: 5 });
  const run = (flags) => treemill(`train data -o model --backend wasm --epochs 1 ${flags}`.split(" "), { cwd });
  const refused = run("--set decoderSize=8");
  expect(refused.stderr).toMatch(
    /Taking code2vec, the default model for the storage "code2vec"[^]*decoderSize: code2vec does not take it/,
  );
  expect([refused.status, existsSync(join(cwd, "model"))]).toEqual([2, false]);
  const { config } = JSON.parse(run("--size small --set embeddingSize=6 --json").stdout);
  expect(config).toMatchObject({ name: "code2vec", size: "small", embeddingSize: 6 });
});

test("a file of pairs gets the model of tokens", () => {
  const cwd = folder({ "pairs.csv": "input,target\nsort it,sort()\nopen it,open()\n" });
  const command = "train pairs.csv -o model --backend wasm --size small --epochs 1 --json";
  const { stdout, stderr } = treemill(command.split(" "), { cwd });
  expect(stderr).toContain(`Taking ${firstFor("tokens")}, the default model for pairs of texts`);
  expect(JSON.parse(stdout).config.name).toBe(firstFor("tokens"));
});

test("a resumed run keeps its own model", async () => {
  const { dataset, out } = await workspace();
  await train(dataset, out, quick("code2vec", { epochs: 1 }));
  const { config, newEpochs } = await train(dataset, out, { epochs: 2 }, { resume: true });
  expect([config.name, newEpochs]).toEqual(["code2vec", 1]);
});

test("data that no model reads, and a storage that does not exist, are refused", () => {
  const { cwd } = mineWith("--storage", "dot AST");
  expect(treemill(["train", "data", "-o", "model"], { cwd }).stderr).toMatch(/No model reads "dot AST".* --storage '/);
  expect(mineWith("--storage", "token")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/--storage.*"tokens"/),
  });
});
