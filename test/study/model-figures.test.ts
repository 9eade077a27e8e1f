import { expect, test } from "vitest";
import { scoreOutcomes } from "../../src/models/scoring.js";
import { modelFigures } from "../../src/study/model-figures.js";
import { tTest } from "../../src/index.js";

/** From each parser's F1 under each seed. Null is a failed run, 5 has collapsed, and 6 is no better than that. */
function figuresOf(scores, sampleScores = (f1) => [f1 - 1, f1, f1 + 1]) {
  const runs = Object.entries(scores).flatMap(([parser, own]) =>
    own.map((f1, seed) => {
      const figures = { metrics: { f1 }, isCollapsed: f1 === 5, beatsBaseline: f1 === 0 ? null : f1 > 6 };
      const result = { figures, baseline: { f1: 5 }, sampleScores: sampleScores(f1) };
      return { parser, model: "m", seed, ...(f1 === null ? { error: "no memory" } : { result }) };
    }),
  );
  return modelFigures({ name: "m", config: { name: "code2seq", task: "generation" } }, Object.keys(scores), runs);
}

test("differences within the noise between seeds are called that, whatever the bootstrap says", () => {
  const { parsers, pairs, verdict } = figuresOf({ a: [30, 32, 34], b: [29, 31, 33] });
  expect(parsers[0]).toEqual({ parser: "a", finished: 3, failed: 0, mean: { f1: 32 }, deviation: { f1: 2 } });
  const { p } = tTest([30, 32, 34], [29, 31, 33]);
  expect(pairs).toEqual([{ parser: "a", other: "b", wins: 600 / 9, difference: 1, p, isBeyondNoise: false }]);
  expect(verdict).toBe(
    "Mean F1 runs from 31.0 (b) to 32.0 (a). The difference is within the noise between seeds (a deviation of 2.00): these runs do not show that any parser is better.",
  );
});

test("the pairs beyond the noise are named, the widest first", () => {
  expect(figuresOf({ a: [30, 30.2], b: [40, 40.4], c: [40.2, 40.3] }).verdict).toMatch(
    /: c beats a, b beats a\. The other pair is within the noise between seeds\.$/,
  );
});

test("the deviation is pooled over all parsers, and p is corrected for the three pairs", () => {
  const { pairs, seedDeviation } = figuresOf({ a: [29, 31], b: [33, 37], c: [40, 44] });
  expect(seedDeviation).toBeCloseTo(Math.sqrt(6), 12);
  // Student's distribution has a closed form at 3 degrees of freedom. With two seeds, t is the gap over the deviation.
  const p = (gap) => {
    const x = gap / Math.sqrt(6 * 3);
    return 1 - (2 / Math.PI) * (Math.atan(x) + x / (1 + x * x));
  };
  const expected = [Math.max(p(5), 2 * p(7)), 3 * p(12), 2 * p(7)];
  expect(pairs.map((pair) => pair.p)).toEqual(expected.map((value) => expect.closeTo(value, 10)));
});

test("a lead of one test sample is no win, though every seed gives it", () => {
  const rightOfTen = (f1) => Array.from({ length: 10 }, (_, at) => (at < f1 / 10 ? 100 : 0));
  expect(figuresOf({ a: [30, 30], b: [20, 20] }, rightOfTen).verdict).toBe(
    "Mean F1 runs from 20.0 (b) to 30.0 (a). In 1 pair the seeds agree, but other test samples could reverse the order.",
  );
});

test("one seed shows nothing about noise", () => {
  const { pairs, verdict, seedDeviation } = figuresOf({ a: [30], b: [40] });
  expect(pairs).toMatchObject([{ wins: 0, p: null, isBeyondNoise: null }]);
  expect(seedDeviation).toBeNull();
  expect(verdict).toContain("the noise between seeds is unknown");
});

test("equal scores are within the noise, and failed runs count for nothing", () => {
  const { pairs, parsers } = figuresOf({ a: [0, 0, null], lost: [null, null], b: [0, 0] });
  expect(pairs).toMatchObject([{ parser: "a", other: "b", wins: 50, isBeyondNoise: false }]);
  expect(parsers.map(({ failed }) => failed)).toEqual([1, 2, 0]);
  expect(figuresOf({ a: [null] }).verdict).toBe("No run finished.");
});

