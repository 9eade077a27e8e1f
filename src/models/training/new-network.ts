// What a network takes from its training samples before the first step.
import { join } from "node:path";
import { Piscina } from "piscina";
import { classSpeller } from "../../core/classes.js";
import { grouped } from "../../core/counting.js";
import { packageRoot } from "../../core/package.js";
import { usableCores } from "../../runtime/cores.js";
import type { Architecture } from "../architecture.js";
import type { TrainingContext } from "../model-kind.js";
import { copyingOf, specOfCard, type NetworkSpec } from "../network-spec.js";
import type { ModelCard } from "../saved/model-files.js";
import { weighClasses } from "./class-weights.js";
import { cardFor } from "./new-model.js";
import { networkWords, type CountingSetup } from "./network-words.js";
import { countWords } from "./word-counts.js";

// A rarer word that the input always has is left out of the vocabulary, so that the model learns to copy unknown ones.
const LEAST_COUNT_IF_COPYABLE = 3;
// Where fewer labels repeat a word, as among names, a decoder that repeats one is nearly always stuck in a loop.
const LEAST_SHARE_OF_REPEATS = 0.05;
// Fewer are counted in the time that a thread takes to start.
const SAMPLES_A_THREAD = 2000;
// The main thread sums the tallies of no more.
const MOST_THREADS = 8;

/** Its vocabularies come from the training samples alone. */
export async function newNetwork(
  architecture: Architecture,
  run: TrainingContext,
): Promise<{ card: ModelCard; spec: NetworkSpec }> {
  const { config } = run;
  const copying = copyingOf(architecture, config);
  const isOfClasses = config.task === "classification";
  const { counters, commonestLabel: commonest } = await countForNetwork(architecture, run);
  const { labels: labelCounter, uncopyable, traits, ...inputCounters } = counters;
  const [repeating, cut] = ["repeats", "cut"].map((trait) => traits.commonest().get(trait) ?? 0);
  if (cut > 0) {
    const keys = `maxInputWords (${String(config.maxInputWords)}) or maxLabelWords (${String(config.maxLabelWords)})`;
    run.events.onWarning?.(`Training pairs that are longer than ${keys}, and so are cut short: ${grouped(cut)}.`);
  }
  const [labels, needed] = [labelCounter.commonest(), uncopyable.commonest()];
  for (const [word, count] of labels)
    if (copying && count < LEAST_COUNT_IF_COPYABLE && !needed.has(word)) labels.delete(word);
  const inputs = Object.entries(inputCounters).map(
    ([name, counter]) => [name, [...counter.commonest(config.minWordCount).keys()]] as const,
  );
  const words = { ...Object.fromEntries(inputs), labels: [...labels.keys()] };
  const commonestLabel = isOfClasses ? words.labels[0] : commonest;
  const classWeights = isOfClasses ? weighClasses(labels, config) : {};
  const repeats = config.repeatWords ?? repeating >= LEAST_SHARE_OF_REPEATS * run.data.train.lines.length;
  const card = cardFor(run, words, { commonestLabel, classWeights, forbidsRepeats: !repeats });
  return { card, spec: specOfCard(architecture, card, words) };
}

async function countForNetwork(
  architecture: Architecture,
  { config, data, events }: TrainingContext,
): ReturnType<typeof countWords> {
  const { maxLabels } = config;
  const limits = { ...architecture.vocabularyLimits(config), labels: maxLabels, uncopyable: maxLabels, traits: null };
  const threads = Math.min(MOST_THREADS, usableCores(), Math.floor(data.train.lines.length / SAMPLES_A_THREAD));
  const filename = join(packageRoot, "dist", "counting-worker.js");
  const workerData: CountingSetup = { config, file: data.train.file };
  const pool =
    threads > 1 ? new Piscina({ filename, workerData, minThreads: threads, maxThreads: threads }) : undefined;
  // A worker's death also rejects its task, which is where it is reported.
  pool?.on("error", () => undefined);
  const spellLabel = config.task === "classification" ? classSpeller() : undefined;
  try {
    return await countWords(data.train, events, limits, networkWords(architecture, config), { pool, spellLabel });
  } finally {
    await pool?.destroy();
  }
}
