import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { UsageError } from "../../src/core/errors.js";
import { bleu, conalaWords } from "../../src/metrics/bleu.js";
import { labelText } from "../../src/metrics/label-text.js";
import { addNgramMatches } from "../../src/metrics/ngram-matches.js";
import { findMetric, metrics } from "../../src/metrics/registry.js";
import { sampleF1 } from "../../src/metrics/subtoken-f1.js";
import { root } from "../support.js";

const sampleChrf = (prediction, reference) => findMetric("chrf-mean").score([prediction], [reference]);

const vectors = JSON.parse(readFileSync(join(root, "test", "fixtures", "metric-vectors.json"), "utf8"));
const score = (name, predictions, references) => findMetric(name).score(predictions, references);

describe("chrF", () => {
  test.each(["names", "sentences"])("agrees with sacreBLEU on %s", (group) => {
    const { pairs, corpus } = vectors[group];
    for (const { hyp, ref, chrf } of pairs) expect(sampleChrf(hyp, ref), `${hyp} / ${ref}`).toBeCloseTo(chrf, 9);
    const sides = [pairs.map(({ hyp }) => hyp), pairs.map(({ ref }) => ref)];
    expect(score("chrf", ...sides)).toBeCloseTo(corpus.chrf, 9);
    expect(score("chrf-mean", ...sides)).toBeCloseTo(corpus.mean_sentence_chrf, 9);
  });

  test("counts a character outside the BMP once", () => {
    expect(sampleChrf("😀", "😁")).toBe(0);
    expect(sampleChrf("😀😁 𝒳y", "😀😂 𝒳y")).toBe(sampleChrf("ab xy", "ac xy"));
  });

  test("removes what Python takes for white space", () => {
    expect(sampleChrf("a\x85b\x1cc\u3000d", "abcd")).toBe(100);
    expect(sampleChrf("a\ufeffb", "ab")).toBeLessThan(100);
  });

  test("matches as many n-grams as a plain count does", () => {
    const ngrams = (symbols, n) => symbols.slice(n - 1).map((_, at) => symbols.slice(at, at + n).join());
    const plain = (prediction, reference, n) => {
      const left = ngrams(reference, n);
      return ngrams(prediction, n).filter((ngram) => left.includes(ngram) && left.splice(left.indexOf(ngram), 1));
    };
    const text = fc.array(fc.constantFrom(0, 1, 97, 0x10ffff), { maxLength: 300, size: "max" });
    fc.assert(
      fc.property(text, text, (prediction, reference) => {
        const matches = [0, 0, 0, 0, 0, 0];
        addNgramMatches(prediction, [reference], matches);
        expect(matches).toEqual([1, 2, 3, 4, 5, 6].map((n) => plain(prediction, reference, n).length));
      }),
    );
  });
});

test.each(["names", "sentences"])("each BLEU agrees with its reference program on %s", (group) => {
  const { pairs, corpus } = vectors[group];
  for (const { hyp, ref, ...expected } of pairs) {
    const counts = new Float64Array(bleu.width);
    bleu.count(hyp, ref, counts);
    expect(bleu.sampleFigure(counts), hyp).toBeCloseTo(expected.sacrebleu_sentence, 9);
    expect(score("bleu-summary", [hyp], [ref]), hyp).toBeCloseTo(expected.codexglue_smoothed_bleu, 9);
    // CoNaLa's program crashes on an empty text.
    const conala = expected.conala_bleu === "ZeroDivisionError" ? 0 : expected.conala_bleu;
    expect(score("bleu-conala", [hyp], [ref]), hyp).toBeCloseTo(conala, 9);
    expect(conalaWords(hyp)).toEqual(expected.conala_hyp_tokens);
  }
  const sides = [pairs.map(({ hyp }) => hyp), pairs.map(({ ref }) => ref)];
  expect(score("bleu", ...sides)).toBeCloseTo(corpus.bleu.score, 9);
  expect(score("bleu-conala", ...sides)).toBeCloseTo(corpus.conala_corpus_bleu, 9);
  const sums = new Float64Array(bleu.width);
  for (const { hyp, ref } of pairs) bleu.count(hyp, ref, sums);
  expect([...sums]).toEqual([...corpus.bleu.counts, ...corpus.bleu.totals, corpus.bleu.ref_len]);
});

test.each([
  ["mrr", "c b a", "a", 100 / 3],
  ["mrr", "c b", "a", 0],
  ["map-at-r", "x a b", "a b", 25],
  ["map-at-r", "a a", "a b", 50],
  ["binary-f1", "TRUE", "1.0", 100],
  ["binary-f1", "", "1", 0],
])("%s of %j against %j", (name, prediction, reference, expected) => {
  expect(score(name, [prediction], [reference])).toBeCloseTo(expected, 9);
});

describe("F1", () => {
  test.each([
    ["order is free", "name get", "get name", 100, 100, 100],
    ["a wrong word", "get name", "set name", 50, 50, 50],
    ["a missing word", "get", "get user name", 100, 100 / 3, 50],
    ["another split of the same letters", "tostring", "to string", 100, 100, 100],
    ["a repeated hit counts again", "get get", "get name", 100, 200 / 3, 80],
    ["special tokens are left out", "get <UNK> </S> <PAD>", "get <E> name", 100, 50, 200 / 3],
    ["no prediction", "", "get", 0, 0, 0],
    ["nothing on either side", "", "", 0, 0, 0],
  ])("%s", (_, prediction, reference, precision, recall, f1) => {
    expect(score("precision", [prediction], [reference])).toBeCloseTo(precision, 9);
    expect(score("recall", [prediction], [reference])).toBeCloseTo(recall, 9);
    expect(sampleF1(prediction, reference)).toBeCloseTo(f1, 9);
  });

  test("f1 weighs subtokens alike, and f1-mean samples", () => {
    const predictions = ["getusername", "stop"];
    const references = ["get user name", "run"];
    expect(score("f1", predictions, references)).toBe(75);
    expect(score("f1-mean", predictions, references)).toBe(50);
  });
});

test("accuracy ignores white space only at the ends", () => {
  expect(score("accuracy", [" a b\n", "ab", "A b", "b a"], ["a b", "a b", "a b", "a b"])).toBe(25);
});

test.each(metrics)("$name runs from 0 to 100, and refuses lists of different lengths", (metric) => {
  const [right, wrong] = metric.name === "binary-f1" ? ["1", "0"] : ["get the name of it", "x"];
  expect(metric.score([right], [right])).toBe(100);
  // This one smooths even single words.
  if (metric.name !== "bleu-codexglue") expect(metric.score([wrong], [right])).toBeCloseTo(0, 9);
  expect(metric.score([], [])).toBe(0);
  expect(() => metric.score(["a"], ["a", "b"])).toThrow("1 prediction against 2 references");
});

test("a metric is found by a loose name, and a wrong name gets a suggestion", () => {
  expect(findMetric("chrF_Mean").name).toBe("chrf-mean");
  expect(() => findMetric("acuracy")).toThrow(UsageError);
  expect(() => findMetric("acuracy")).toThrow('Did you mean "accuracy"?');
});

test.each([
  ["get|user|name", "get user name"],
  ["<E>", ""],
  ["get|<E>", "get"],
  ["%7C%7C|or", "|| or"],
  ["a%2Cb%20größe+%2525", "a,b größe+%25"],
  ["100%", "100%"],
])("the label %s reads as %j", (label, text) => {
  expect(labelText(label)).toBe(text);
});
