import { join } from "node:path";
import { expect, test } from "vitest";
import { findMetric, score, scoreClasses } from "../../src/index.js";
import { folder, treemill } from "../support.js";

const saved = (name, content) => join(folder({ [name]: content }), name);
const jsonl = (rows) => saved("rows.jsonl", rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
const accuracyOf = async (predictions, references, more = {}) =>
  (await score({ metrics: ["accuracy"], predictions: [predictions], references, ...more })).metrics.accuracy;

const predictions = ["get the name of the user", "close it", "x = f ( y ) ; return x x x"];
const references = [
  ["get the user name", "fetch the name of the user account", "name"],
  ["close the open file", "shut it"],
  ["x = g ( y ) ; return x", "return x x ; x = f ( y )"],
];
const linesOf = (place) => saved("references.txt", references.map((all) => `${all[place] ?? ""}\n`).join(""));

test.each(
  Object.entries({
    "lists in code": () => ({ references }),
    "a table's lists, by id": () => ({
      predictions: [jsonl(predictions.map((prediction, id) => ({ id, prediction })).reverse())],
      references: jsonl(references.map((all, id) => ({ id, reference: [...all, null] }))),
    }),
    "lists of lists of tokens": () => ({
      references: jsonl(references.map((all) => ({ reference: all.map((text) => text.split(" ")) }))),
    }),
    "a JSON list of lists": () => ({ references: saved("r.json", JSON.stringify(references)) }),
    "a file for each": () => ({ references: linesOf(0), moreReferences: [linesOf(1), linesOf(2)] }),
  }),
)("several references as %s give what sacreBLEU 2.6.0 does", async (_, options) => {
  const result = await score({ metrics: ["bleu", "chrf"], predictions: [predictions], ...options() });
  expect(result.metrics).toEqual({
    bleu: expect.closeTo(84.5120035878932, 9),
    chrf: expect.closeTo(54.6047987636086, 9),
  });
  expect(result.references.most).toBe(3);
});

test("other metrics take the best reference, and the other BLEUs the shortest length", () => {
  const scoreOf = (name, prediction, all) => findMetric(name).score([prediction], [all]);
  expect(scoreOf("accuracy", "b", ["a", "b"])).toBe(100);
  // The first would give more precision, and the last more recall.
  const names = ["a b c x y z w v u", "a b", "a"];
  expect(["precision", "recall", "f1"].map((name) => scoreOf(name, "a b c", names))).toEqual([200 / 3, 100, 80]);
  for (const name of ["bleu-conala", "bleu-codexglue", "bleu-summary"])
    expect(scoreOf(name, "a b c d", ["a b c d e", "x"])).toBeCloseTo(100, 9);
  expect(scoreOf("bleu", "a b c d", ["a b c d e", "x"])).toBeCloseTo(100 * Math.exp(-1 / 4), 9);
});

test("a list of tokens is one text, and a list that could be either needs `lists`", async () => {
  const table = (reference) => jsonl([{ id: 1, reference }]);
  expect(await accuracyOf(["get name"], table(["get", "name"]))).toBe(100);
  expect(await accuracyOf(['f ( "a b" )'], table(["f", "(", '"a b"', ")"]))).toBe(100);
  for (const [list, asTokens] of [
    [["size", "count"], "size count"],
    [["size", "count", "item count"], "size count item count"],
  ]) {
    await expect(accuracyOf(["count"], table(list))).rejects.toThrow("--lists tokens or --lists references");
    expect(await accuracyOf(["count"], table(list), { lists: "references" })).toBe(100);
    expect(await accuracyOf([asTokens], table(list), { lists: "tokens" })).toBe(100);
  }
  expect(await accuracyOf(["count"], jsonl([{ id: 1, references: ["size", "count"] }]))).toBe(100);
  const candidates = jsonl([{ id: 1, prediction: ["get it", "fetch it"] }]);
  await expect(accuracyOf(candidates, ["get it"])).rejects.toThrow("a sample takes one prediction");
});

test("classes match in any spelling, and generated text does not", async () => {
  const options = { metrics: ["accuracy", "binary-f1"], predictions: [["0.0", "True", "1.000e+00"]] };
  expect((await score({ ...options, references: ["0", "1", "TRUE"] })).metrics).toEqual({
    accuracy: 100,
    "binary-f1": 100,
  });
  expect(await accuracyOf(["7", "9007199254740992"], ["007", "9007199254740993"])).toBe(0);
  expect(await accuracyOf(["1.0", "f()"], ["1", "f()"])).toBe(50);
  expect(await accuracyOf(["1.0", "f()"], ["1", "f()"], { task: "classification" })).toBe(100);
  expect(await accuracyOf(["1.0"], ["1"], { task: "generation" })).toBe(0);
});

test("a model that learned two spellings of a class has their probabilities added", () => {
  const { accuracy, auc, perClass } = scoreClasses({
    classes: ["0.0", "1.0", "1"],
    references: ["0", "1"],
    predictions: ["0.0", "1.0"],
    probabilities: [Float32Array.of(0.6, 0.4, 0), Float32Array.of(0.3, 0.36, 0.34)],
    majorityClass: "0.0",
  });
  expect([accuracy, auc, perClass.map(({ label }) => label)]).toEqual([100, 100, ["0.0", "1.0"]]);
});

test("a column `label` is the reference, beside a model's `output`", async () => {
  expect(await accuracyOf(jsonl([{ label: "a", output: "a" }]), undefined)).toBe(100);
});

test.each([
  ["p.txt", "sûr\n"],
  ["p.tsv", "1\tsûr\n"],
  ["p.csv", "id,prediction\n1,sûr\n"],
  ["p.json", '["sûr"]'],
  ["p.jsonl", '{"prediction": "sûr"}\n'],
])("%s in Latin-1 is refused, until its encoding is stated", async (name, text) => {
  const [file, expected] = [saved(name, Buffer.from(text, "latin1")), saved("r.txt", "sûr\n")];
  await expect(accuracyOf(file, expected)).rejects.toThrow("--encoding");
  expect(await accuracyOf(file, expected, { encoding: { [file]: "latin1" } })).toBe(100);
  await expect(accuracyOf(file, expected, { encoding: "latin0x" })).rejects.toThrow('There is no encoding "latin0x"');
});

test("the command takes several files of references, and an encoding for one file", () => {
  const cwd = folder({ p: Buffer.from("é\nb\n", "latin1"), r1: "é\nx\n", r2: "y\nb\n" });
  const args = "score --metric accuracy --predictions p --references r1 r2 --encoding p=latin1".split(" ");
  expect(treemill(args, { cwd }).stdout).toMatch(/up to 2 references each[^]*accuracy +100\.00/);
});
