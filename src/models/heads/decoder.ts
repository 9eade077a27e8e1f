import type { Attention, Graph, Value } from "../nn/graph.js";
import { matrix, type WeightSpecs } from "../nn/weight-specs.js";
import { embedIds, subtokensOf } from "../words/bags.js";
import { UNKNOWN, type Vocabulary } from "../words/vocabulary.js";
import { beamSearch, type Hypothesis } from "./beam-search.js";
import { Copier, copyWeights } from "./copier.js";
import type { DecoderLayers, DecoderState } from "./decoder-layers.js";
import { logsOfTargets, type Encoding, type Head, type Likelihood, type Ranking, type SearchOptions } from "./head.js";

export interface DecoderOptions {
  readonly maxLabelWords: number;
  readonly copy: boolean;
  readonly lengthPower?: number;
  readonly forbidsRepeats?: boolean;
}

/** A label so far, and the words that it goes on by. Before its first word comes an undefined one. */
interface Continued {
  readonly sample: number;
  readonly previous: number;
  readonly words: readonly (string | undefined)[];
}

const OUTPUT = "decoder.output";

/** Writes a label word by word. Its outcomes are the unknown word, the vocabulary, the label's end, and then the offers. */
export class Decoder implements Head {
  readonly weights: WeightSpecs;
  private readonly end: number;

  constructor(
    private readonly words: Vocabulary,
    private readonly layers: DecoderLayers,
    memorySize: number,
    private readonly options: DecoderOptions,
  ) {
    this.end = words.size;
    this.weights = {
      ...layers.weights,
      [OUTPUT]: matrix(words.size + 1, layers.featureSize),
      ...(options.copy && copyWeights(layers, memorySize)),
    };
  }

  async score(
    graph: Graph,
    encoding: Encoding,
    labels: readonly string[],
    shares: Float32Array,
  ): Promise<Likelihood[]> {
    const copier = this.copierOf(graph, encoding);
    const sequences = labels.map((label) => subtokensOf(label, this.options.maxLabelWords));
    const continued = sequences.map((words, sample) => ({ sample, previous: sample, words: [undefined, ...words] }));
    const { logits } = this.advance(graph, encoding, this.layers.start(graph, encoding), continued, copier);
    const targets = sequences.flatMap((words, sample) => [
      ...words.map((word) => this.outcomesOf(word, copier?.offersOf[sample])),
      [this.end],
    ]);
    const owners = continued.flatMap(({ sample, words }) => words.map(() => sample));
    const rowShares = Float32Array.from(owners, (sample) => shares[sample]);
    const logs = logsOfTargets(await graph.crossEntropy(logits, targets, rowShares), rowShares);
    const sums = sequences.map((words, sample) => ({
      logProbability: 0,
      isPartial: words.join("|") !== labels[sample],
    }));
    for (const [row, sample] of owners.entries()) {
      const isUnknown = targets[row][0] === UNKNOWN;
      sums[sample].isPartial ||= isUnknown;
      // Validation leaves out unknown words. Training has few, so their probability only falls and would hide all progress.
      if (!isUnknown || shares[sample] > 0) sums[sample].logProbability += logs[row];
    }
    return sums;
  }

  async rank(graph: Graph, encoding: Encoding, { top, beam, withAttention }: SearchOptions): Promise<Ranking[]> {
    const copier = this.copierOf(graph, encoding);
    const { sizes } = encoding.memory.layout;
    const spellers = sizes.map((_, sample) => new Speller(this.words, copier?.offersOf[sample]));
    let state = this.layers.start(graph, encoding);
    const { maxLabelWords: maxWords, lengthPower, forbidsRepeats } = this.options;
    const search = { samples: sizes.length, width: Math.max(top, beam), maxWords, lengthPower, forbidsRepeats };
    const freeAllBut = graph.mark();
    const found = await beamSearch(search, async (open) => {
      freeAllBut(state.values);
      const continued = open.map(({ sample, previous, words }) => {
        return {
          sample,
          previous,
          words: [words.length > 0 ? spellers[sample].wordOf(words[words.length - 1]) : undefined],
        };
      });
      const { logits, attention, next } = this.advance(graph, encoding, state, continued, copier);
      state = next;
      const rows = await graph.probabilities(logits);
      return {
        probabilities: rows.map((row, at) => spellers[open[at].sample].byWord(row)),
        attention: withAttention ? await attention.weights() : undefined,
      };
    });
    return found.map((hypotheses, sample) => ({
      candidates: hypotheses.slice(0, top).map(({ words, logProbability }) => ({
        prediction: words.map((word) => spellers[sample].wordOf(word)).join("|"),
        score: Math.exp(logProbability),
      })),
      attention: withAttention ? meanAttention(hypotheses[0]) : undefined,
    }));
  }

