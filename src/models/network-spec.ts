import { classSpeller } from "../core/classes.js";
import { Random } from "../core/random.js";
import type { StepConfig } from "../core/step.js";
import type { DecodedSample } from "../dataset/storage.js";
import type { Architecture, NetworkContext } from "./architecture.js";
import type { TrainingConfig } from "./config.js";
import { Classifier } from "./heads/classifier.js";
import { Decoder, type DecoderOptions } from "./heads/decoder.js";
import type { Head } from "./heads/head.js";
import type { Unseen } from "./model.js";
import { layOut, type BatchLayout } from "./nn/layout.js";
import type { WeightSpecs } from "./nn/weight-specs.js";
import { readVocabularies, storageOf, type ModelCard } from "./saved/model-files.js";
import { subtokensOf } from "./words/bags.js";
import { UNKNOWN, Vocabulary, type WordLists } from "./words/vocabulary.js";

/** With an architecture, this decides all of a network but its weights. Plain data, which goes to worker threads. */
export interface NetworkConfig {
  readonly config: TrainingConfig;
  readonly storage: StepConfig;
  /** The architecture's vocabularies, and `labels`. */
  readonly words: WordLists;
}

/** Samples as a network takes them: a row for each, the largest first. Plain data, which comes from worker threads. */
export interface Minibatch {
  /** For each row, its index among the samples that were given. */
  readonly order: readonly number[];
  readonly labels: readonly string[];
  /** For each row, which contexts, nodes or words of the sample were selected. */
  readonly places: readonly ArrayLike<number>[];
  readonly layout: BatchLayout;
  readonly input: unknown;
}

/** Outside training, a sample always gets the same draw of contexts. */
export function fixedRandom(): Random {
  return new Random(0);
}

function hasDecoder(architecture: Architecture, config: TrainingConfig): boolean {
  return config.task === "generation" && architecture.hasSummary;
}

/** A label's entries in the vocabulary of labels: its words for a decoder, and otherwise the whole label. */
export function labelParts(label: string, architecture: Architecture, config: TrainingConfig): string[] {
  return hasDecoder(architecture, config) ? subtokensOf(label, config.maxLabelWords as number) : [label];
}

/** A network without its weights. It touches no tensor, so a worker thread can make batches with it. */
export class NetworkSpec implements NetworkConfig {
  readonly config: TrainingConfig;
  readonly storage: StepConfig;
  readonly words: WordLists;
  readonly classes?: readonly string[];
  readonly hasDecoder: boolean;
  readonly head: Head;
  readonly weights: WeightSpecs;
  readonly context: NetworkContext;
  /** A sample's class as this model spells it. */
  private readonly spell: (label: string) => string;

  constructor(
    readonly architecture: Architecture,
    { config, storage, words }: NetworkConfig,
  ) {
    [this.config, this.storage, this.words] = [config, storage, words];
    if (config.task === "classification") this.classes = words.labels;
    const [known, spellClass] = [new Set(this.classes), classSpeller(this.classes)];
    this.spell = (label) => (!this.classes || known.has(label) ? label : spellClass(label));
    const vocabularies = Object.fromEntries(Object.entries(words).map(([name, list]) => [name, new Vocabulary(list)]));
    this.context = { options: config, storage, vocabularies };
    const memorySize = architecture.memorySize(config);
    this.hasDecoder = hasDecoder(architecture, config);
    this.head = this.hasDecoder
      ? new Decoder(vocabularies.labels, memorySize, config as TrainingConfig & DecoderOptions, architecture.recurrence)
      : new Classifier(vocabularies.labels, memorySize, architecture.hasSummary);
    this.weights = { ...architecture.weights(this.context), ...this.head.weights };
  }

  /** `randomFor` gives each sample its own draw of contexts, so that none depends on its batch. */
  batch(samples: readonly DecodedSample[], randomFor: (sample: number) => Random): Minibatch {
    const selections = samples.map((sample, at) => this.architecture.select(sample, this.context, randomFor(at)));
    const order = [...samples.keys()].sort(
      (one, other) => selections[other].items.length - selections[one].items.length,
    );
    const items = order.map((at) => selections[at].items);
    const layout = layOut(items.map(({ length }) => length));
    return {
      order,
      labels: order.map((at) => this.spell(samples[at].label)),
      places: order.map((at) => selections[at].places),
      layout,
      input: this.architecture.pack(items, layout, this.context),
    };
  }

  countUnseen(sample: DecodedSample, unseen: Unseen): void {
    const { vocabularies } = this.context;
    for (const [name, words] of Object.entries(this.architecture.wordsOf(sample, this.config))) {
      unseen.words += words.size;
      for (const word of words) if (vocabularies[name].idOf(word) === UNKNOWN) unseen.unseenWords++;
    }
    unseen.labels++;
    if (!this.knowsAll(labelParts(this.spell(sample.label), this.architecture, this.config))) unseen.unseenLabels++;
  }

  canGive(label: string): boolean {
    const parts = labelParts(label, this.architecture, this.config);
    return this.knowsAll(parts) && parts.join("|") === label;
  }

  private knowsAll(parts: readonly string[]): boolean {
    return parts.every((part) => this.context.vocabularies.labels.idOf(part) !== UNKNOWN);
  }
}

export async function readNetworkSpec(
  architecture: Architecture,
  folder: string,
  card: ModelCard,
): Promise<NetworkSpec> {
  const words = await readVocabularies(folder, card);
  return new NetworkSpec(architecture, { config: card.config, storage: storageOf(card), words });
}
