import { setImmediate } from "node:timers/promises";
import { UsageError } from "../../core/errors.js";
import { suggest } from "../../core/suggest.js";
import { WordCounter } from "../../core/word-counter.js";
import type { DecodedSample } from "../../dataset/storage.js";
import { escapeLabel } from "../../tree/escape.js";
import { architectureOf, labelParts } from "../network-spec.js";
import type { TrainingConfig } from "../config.js";
import type { WordLists } from "../words/vocabulary.js";
import { openSamples } from "./sample-file.js";
import type { SampleSet } from "./training-data.js";

const SAMPLES_BETWEEN_PAUSES = 500;

/** Pauses now and then, so that signals and progress get a turn. */
export async function forEachSample(
  { file, lines }: SampleSet,
  visit: (sample: DecodedSample) => void | Promise<void>,
  onPause: (done: number) => void,
): Promise<void> {
  const reader = await openSamples(file);
  try {
    for (const [done, line] of lines.entries()) {
      if (done % SAMPLES_BETWEEN_PAUSES === 0) onPause(await setImmediate(done));
      await visit(reader.sample(line));
    }
  } finally {
    reader.close?.();
  }
}

export interface Survey {
  readonly words: WordLists;
  readonly commonestLabel: string;
  /** The weight in the loss of each label that does not weigh 1. */
  readonly classWeights: Readonly<Record<string, number>>;
}

/** Makes the vocabularies, from the training samples alone. A word counts once a sample. */
export async function survey(
  train: SampleSet,
  config: TrainingConfig,
  onPause: (done: number) => void,
): Promise<Survey> {
  const architecture = architectureOf(config);
  const limits = Object.entries(architecture.vocabularyLimits(config));
  const counters = Object.fromEntries(limits.map(([name, limit]) => [name, new WordCounter(limit)]));
  const [wholeLabels, parts] = [new WordCounter(1), new WordCounter(config.maxLabels)];
  const count = (sample: DecodedSample): void => {
    for (const [name, words] of Object.entries(architecture.wordsOf(sample, config))) {
      for (const word of words) counters[name].add(word);
    }
    wholeLabels.add(sample.label);
    for (const part of new Set(labelParts(sample.label, config))) parts.add(part);
  };
  await forEachSample(train, count, onPause);

  const labels = parts.commonest();
  const lists = limits.map(([name]) => [name, [...counters[name].commonest(config.minWordCount).keys()]] as const);
  const [commonestLabel] = wholeLabels.commonest().keys();
  return {
    words: { ...Object.fromEntries(lists), labels: [...labels.keys()] },
    commonestLabel,
    classWeights: config.task === "classification" ? weighClasses(labels, config) : {},
  };
}

function weighClasses(counts: ReadonlyMap<string, number>, { classWeights }: TrainingConfig): Survey["classWeights"] {
  const classes = [...counts.keys()];
  if (classes.length < 2) {
    throw new UsageError(
      `Classification needs two classes or more, but the training samples have only "${classes[0]}".`,
    );
  }
  if (classWeights === "none") return {};
  if (classWeights === "balanced") {
    const mean = [...counts.values()].reduce((sum, count) => sum + count) / counts.size;
    return Object.fromEntries(Array.from(counts, ([label, count]) => [label, mean / count]));
  }
  return Object.fromEntries(
    Object.entries(classWeights).map(([written, weight]) => {
      const label = [written, escapeLabel(written)].find((spelling) => classes.includes(spelling));
      if (label) return [label, weight];
      throw new UsageError(
        `classWeights: no training sample has the label "${written}". ${suggest(written, classes.slice(0, 20))}`,
      );
    }),
  );
}
