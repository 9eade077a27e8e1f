import fc from "fast-check";
import { expect, test } from "vitest";
import { ClassAnswers, leadOverChance, scoreClasses } from "../../src/metrics/classification.js";
import { areasByClass } from "../../src/metrics/curve-areas.js";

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
    mcc: near(33.341567),
    auc: near(88.333333),
    prAuc: near(83.518519),
    perClass: [
      {
        label: "a",
        support: 3,
        precision: near(66.666667),
        recall: near(66.666667),
        f1: near(66.666667),
        auc: 90,
        prAuc: near(80.555556),
      },
      { label: "b", support: 2, precision: near(33.333333), recall: 50, f1: 40, auc: 75, prAuc: near(70) },
      { label: "c", support: 2, precision: 100, recall: 50, f1: near(66.666667), auc: 100, prAuc: 100 },
      { label: "d", support: 0, precision: 0, recall: 0, f1: 0, auc: null, prAuc: null },
      { label: "e", support: 1, precision: 0, recall: 0, f1: 0, auc: null, prAuc: null },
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
      expect(areasByClass(3, actual, probabilities).map((areas) => areas?.auc ?? null)).toEqual(plain);
    }),
  );
});

// The values are scikit-learn's.
test.each([
  ["1 against 0, though it is the commoner", "01", 83.333333],
  ["1 against 0, in either order", "10", 75],
  ["otherwise the rarer", "ab", 75],
])("of two classes, PR AUC is the positive one's: %s", (_, [first, second], prAuc) => {
  const spelled = (digits) => [...digits].map((digit) => (digit === "0" ? first : second));
  const [classes, references, predictions] = ["01", "01110", "10011"].map(spelled);
  const probabilities = rows("91", "64", "64", "28", "64");
  const scores = scoreClasses({ classes, references, predictions, probabilities, majorityClass: first });
  expect(scores).toMatchObject({ prAuc: near(prAuc), mcc: near(-66.666667) });
});

test("a constant answer has an MCC of 0, and a PR AUC of the positive class's share", () => {
  const constant = { classes: [..."ny"], references: [..."nnny"], predictions: [..."nnnn"], majorityClass: "n" };
  expect(scoreClasses({ ...constant, probabilities: rows("55", "55", "55", "55") })).toMatchObject({
    mcc: 0,
    prAuc: 25,
  });
});

test("a sample that counts twice is two samples", () => {
  const times = Int32Array.from([2, 0, 1, 3, 1, 0, 2, 1]);
  const repeated = (items) => items.flatMap((item, at) => Array(times[at]).fill(item));
  const [references, predictions, probabilities] = [run.references, run.predictions, run.probabilities].map(repeated);
  const [weighted, plain] = [
    new ClassAnswers(run),
    new ClassAnswers({ ...run, references, predictions, probabilities }),
  ];
  expect([weighted.confusion(times), weighted.areas(times)]).toEqual([plain.confusion(), plain.areas()]);
});

test("the lead over chance agrees with dealing the answers in every order", () => {
  const orders = (items) =>
    items.length === 0
      ? [[]]
      : items.flatMap((item, at) => orders(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));
  const [references, predictions] = [[..."aaabbc"], [..."aabbbb"]];
  const right = orders(predictions).map((order) => order.filter((own, at) => own === references[at]).length);
  const meanOf = (values) => values.reduce((sum, value) => sum + value) / values.length;
  const mean = meanOf(right);
  const deviation = Math.sqrt(meanOf(right.map((count) => (count - mean) ** 2)));
  const answers = new ClassAnswers({ classes: [..."abc"], references, predictions });
  expect(leadOverChance(answers.confusion())).toEqual(near((4 - mean) / deviation));
});

test("refuses lists of different lengths", () => {
  expect(() => scoreClasses({ ...run, predictions: ["a"] })).toThrow("1 prediction against 8 references");
});
