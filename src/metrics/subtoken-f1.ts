import { EMPTY_TOKEN } from "../tree/tree.js";
import { f1Of, fromConfusion, precisionOf, recallOf, type Confusion } from "./confusion.js";
import { defineMetric, meanOf } from "./metric.js";
import { wordsOf } from "./words.js";

// The three that code2seq leaves out, and treemill's empty token.
const SPECIAL_TOKENS = new Set(["<UNK>", "<PAD>", "</S>", EMPTY_TOKEN]);

export const precision = defineMetric({
  name: "precision",
  description: "The share of all predicted subtokens that are in their reference, as code2seq counts it.",
  ...fromConfusion(precisionOf, countConfusion),
});

export const recall = defineMetric({
  name: "recall",
  description: "The share of all reference subtokens that were predicted, as code2seq counts it.",
  ...fromConfusion(recallOf, countConfusion),
});

export const f1 = defineMetric({
  name: "f1",
  description: "The harmonic mean of `precision` and `recall`, as code2seq reports it.",
  ...fromConfusion(f1Of, countConfusion),
});

export const f1Mean = defineMetric({
  name: "f1-mean",
  description: "The mean of each sample's own F1.",
  ...meanOf(sampleF1),
});

/** From 0 to 100. */
export function sampleF1(prediction: string, reference: string): number {
  return f1Of(countConfusion(prediction, reference));
}

function countConfusion(prediction: string, reference: string): Confusion {
  const predicted = subtokensOf(prediction);
  const expected = subtokensOf(reference);
  if (predicted.join("") === expected.join("")) return [expected.length, 0, 0];
  // Not clipped: code2seq counts a repeated hit again.
  const truePositives = predicted.filter((subtoken) => expected.includes(subtoken)).length;
  const falseNegatives = expected.filter((subtoken) => !predicted.includes(subtoken)).length;
  return [truePositives, predicted.length - truePositives, falseNegatives];
}

function subtokensOf(text: string): string[] {
  return wordsOf(text).filter((word) => !SPECIAL_TOKENS.has(word));
}
