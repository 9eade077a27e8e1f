import { EMPTY_TOKEN } from "../tree/tree.js";
import { byHits, f1Of, noHits, precisionOf, recallOf, type Hits } from "./hits.js";
import { defineMetric, meanOf } from "./metric.js";
import { wordsOf } from "./words.js";

// The three that code2seq leaves out, and ours.
const SPECIAL_TOKENS = new Set(["<UNK>", "<PAD>", "</S>", EMPTY_TOKEN]);

export const precision = defineMetric({
  name: "precision",
  description: "The share of all predicted subtokens that are in their reference, as code2seq counts it.",
  ...byHits(precisionOf, countHits),
});

export const recall = defineMetric({
  name: "recall",
  description: "The share of all reference subtokens that were predicted, as code2seq counts it.",
  ...byHits(recallOf, countHits),
});

export const f1 = defineMetric({
  name: "f1",
  description: "The harmonic mean of `precision` and `recall`, as code2seq reports it.",
  ...byHits(f1Of, countHits),
});

export const f1Mean = defineMetric({
  name: "f1-mean",
  description: "The mean of each sample's own F1.",
  ...meanOf(sampleF1),
});

/** From 0 to 100. */
export function sampleF1(prediction: string, reference: string): number {
  return f1Of(countHits(prediction, reference));
}

function countHits(prediction: string, reference: string): Hits {
  const predicted = subtokensOf(prediction);
  const expected = subtokensOf(reference);
  if (predicted.join("") === expected.join("")) return { ...noHits(), hits: expected.length };
  // Not clipped: code2seq counts a repeated hit again.
  const hits = predicted.filter((subtoken) => expected.includes(subtoken)).length;
  const misses = expected.filter((subtoken) => !predicted.includes(subtoken)).length;
  return { hits, falsePositives: predicted.length - hits, misses };
}

function subtokensOf(text: string): string[] {
  return wordsOf(text).filter((word) => !SPECIAL_TOKENS.has(word));
}
