import fc from "fast-check";
import { expect, test } from "vitest";
import { scoreClasses, aucByClass } from "../../src/metrics/classification.js";

const near = (value) => expect.closeTo(value, 5);
const rows = (...tenths) => tenths.map((row) => Float32Array.from(row, (digit) => Number(digit) / 10));

// No reference is a "d", and the model never saw "e".
const run = {
  classes: [..."abcd"],
  references: [..."aaabbcce"],
  predictions: [..."abababcd"],
  probabilities: rows("5221", "3421", "4411", "2521", "4321", "2431", "1261", "2224"),
  majorityClass: "a",
};

test("agrees with scikit-learn 1.9", () => {
  expect(scoreClasses(run)).toEqual({
    accuracy: 50,
    macroF1: near(34.666667),
    auc: near(88.333333),
    perClass: [
      { label: "a", support: 3, precision: near(66.666667), recall: near(66.666667), f1: near(66.666667), auc: 90 },
      { label: "b", support: 2, precision: near(33.333333), recall: 50, f1: 40, auc: 75 },
      { label: "c", support: 2, precision: 100, recall: 50, f1: near(66.666667), auc: 100 },
      { label: "d", support: 0, precision: 0, recall: 0, f1: 0, auc: null },
      { label: "e", support: 1, precision: 0, recall: 0, f1: 0, auc: null },
    ],
    baseline: { label: "a", accuracy: 37.5, macroF1: near(13.636364) },
  });
});

test("a class that is neither a reference nor a prediction does not lower macro F1", () => {
  const scores = scoreClasses({ ...run, references: [..."ab"], predictions: [..."ab"], probabilities: undefined });
  expect(scores).toMatchObject({ macroF1: 100, auc: null });
});

test.each([
  ["a tie counts half", "nnyy", 87.5],
  ["it is undefined when only one class occurs", "yyyy", null],
])("binary AUC: %s", (_, references, auc) => {
  const binary = { classes: [..."ny"], predictions: [..."nnny"], majorityClass: "n" };
  const probabilities = rows("91", "64", "64", "28");
  expect(scoreClasses({ ...binary, references: [...references], probabilities }).auc).toBe(auc);
});

test("AUC is the share of pairs in the right order", () => {
  const scores = fc.float32Array({ minLength: 3, maxLength: 3, min: 0, max: 1, noNaN: true });
  const tied = scores.map((row) => row.map((score, at) => (((Math.abs(Math.log2(score + 1e-9)) + at) % 4) | 0) / 4));
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(3), fc.oneof(scores, tied)), { size: "medium" }), (samples) => {
      const plain = [0, 1, 2].map((index) => {
        const side = (isOwn) => samples.filter(([own]) => (own === index) === isOwn).map(([, row]) => row[index]);
        const pairs = side(true).flatMap((own) => side(false).map((other) => 50 + 50 * Math.sign(own - other)));
        return pairs.length === 0 ? null : near(pairs.reduce((sum, value) => sum + value) / pairs.length);
      });
      const actual = samples.map(([own]) => own);
      const probabilities = samples.map(([, row]) => row);
      expect(aucByClass(3, actual, probabilities)).toEqual(plain);
    }),
  );
});

test("refuses lists of different lengths", () => {
  expect(() => scoreClasses({ ...run, predictions: ["a"] })).toThrow("1 prediction against 8 references");
});
