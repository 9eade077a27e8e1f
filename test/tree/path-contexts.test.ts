import fc from "fast-check";
import { expect, test } from "vitest";
import { chooseAscending, Random } from "../../src/core/random.js";
import { pathContexts } from "../../src/index.js";
import { pathFinderFor } from "../../src/tree/path-finder.js";
import { seeded, trees } from "../arbitraries.js";
import { shown } from "../support.js";

/** The definition, with no thought for speed. */
function allPairs(tree, { length, width }) {
  const upFrom = (node) => (node < 0 ? [] : [node, ...upFrom(tree.parent[node])]);
  const leaves = tree.root.leaves().map((leaf) => upFrom(leaf.index));
  return leaves.flatMap((left, at) =>
    leaves.slice(at + 1).flatMap((right) => {
      const top = left.find((node) => right.includes(node));
      const up = left.slice(0, left.indexOf(top));
      const down = right.slice(0, right.indexOf(top)).reverse();
      const children = tree.childrenOf(top);
      const isShort = up.length + 1 + down.length <= (length ?? Infinity);
      const isNarrow = children.indexOf(down[0]) - children.indexOf(up.at(-1)) <= (width ?? Infinity);
      return isShort && isNarrow ? [{ nodes: [...up, top, ...down], top }] : [];
    }),
  );
}

const spelled = (contexts) => contexts.map(({ nodes, top }) => `${nodes.join(" ")} over ${top}`).sort();
const limits = fc.record({ length: fc.option(fc.integer({ min: 1, max: 12 })), width: fc.option(fc.nat(5)) });

test("path contexts are those of the all-pairs definition", () => {
  fc.assert(
    fc.property(trees, limits, (tree, options) => {
      expect(spelled(pathContexts(tree, options))).toEqual(spelled(allPairs(tree, options)));
    }),
    seeded,
  );
});

test("a cap keeps that many distinct contexts, the same ones for a seed", () => {
  fc.assert(
    fc.property(trees, limits, fc.integer({ min: 1, max: 40 }), fc.nat(), (tree, options, cap, seed) => {
      const all = spelled(allPairs(tree, options));
      const kept = spelled(pathContexts(tree, { ...options, cap, seed }));
      expect(new Set(kept).size).toBe(Math.min(cap, all.length));
      expect(all).toEqual(expect.arrayContaining(kept));
      expect(spelled(pathContexts(tree, { ...options, cap, seed }))).toEqual(kept);
    }),
    seeded,
  );
});

/** Pearson's statistic over its degrees of freedom: about 1 for a uniform draw. */
function unevenness(counts) {
  const expected = counts.reduce((sum, count) => sum + count) / counts.length;
  return counts.reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0) / (counts.length - 1);
}

test("over many ids, a cap keeps every context equally often", async () => {
  const [{ tree }] = await shown("class A { int f(int a, int b) { if (a < b) g(a, b, 1); return a * (b + 2); } }", "f");
  const counts = new Map(spelled(pathContexts(tree)).map((context) => [context, 0]));
  for (let line = 0; line < 3000; line++) {
    for (const context of spelled(pathContexts(tree, { cap: 5, id: `A.java:${line}:5` })))
      counts.set(context, counts.get(context) + 1);
  }
  expect(counts.size).toBeGreaterThan(50);
  expect(unevenness([...counts.values()])).toBeLessThan(1.5);
});

test.each([100_000, 2 ** 40])("ranks are drawn evenly from %d", (population) => {
  const counts = new Array(100).fill(0);
  const chosen = new Float64Array(200);
  for (let seed = 0; seed < 100; seed++) {
    chooseAscending(chosen, population, new Random(seed));
    expect(chosen.every((rank, at) => at === 0 || rank > chosen[at - 1])).toBe(true);
    for (const rank of chosen) counts[Math.floor((100 * rank) / population)]++;
  }
  expect(unevenness(counts)).toBeLessThan(1.5);
});

test("over a billion paths are counted and sampled without being listed", async () => {
  const [{ tree }] = await shown(`class A { void f() { int[] a = {${"1,".repeat(50_000)}}; } }`, "f");
  expect(pathFinderFor(tree).load(tree, { length: 3, width: null })).toBe((50_000 * 49_999) / 2 + 4);
  const lefts = pathContexts(tree, { width: null, cap: 200 }).map(({ nodes }) => nodes[0]);
  expect(lefts).toHaveLength(200);
  // The left end of a uniform pair lies a third of the way along, on average.
  expect(lefts.reduce((sum, left) => sum + left) / 200 / 50_000).toBeCloseTo(1 / 3, 1);
});