  vectors(_: Graph, { summary }: Encoding): Value {
    return summary as Value;
  }

  private copierOf(graph: Graph, { memory, offers }: Encoding): Copier | undefined {
    return offers && new Copier(graph, this.layers, memory, offers);
  }

  /** All that spell the word, or else the unknown word. */
  private outcomesOf(word: string, offers?: ReadonlyMap<string, readonly number[]>): number[] {
    const id = this.words.idOf(word);
    const copies = offers?.get(word)?.map((offer) => this.end + 1 + offer) ?? [];
    return id === UNKNOWN && copies.length > 0 ? copies : [id, ...copies];
  }

  /** The labels come in the order of their samples. */
  private advance(
    graph: Graph,
    { memory }: Encoding,
    state: DecoderState,
    labels: readonly Continued[],
    copier: Copier | undefined,
  ): { logits: Value; attention: Attention; next: DecoderState } {
    const { table, vocabulary } = this.layers;
    const rows = labels.flatMap(({ sample, words }) => words.map((word) => ({ sample, word })));
    const ofSamples = memory.layout.sizes.map(() => 0);
    for (const { sample } of rows) ofSamples[sample]++;
    const ids = Int32Array.from(rows, ({ word }) => (word === undefined ? vocabulary.size : vocabulary.idOf(word)));
    const embedded = graph.add(embedIds(graph, table, ids));
    const { features, attention, next } = state.advance(copier?.read(embedded, rows) ?? embedded, {
      previous: labels.map(({ previous }) => previous),
      lengths: labels.map(({ words }) => words.length),
      ofSamples,
    });
    const logits = graph.logits(features, OUTPUT);
    return { logits: copier ? graph.concat([logits, copier.logits(features, ofSamples)], 1) : logits, attention, next };
  }
}

/** Numbers the words that one sample's label can have: the vocabulary's, and then those that only its input has. */
class Speller {
  private readonly ownWords: string[] = [];
  private readonly idOfOffer: number[] = [];

  constructor(
    private readonly vocabulary: Vocabulary,
    offers: ReadonlyMap<string, readonly number[]> = new Map(),
  ) {
    for (const [word, own] of offers) {
      const id = vocabulary.idOf(word) || vocabulary.size + this.ownWords.push(word) - 1;
      for (const offer of own) this.idOfOffer[offer] = id;
    }
  }

  wordOf(id: number): string {
    return this.ownWords[id - this.vocabulary.size] ?? this.vocabulary.wordOf(id);
  }

  /** Turns the probabilities of the outcomes, in place, into those of the words and then of the end. */
  byWord(outcomes: Float32Array): Float32Array {
    const { size } = this.vocabulary;
    const [ofEnd, ofOffers] = [outcomes[size], outcomes.slice(size + 1)];
    const words = outcomes.subarray(0, size + this.ownWords.length + 1).fill(0, size);
    this.idOfOffer.forEach((id, offer) => (words[id] += ofOffers[offer]));
    words[words.length - 1] = ofEnd;
    return words;
  }
}

function meanAttention({ attention }: Hypothesis): Float32Array {
  return attention[0].map((_, item) => attention.reduce((sum, weights) => sum + weights[item], 0) / attention.length);
}
