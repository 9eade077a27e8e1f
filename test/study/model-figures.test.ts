import { expect, test } from "vitest";
import { modelFigures } from "../../src/study/model-figures.js";
import { tTest } from "../../src/index.js";

/** From each parser's F1 under each seed. Null is a failed run. */
function figuresOf(scores, sampleScores = (f1) => [f1 - 1, f1, f1 + 1]) {
  const runs = Object.entries(scores).flatMap(([parser, own]) =>
    own.map((f1, seed) => {
      const result = { figures: { metrics: { f1 } }, baseline: { f1: 5 }, sampleScores: sampleScores(f1) };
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
