import { EMPTY_TOKEN } from "../tree/tree.js";
import { f1Of, noHits, precisionOf, recallOf, type Hits } from "./hits.js";
import { defineMetric, meanOf } from "./metric.js";
import { wordsOf } from "./words.js";

// The three that code2seq leaves out, and ours.
const SPECIAL_TOKENS = new Set(["<UNK>", "<PAD>", "</S>", EMPTY_TOKEN]);

export const precision = defineMetric({
  name: "precision",
  description: "The share of all predicted subtokens that are in their reference, as code2seq counts it.",
  score: (predictions, references) => precisionOf(countHits(predictions, references)),
});

export const recall = defineMetric({
  name: "recall",
  description: "The share of all reference subtokens that were predicted, as code2seq counts it.",
  score: (predictions, references) => recallOf(countHits(predictions, references)),
});

export const f1 = defineMetric({
  name: "f1",
  description: "The harmonic mean of `precision` and `recall`, as code2seq reports it.",
  score: (predictions, references) => f1Of(countHits(predictions, references)),
});

export const f1Mean = defineMetric({
  name: "f1-mean",
  description: "The mean of each sample's own F1.",
  score: meanOf(sampleF1),
});

/** From 0 to 100. */
export function sampleF1(prediction: string, reference: string): number {
  return f1Of(countHits([prediction], [reference]));
}

function countHits(predictions: readonly string[], references: readonly string[]): Hits {
  const total = noHits();
  predictions.forEach((prediction, at) => {
    const predicted = subtokensOf(prediction);
    const expected = subtokensOf(references[at]);
    if (predicted.join("") === expected.join("")) {
      total.hits += expected.length;
      return;
    }
    // Not clipped: code2seq counts a repeated hit again.
    const hits = predicted.filter((subtoken) => expected.includes(subtoken)).length;
    total.hits += hits;
    total.falsePositives += predicted.length - hits;
    total.misses += expected.filter((subtoken) => !predicted.includes(subtoken)).length;
  });
  return total;
}

function subtokensOf(text: string): string[] {
  return wordsOf(text).filter((word) => !SPECIAL_TOKENS.has(word));
}