test("parsers are not ranked by models that learned nothing, however well the seeds agree", () => {
  const { pairs, verdict, parsers } = figuresOf({ a: [5, 5], b: [6, 6] });
  expect([pairs, parsers.map(({ mean }) => mean.f1)]).toEqual([[], [5, 6]]);
  expect(verdict).toBe(
    "The model learned nothing in 4 of 4 runs, under a, b: 2 collapsed to nearly one answer, and 2 did not beat the best constant answer by more than chance. So the parsers are not ranked. Train for more epochs, or on more data.",
  );
});

test("one such run takes its parser out of the ranking, and out of the noise between seeds", () => {
  const [all, others] = [{ lost: [50, 5] }, {}].map((more) => figuresOf({ a: [30, 30.2], ...more, b: [40, 40.4] }));
  expect([all.pairs, all.seedDeviation]).toEqual([others.pairs, others.seedDeviation]);
  expect(all.verdict).toBe(
    `The model learned nothing in 1 of 6 runs, under lost: 1 collapsed to nearly one answer. So that parser is not ranked. ${others.verdict}`,
  );
  expect(figuresOf({ a: [30], b: [6] }).verdict).toContain("Only a is left, so there is nothing to compare.");
});

test("classifiers are ranked by macro F1, under which neglecting a rare class does not pay", () => {
  const references = Array.from({ length: 400 }, (_, at) => (at < 40 ? "bug" : "fine"));
  // One finds 2 of the 40 bugs. The other finds all, with 50 false alarms.
  const runs = Object.entries({ timid: 2, keen: 90 }).flatMap(([parser, alarms]) => {
    const answers = { references, predictions: references.map((_, at) => (at < alarms ? "bug" : "fine")) };
    const { metrics } = scoreOutcomes({ ...answers, classes: ["fine", "bug"] }, []);
    return [0, 1].map((seed) => ({ parser, model: "m", seed, result: { figures: { metrics }, answers } }));
  });
  const model = { name: "m", config: { name: "code2vec", task: "classification" } };
  const { parsers, pairs, verdict } = modelFigures(model, ["timid", "keen"], runs);
  expect(parsers.map(({ mean }) => mean.accuracy)).toEqual([90.5, 87.5]);
  expect(pairs).toMatchObject([{ parser: "timid", other: "keen", wins: 0 }]);
  expect(verdict).toMatch(/^Mean macro F1 runs from 52\.3 \(timid\) to 77\.0 \(keen\)\..*: keen beats timid\.$/);
});

test("a reverse model's bootstrap is by BLEU, which minds the order of words", () => {
  const references = Array.from({ length: 20 }, (_, at) => `return a + b * c - d${at} ;`);
  const runs = ["ordered", "reversed"].map((parser) => {
    const predictions = references.map((own) => (parser === "ordered" ? own : own.split(" ").reverse().join(" ")));
    const result = { figures: { metrics: { "bleu-conala": 50 } }, answers: { references, predictions } };
    return { parser, model: "m", seed: 0, result };
  });
  const model = { name: "m", config: { name: "seq2seq", task: "generation", reverse: true } };
  expect(modelFigures(model, ["ordered", "reversed"], runs).pairs).toMatchObject([{ wins: 100 }]);
});

test("a run that is no better than its unchanged input has learned nothing", () => {
  const runs = Object.entries({ a: true, b: false }).map(([parser, isBeaten]) => {
    const figures = { metrics: { f1: 30 }, beatsBaseline: true, unchangedInput: { score: 20, isBeaten } };
    return { parser, model: "m", seed: 0, result: { figures, sampleScores: [30] } };
  });
  expect(
    modelFigures({ name: "m", config: { name: "seq2seq", task: "generation" } }, ["a", "b"], runs).verdict,
  ).toMatch(/under b: 1 did not beat the unchanged input by more than chance\. So that parser is not ranked/);
});
