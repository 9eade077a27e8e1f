import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { evaluate, loadModel, train } from "../../src/index.js";
import { labelAsText, textAsLabel } from "../../src/models/words/text.js";
import { folder, treemill } from "../support.js";
import { quick, workspace } from "./corpus.js";
import { dot } from "./support.js";

const pairs = [
  ["sort the list", "items.sort()"],
  ["open a file", "open('a b', \"r\")"],
  ["join two flags", "a|b % 2"],
  ["loop forever", "while True:\n  waitOn(x)"],
];
const table = pairs.map(([question, code]) => `${JSON.stringify({ question, answer: code })}\n`).join("");
const configs = {
  seq2seq: quick("seq2seq", { epochs: 60, patience: 60, maxLabelWords: 20, dropout: 0, decoderDropout: 0 }),
  attendgru: quick("attendgru", { epochs: 60, patience: 60, maxLabelWords: 20 }),
  word2vec: { model: "retrieval", embeddingSize: 16, epochs: 3 },
  cosine: { model: "retrieval", embeddingSize: 16, epochs: 3, distance: "cosine" },
  tfidf: { model: "retrieval", vectors: "tfidf" },
};

async function trained(data, config, options) {
  const out = join(folder(), "model");
  await train(data, out, config, options);
  const model = await loadModel(out, { backend: "wasm" });
  onTestFinished(() => model.close());
  return model;
}

test("any text is the same after being cut into a label's words", () => {
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom(..." \n\t|%,aB1_"), fc.string({ unit: "grapheme", maxLength: 1 })),
  });
  fc.assert(
    fc.property(text, (own) => labelAsText(textAsLabel(own)) === own.trim()),
    { seed: 1, numRuns: 1000 },
  );
});

test.each(Object.keys(configs).flatMap((name) => [false, true].map((reverse) => [name, reverse])))(
  "%s learns a table, reversed: %s",
  async (name, reverse) => {
    const file = join(folder({ "pairs.jsonl": table }), "pairs.jsonl");
    const model = await trained(file, { ...configs[name], reverse }, { validation: file });
    const { metrics, predictions } = await evaluate(model, file);
    expect(predictions.map(({ prediction }) => prediction)).toEqual(pairs.map((pair) => pair[reverse ? 0 : 1]));
    expect(metrics.accuracy).toBe(100);
  },
);

test("retrieval on a dataset names code, and reversed finds code by its name", async () => {
  const { dataset } = await workspace();
  const naming = await trained(dataset, configs.tfidf);
  expect((await evaluate(naming, dataset, { holdout: "val" })).metrics.accuracy).toBe(100);
  expect((await naming.predict(["int f() { return this.depth; }"]))[0].prediction).toBe("get|depth");
  const finding = await trained(dataset, { ...configs.tfidf, reverse: true });
  expect((await finding.predict(["get the depth"]))[0].prediction).toBe("int METHOD_NAME() { return this.depth; }");
  const { metrics } = await evaluate(finding, dataset, { holdout: "val", metrics: ["codebleu"] });
  expect(metrics.codebleu).toBeCloseTo(100, 9);
});

test("a table's own holdouts are kept, so its test rows are never learned", async () => {
  const rows = ["sort,a,train", "open,b,train", "join,c,train", "read,d,validation", "loop,e,test"];
  const file = join(folder({ "all.csv": `input,target,holdout\n${rows.join("\n")}\n` }), "all.csv");
  const warnings = [];
  const model = await trained(file, configs.tfidf, { onWarning: (message) => warnings.push(message) });
  expect(model.card.samples).toEqual({ train: 3, val: 1 });
  expect(warnings).toEqual([expect.stringContaining("trains on the 3 in train")]);
  const [{ candidates }] = await model.predict(["loop"], { top: 5 });
  expect(candidates.map(({ prediction }) => prediction)).toEqual(["a", "b", "c"]);
  expect((await trained(file, configs.tfidf, { validation: file })).card.samples).toEqual({ train: 3, val: 1 });
  expect((await trained(file, { ...configs.tfidf, validationShare: 0.3 })).card.samples).toEqual({ train: 2, val: 1 });
});

test("word2vec brings words together that are used alike", async () => {
  const random = new Random(1);
  const spelled = (number) => String.fromCharCode(97 + (number % 26), 97 + Math.floor(number / 26));
  const sentence = (topic) => Array.from({ length: 8 }, () => spelled(topic * 30 + random.below(30))).join(" ");
  const rows = Array.from({ length: 600 }, (_, at) => `${sentence(at % 10)},topic\n`);
  const file = join(folder({ "topics.csv": `input,target\n${rows.join("")}` }), "topics.csv");
  const model = await trained(file, { ...configs.word2vec, epochs: 30 });
  const [one, alike, other] = await model.embed([0, 1, 30].map(spelled));
  const cosine = (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
  expect(cosine(one, alike)).toBeGreaterThan(cosine(one, other) + 0.3);
});

test("from two files of lines to predictions that `score` takes", () => {
  const cwd = folder({
    buggy: "if ( a = b ) f ( ) ;\r\nreturn x - 1 ;\r\n",
    fixed: "if ( a == b ) f ( ) ;\nreturn x ;\n",
  });
  const run = (command) => treemill(command.split(" "), { cwd });
  expect(run("train buggy --references fixed --model retrieval --size small -o model").status).toBe(0);
  expect(JSON.parse(run("evaluate model buggy --references fixed -o kept.jsonl --json").stdout).metrics.accuracy).toBe(
    100,
  );
  expect(run("predict model buggy -o said.jsonl").status).toBe(0);
  expect(JSON.parse(readFileSync(join(cwd, "said.jsonl"), "utf8").split("\n")[1]).prediction).toBe("return x ;");
  for (const files of ["kept.jsonl", "said.jsonl --references fixed"])
    expect(JSON.parse(run(`score --json --metric accuracy --predictions ${files}`).stdout).metrics.accuracy).toBe(100);

  expect(run("train buggy --model seq2seq -o other").stderr).toContain("Name their file with --references");
  expect(run("train buggy --references fixed --model code2seq -o other").stderr).toContain("needs a mined dataset");
  appendFileSync(join(cwd, "model", "examples.jsonl"), "[]\n");
  expect(run("predict model buggy").stderr).toContain("examples.jsonl has changed");
});
