import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { bootstrapWins, tTest } from "../../src/index.js";
import { momentsOf, quantile } from "../../src/metrics/statistics/moments.js";
import { cohensD, holmAdjusted } from "../../src/metrics/statistics/t-test.js";

const { ttests } = JSON.parse(readFileSync(new URL("../fixtures/metric-vectors.json", import.meta.url), "utf8"));

describe("t-tests", () => {
  const cases = ttests.flatMap((vector, at) =>
    ["student", "welch", "paired"].flatMap((kind) => (vector[kind] ? [{ at, kind, vector }] : [])),
  );

  test.each(cases)("$kind matches vector $at", ({ kind, vector }) => {
    const { t, df, p, pLess } = tTest(vector.a, vector.b, kind);
    for (const [key, value] of Object.entries({ t, df, p_two_sided: p, p_less: pLess })) {
      const expected = Number(String(vector[kind][key]).replace("inf", "Infinity"));
      // Relative, since p goes down to 1e-16.
      if (Number.isFinite(expected) && expected !== 0) expect(value / expected, key).toBeCloseTo(1, 8);
      else expect(value, key).toBe(expected);
    }
  });

  test("a paired test refuses sides of unequal length", () => {
    expect(() => tTest([1, 2, 3], [1, 2], "paired")).toThrow("not 3 and 2");
  });

  test("with a million degrees of freedom, p is the normal distribution's", () => {
    const side = (shift) => Float64Array.from({ length: 500_000 }, (_, at) => (at % 2 ? 1 : -1) + shift);
    expect(tTest(side(1.959964 * 0.002), side(0)).p).toBeCloseTo(0.05, 5);
    expect(tTest(side(1), side(0)).p).toBe(0);
  });

  test("equal values have no spread, though their sum is not exact", () => {
    expect(tTest([0.1, 0.1, 0.1], [0.1, 0.1]).t).toBeNaN();
  });
});

test("Cohen's d, Holm's correction and quantiles, on cases worked out by their definitions", () => {
  expect(cohensD(momentsOf([2, 4, 6]), momentsOf([1, 3, 5]))).toBe(0.5);
  expect(holmAdjusted([0.04, 0.01, 0.03, 0.9])).toEqual([0.09, 0.04, 0.09, 0.9]);
  expect([0, 0.25, 0.5, 1].map((share) => quantile([1, 2, 4, 8], share))).toEqual([1, 1.75, 3, 8]);
});

describe("the paired bootstrap", () => {
  const random = new Random(1);
  const run = (skill, samples = 2000) => Array.from({ length: samples }, () => (random.fraction() < skill ? 100 : 0));

  test("gives exactly 50% for a model against itself, with one seed or several", () => {
    for (const runs of [[run(0.4)], [run(0.4), run(0.4), run(0.4)]]) {
      expect(bootstrapWins([runs, runs]).flat()).toEqual([50, 50, 50, 50]);
    }
  });

  test("gives about 50% for two equally good models", () => {
    const scores = run(0.4);
    expect(Math.abs(bootstrapWins([[scores], [scores.toReversed()]])[0][1] - 50)).toBeLessThan(5);
    const [one, other] = [0, 1].map(() => Array.from({ length: 60 }, () => run(0.4, 300)));
    expect(Math.abs(bootstrapWins([one, other])[0][1] - 50)).toBeLessThan(10);
  });

  test("gives near 100% for a clearly better model, and the rest to the other", () => {
    const wins = bootstrapWins([0.5, 0.4].map((skill) => [run(skill), run(skill)]));
    expect(wins[0][1]).toBeGreaterThan(99.5);
    expect(wins[0][1] + wins[1][0]).toBeCloseTo(100, 10);
  });

  test("is paired: a tiny gain on every sample always wins", () => {
    const scores = run(0.4);
    expect(bootstrapWins([[scores.map((score) => score + 0.01)], [scores]])[0][1]).toBe(100);
  });

  test("draws with replacement: a lead on one sample of many wins when that sample is drawn, and ties otherwise", () => {
    const scores = new Array(500).fill(0);
    const wins = bootstrapWins([[scores.with(7, 100)], [scores]], { resamples: 5000 })[0][1];
    expect(Math.abs(wins - 100 * (1 - 0.5 / Math.E))).toBeLessThan(1.5);
  });

  test("refuses runs on different samples", () => {
    expect(() => bootstrapWins([[[1, 2]], [[1]]])).toThrow("2 and 1");
  });
});
