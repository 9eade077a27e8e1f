import { classSpeller } from "../core/classes.js";
import { Random } from "../core/random.js";
import type { StepConfig } from "../core/step.js";
import type { DecodedSample } from "../dataset/storage.js";
import type { Architecture, NetworkContext } from "./architecture.js";
import type { TrainingConfig } from "./config.js";
import { Classifier } from "./heads/classifier.js";
import { Decoder, type DecoderOptions } from "./heads/decoder.js";
import type { Head } from "./heads/head.js";
import { packOffers, type Offers } from "./heads/offers.js";
import { recurrentLayers, type RecurrentOptions } from "./heads/recurrent-layers.js";
import { packWordShares, type WordShares } from "./joined-vector.js";
import type { Unseen } from "./model.js";
import { layOut, type BatchLayout } from "./nn/layout.js";
import { lstm } from "./nn/lstm.js";
import type { WeightSpecs } from "./nn/weight-specs.js";
import { readVocabularies, storageOf, type ModelCard } from "./saved/model-files.js";
import { subtokensOf } from "./words/bags.js";
import { copiesText } from "./words/text.js";
import { UNKNOWN, Vocabulary, type WordLists } from "./words/vocabulary.js";

/** With an architecture, this decides all of a network but its weights. Plain data, which goes to worker threads. */
export interface NetworkConfig {
  readonly config: TrainingConfig;
  readonly storage: StepConfig;
  /** The architecture's vocabularies, and `labels`. */
  readonly words: WordLists;
  readonly forbidsRepeats?: boolean;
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
  readonly offers?: Offers;
  readonly vectorWords?: WordShares;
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

/** Undefined for a network that does not copy. */
export function copyingOf(architecture: Architecture, config: TrainingConfig): Architecture["copying"] {
  return config.copy && hasDecoder(architecture, config) ? architecture.copying : undefined;
}

/** A network without its weights. It touches no tensor, so a worker thread can make batches with it. */
export class NetworkSpec implements NetworkConfig {
  readonly config: TrainingConfig;
  readonly storage: StepConfig;
  readonly words: WordLists;
  readonly forbidsRepeats?: boolean;
  readonly classes?: readonly string[];
  readonly hasDecoder: boolean;
  readonly head: Head;
  readonly weights: WeightSpecs;
  readonly context: NetworkContext;
  /** A sample's class as this model spells it. */
  private readonly spell: (label: string) => string;

  constructor(
    readonly architecture: Architecture,
    { config, storage, words, forbidsRepeats }: NetworkConfig,
  ) {
    [this.config, this.storage, this.words, this.forbidsRepeats] = [config, storage, words, forbidsRepeats];
    if (config.task === "classification") this.classes = words.labels;
    const [known, spellClass] = [new Set(this.classes), classSpeller(this.classes)];
    this.spell = (label) => (!this.classes || known.has(label) ? label : spellClass(label));
    const vocabularies = Object.fromEntries(Object.entries(words).map(([name, list]) => [name, new Vocabulary(list)]));
    this.context = { options: config, storage, vocabularies };
    this.hasDecoder = hasDecoder(architecture, config);
    this.head = this.makeHead();
    this.weights = { ...architecture.weights(this.context), ...this.head.weights };
  }

  /** `randomFor` gives each sample its own draw of contexts, so that none depends on its batch. */
  batch(samples: readonly DecodedSample[], randomFor: (sample: number) => Random, withVectors = false): Minibatch {
    const selections = samples.map((sample, at) => this.architecture.select(sample, this.context, randomFor(at)));
    const order = [...samples.keys()].sort(
      (one, other) => selections[other].items.length - selections[one].items.length,
    );
    const items = order.map((at) => selections[at].items);
    const layout = layOut(items.map(({ length }) => length));
    const copying = copyingOf(this.architecture, this.config);
    const sources = copying && items.map((own) => copying.sourcesOf(own, this.config));
    const words = withVectors && this.hasDecoder ? this.architecture.vectorWords : undefined;
    return {
      order,
      labels: order.map((at) => this.spell(samples[at].label)),
      places: order.map((at) => selections[at].places),
      layout,
      input: this.architecture.pack(items, layout, this.context),
      offers: sources && packOffers(sources, layout, copiesText(samples[0], this.config)),
      vectorWords:
        words &&
        packWordShares(
          words.table,
          order.map((at) => words.idsOf(samples[at], this.context)),
        ),
    };
  }

  countUnseen(sample: DecodedSample, unseen: Unseen): void {
    const { architecture, config } = this;
    const { vocabularies } = this.context;
    const inputs = architecture.wordsOf(sample, config);
    for (const [name, words] of Object.entries(inputs)) {
      unseen.words += words.size;
      for (const word of words) if (vocabularies[name].idOf(word) === UNKNOWN) unseen.unseenWords++;
    }
    const copying = copyingOf(architecture, config);
    const canWrite = (word: string): boolean =>
      vocabularies.labels.idOf(word) !== UNKNOWN || (copying !== undefined && inputs[copying.vocabulary].has(word));
    unseen.labels++;
    if (!labelParts(this.spell(sample.label), architecture, config).every(canWrite)) unseen.unseenLabels++;
  }

  private makeHead(): Head {
    const { architecture, context } = this;
    const { labels } = context.vocabularies;
    const options = this.config as TrainingConfig & DecoderOptions & RecurrentOptions;
    const memorySize = architecture.memorySize(options);
    if (!this.hasDecoder) {
      const scale = (this.config.attentionScale as number | undefined) ?? memorySize ** -0.5;
      return new Classifier(labels, memorySize, architecture.hasSummary, scale);
    }
    const layers = architecture.decoder?.(context) ?? recurrentLayers(lstm, labels, memorySize, options);
    return new Decoder(labels, layers, memorySize, { ...options, forbidsRepeats: this.forbidsRepeats });
  }
}

export function specOfCard(architecture: Architecture, card: ModelCard, words: WordLists): NetworkSpec {
  const { config, forbidsRepeats } = card;
  return new NetworkSpec(architecture, { config, storage: storageOf(card), words, forbidsRepeats });
}

export async function readNetworkSpec(
  architecture: Architecture,
  folder: string,
  card: ModelCard,
): Promise<NetworkSpec> {
  return specOfCard(architecture, card, await readVocabularies(folder, card));
}
