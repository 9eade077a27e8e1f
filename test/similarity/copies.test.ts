import { describe, expect, test } from "vitest";
import { ByteWriter, int32sOf } from "../../src/core/bytes.js";
import { Random } from "../../src/core/random.js";
import { findCopies, findCopiesOfHeldOut, KEPT } from "../../src/similarity/copy-finder.js";
import { CopyGroups } from "../../src/similarity/copy-groups.js";
import { DEFAULT_NEAR } from "../../src/similarity/near-test.js";
import { HASH_LENGTH, SET_START, sketchesOf, sketchTokens, writeSketch } from "../../src/similarity/sketch.js";
import { shown } from "../support.js";
import { allPairs } from "./brute-force.js";
import { findCopyPairs } from "./copy-pairs.js";

const sketch = (samples, kind?) => sketchesOf(samples.map((tokens) => sketchTokens(tokens, kind)));
const words = (count, stem = "w") => Array.from({ length: count }, (_, at) => stem + at);
const times = (count, token) => Array(count).fill(token);
const inOrder = (pairs) => [...pairs].sort((a, b) => a.later - b.later || a.earlier - b.earlier);

/** Most samples are an earlier one after a few edits, so that similarities crowd around any threshold. */
function families(seed, count) {
  const random = new Random(seed);
  const token = () => `t${random.below(2 ** (1 + random.below(12)))}`;
  const samples = [];
  while (samples.length < count) {
    const isNew = samples.length === 0 || random.below(15) === 0;
    const tokens = isNew ? Array.from({ length: random.below(90) }, token) : [...samples[random.below(samples.length)]];
    for (let edits = random.below(7); edits > 0; edits--) {
      const added = times(random.below(8) === 0 ? 9 : random.below(2), token());
      tokens.splice(random.below(tokens.length + 1), random.below(2), ...added);
    }
    samples.push(tokens);
  }
  return samples;
}

describe.each([
  DEFAULT_NEAR,
  { setSimilarity: 0.9, multisetSimilarity: 0, minTokens: 1 },
  { setSimilarity: 0.35, multisetSimilarity: 0.5, minTokens: 0 },
  { setSimilarity: 1, multisetSimilarity: 0.8, minTokens: 5 },
])("with %j", (near) => {
  const samples = families(near.minTokens, 700);
  const expected = allPairs(samples, near);

  test("the pairs are those of brute force", () => {
    expect(expected.filter(({ kind }) => kind === "near").length).toBeGreaterThan(30);
    expect(inOrder(findCopyPairs(sketch(samples), near))).toEqual(expected);
  });

  test("a sample is dropped exactly when it copies a kept one", () => {
    const original = samples.map(() => KEPT);
    const isExact = samples.map(() => 0);
    for (const { earlier, later, kind } of expected) {
      if (original[earlier] !== KEPT || original[later] !== KEPT) continue;
      original[later] = earlier;
      isExact[later] = Number(kind === "exact");
    }
    const found = findCopies(sketch(samples), near);
    expect([...found.original]).toEqual(original);
    expect([...found.isExact]).toEqual(isExact);
  });

  test("a training sample goes exactly when it copies a held-out one", () => {
    const crossing = expected.filter(({ earlier, later }) => earlier < 150 && later >= 150);
    const { original } = findCopiesOfHeldOut(sketch(samples), near, 150);
    const dropped = [...original.keys()].filter((at) => original[at] !== KEPT);
    expect(dropped).toEqual([...new Set(crossing.map(({ later }) => later))]);
    const pairs = new Set(crossing.map(({ earlier, later }) => `${earlier} ${later}`));
    expect(dropped.filter((at) => !pairs.has(`${original[at]} ${at}`))).toEqual([]);
  });

  test("the groups are the connected parts of the pairs", () => {
    let firsts = [...samples.keys()];
    for (const { earlier, later } of expected) {
      const ends = [firsts[earlier], firsts[later]];
      if (ends[0] !== ends[1]) firsts = firsts.map((first) => (ends.includes(first) ? Math.min(...ends) : first));
    }
    const groups = new CopyGroups(samples.length);
    groups.joinCopies(sketch(samples), near);
    expect(samples.map((_, at) => groups.groupOf(at))).toEqual(firsts);
  });
});

