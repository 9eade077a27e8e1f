import { findNamed } from "../core/names.js";
import { Random } from "../core/random.js";
import type { StepConfig } from "../core/step.js";
import type { DecodedSample } from "../dataset/storage.js";
import type { Architecture, NetworkContext } from "./architecture.js";
import type { TrainingConfig } from "./config.js";
import { Classifier } from "./heads/classifier.js";
import { Decoder, type DecoderOptions } from "./heads/decoder.js";
import type { Head } from "./heads/head.js";
import { layOut, type BatchLayout } from "./nn/layout.js";
import type { WeightSpecs } from "./nn/weight-specs.js";
import { architectures } from "./registry.js";
import type { Unseen } from "./unseen.js";
import { subtokensOf } from "./words/bags.js";
import { openVocabularies, UNKNOWN, type WordLists } from "./words/vocabulary.js";

/** All that decides a model but its weights. Plain data. */
export interface NetworkConfig {
  readonly config: TrainingConfig;
  readonly storage: StepConfig;
  /** The model's own vocabularies, and `labels`. */
  readonly words: WordLists;
}

/** Samples as a network takes them. Plain data. Its rows are the samples by descending size. */
export interface Minibatch {
  /** For each row, its place among the samples given. */
  readonly order: readonly number[];
  readonly labels: readonly string[];
  /** For each row, the contexts or nodes that its items are. */
  readonly places: readonly ArrayLike<number>[];
  readonly layout: BatchLayout;
  readonly input: unknown;
}

/** Outside training, which contexts are read depends only on how many a sample has. */
export function fixedRandom(): Random {
  return new Random(0);
}

export function architectureOf({ name }: StepConfig): Architecture {
  return findNamed(name, architectures) as Architecture;
}

export function writesWordByWord(config: TrainingConfig): boolean {
  return config.task === "generation" && architectureOf(config).hasSummary;
}

/** What the vocabulary of labels holds of one: its words, or itself. */
export function labelParts(label: string, config: TrainingConfig): string[] {
  return writesWordByWord(config) ? subtokensOf(label, config.maxLabelWords as number) : [label];
}

/** A plan joined to its code. It touches no tensor, so workers have one too. */
export class NetworkSpec {
  readonly architecture: Architecture;
  readonly setting: NetworkContext;
  readonly head: Head;
  readonly weights: WeightSpecs;

  constructor(readonly plan: NetworkConfig) {
    const { config, storage, words } = plan;
    const vocabularies = openVocabularies(words);
    this.architecture = architectureOf(config);
    this.setting = { options: config, storage, vocabularies };
    const memorySize = this.architecture.memorySize(config);
    this.head = writesWordByWord(config)
      ? new Decoder(
          vocabularies.labels,
          memorySize,
          config as TrainingConfig & DecoderOptions,
          this.architecture.recurrence,
        )
      : new Classifier(vocabularies.labels, memorySize, this.architecture.hasSummary);
    this.weights = { ...this.architecture.weights(this.setting), ...this.head.weights };
  }

  /** `randomFor` gives each sample its own draw of contexts, so that none depends on its batch. */
  batch(samples: readonly DecodedSample[], randomFor: (sample: number) => Random): Minibatch {
    const selections = samples.map((sample, at) => this.architecture.select(sample, this.setting, randomFor(at)));
    const order = [...samples.keys()].sort(
      (one, other) => selections[other].items.length - selections[one].items.length,
    );
    const items = order.map((at) => selections[at].items);
    const layout = layOut(items.map(({ length }) => length));
    return {
      order,
      labels: order.map((at) => samples[at].label),
      places: order.map((at) => selections[at].places),
      layout,
      input: this.architecture.pack(items, layout, this.setting),
    };
  }

  countUnseen(sample: DecodedSample, unseen: Unseen): void {
    const { vocabularies } = this.setting;
    const { config } = this.plan;
    for (const [name, words] of Object.entries(this.architecture.wordsOf(sample, config))) {
      unseen.words += words.size;
      for (const word of words) if (vocabularies[name].idOf(word) === UNKNOWN) unseen.unseenWords++;
    }
    unseen.labels++;
    if (!this.hasWordsOf(sample.label)) unseen.unseenLabels++;
  }

  canGive(label: string): boolean {
    return this.hasWordsOf(label) && labelParts(label, this.plan.config).join("|") === label;
  }

  private hasWordsOf(label: string): boolean {
    return labelParts(label, this.plan.config).every((part) => this.setting.vocabularies.labels.idOf(part) !== UNKNOWN);
  }
}
