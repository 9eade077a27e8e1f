import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, root, treemill } from "../support.js";

const files = {
  "pairs.csv": "input,target\nsort it,sort()\nopen it,open()\n",
  "lines.txt": "sort it\nopen it\n",
  "shared.yaml": "backend: wasm\nbatchSize: 4\nvectors: tfidf\n",
};
const dataset = join(root, "test", "fixtures", "format-2");

test.each([
  ["pairs.csv --model retrieval --backend wasm", "--backend: retrieval has no use for it"],
  ["pairs.csv --model retrieval --set batch_size=4", "retrieval has no use for it"],
  ["pairs.csv --model retrieval --set vectors=tfidf --epochs 3", "--epochs: retrieval by tfidf has no use for it"],
  ["pairs.csv --model retrieval --set vectors=tfidf --seed 3", "--seed: retrieval by tfidf has no use for it"],
  ["pairs.csv --model retrieval --set vectors=tfidf --set lr=0.1", "retrieval by tfidf has no use for it"],
  ["pairs.csv --model retrieval --task classification", "retrieval does not go with classification"],
  ["pairs.csv --model retrieval --set language=java", "a file of pairs has no use for it"],
  ["pairs.csv --model retrieval --validation-references pairs.csv", "has the answers to --validation"],
  ["pairs.csv --model seq2seq --set classWeights=none", "generation has no use for it"],
  ["pairs.csv --model seq2seq --task classification --set beam=2", "classification has no use for it"],
  [
    "lines.txt --references lines.txt --model retrieval --column input=a",
    "--column input: those texts come one per line",
  ],
  ["DATASET --model code2seq --reverse", "--reverse: reverse: code2seq does not take it"],
  ["DATASET --model code2seq --references pairs.csv", "go with a file of pairs"],
  ["DATASET --model code2seq --validation pairs.csv", "go with a file of pairs"],
  ["DATASET --model code2seq --validation-references pairs.csv", "go with a file of pairs"],
  ["DATASET --model code2seq --column input=code", "go with a file of pairs"],
])("train %s is refused", (command, message) => {
  const cwd = folder(files);
  const args = command.split(" ").map((word) => (word === "DATASET" ? dataset : word));
  const { status, stderr } = treemill(["train", ...args, "-o", "model"], { cwd });
  expect(stderr).toContain(message);
  expect([status, existsSync(join(cwd, "model"))]).toEqual([2, false]);
});

test("a config file may have keys that this model does not use", () => {
  const { status, stderr } = treemill("train pairs.csv --model retrieval --config shared.yaml -o model".split(" "), {
    cwd: folder(files),
  });
  expect(status, stderr).toBe(0);
});