test.each([
  ["sets at 20 of 25", words(20), words(25), true],
  ["sets at 20 of 26", words(20), words(26), false],
  ["multisets at 21 of 30", words(21), [...words(21), ...times(9, "w0")], true],
  ["multisets at 21 of 31", words(21), [...words(21), ...times(10, "w0")], false],
  ["20 tokens in another order", words(20), words(20).reverse(), true],
  ["19 tokens beside 20", words(19), words(20), false],
])("%s", (_, first, second, isCopy) => {
  for (const samples of [
    [first, second],
    [second, first],
  ]) {
    expect([...findCopies(sketch(samples), DEFAULT_NEAR).original]).toEqual([KEPT, isCopy ? 0 : KEPT]);
  }
});

test("an exact copy has the same tokens in the same order, however few", () => {
  const samples = [["a", "bc"], ["ab", "c"], ["bc", "a"], ["a", "bc", ""], [], [""], ["a", "bc"], []];
  const { original } = findCopies(sketch(samples, "exact"), null);
  expect([...original]).toEqual([KEPT, KEPT, KEPT, KEPT, KEPT, KEPT, 0, 4]);
  expect(() => findCopies(sketch(samples, "exact"), DEFAULT_NEAR)).toThrow("exact copies only");
  expect(findCopies(sketch([]), DEFAULT_NEAR).original).toHaveLength(0);
});

test.each([
  ["just too far apart", 3, 4000],
  ["all alike", 1, 1],
])("generated functions that are %s are not compared pair by pair", (_, ownTokens, kept) => {
  const samples = words(4000, "field").map((name) => [...words(22), ...words(ownTokens, `${name}_`)]);
  const { count, get } = sketch(samples);
  let reads = 0;
  const { original } = findCopies({ count, get: (index) => (reads++, get(index)) }, DEFAULT_NEAR);
  expect(original.filter((index) => index === KEPT)).toHaveLength(kept);
  expect(reads).toBeLessThan(10 * count);

  reads = 0;
  const groups = new CopyGroups(count);
  groups.joinCopies({ count, get: (index) => (reads++, get(index)) }, DEFAULT_NEAR);
  findCopiesOfHeldOut({ count, get: (index) => (reads++, get(index)) }, DEFAULT_NEAR, count / 2);
  expect(new Set(samples.map((_, at) => groups.groupOf(at))).size).toBe(kept);
  expect(reads).toBeLessThan(20 * count);
});

test("tokens that agree in the first half of their hash are still different", () => {
  const seen = new Map();
  let twins;
  for (let at = 0; !twins; at++) {
    const half = sketchTokens([`name${at}`])[SET_START];
    if (seen.has(half)) twins = [seen.get(half), `name${at}`];
    seen.set(half, `name${at}`);
  }
  const samples = twins.map((twin, at) => [...words(22), twin, ...words(2, `own${at}_`)]);
  expect([...findCopies(sketch(samples), DEFAULT_NEAR).original]).toEqual([KEPT, KEPT]);
});

test("a tree has the sketch of its tokens", async () => {
  const [{ tree }] = await shown('class A { int f(int é) { /* no */ return é + é + "a b".length(); } }', "f");
  const out = new ByteWriter();
  writeSketch(tree, out);
  const tokens = ["int", "METHOD_NAME", "int", "é", "return", "é", "+", "é", "+", '"a b"', "length"];
  expect(int32sOf(out.drain()).slice(HASH_LENGTH)).toEqual(sketchTokens(tokens).slice(HASH_LENGTH));
});
