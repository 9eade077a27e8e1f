import type { Attention, Graph, Value } from "../nn/graph.js";
import { matrix, type WeightSpecs } from "../nn/weight-specs.js";
import { UNKNOWN, type Vocabulary } from "../words/vocabulary.js";
import {
  logsOfTargets,
  likeliest,
  type Encoding,
  type Ranking,
  type Head,
  type Likelihood,
  type SearchOptions,
} from "./head.js";

const QUERY = "classifier.query";
const OUTPUT = "classifier.output";

/** A softmax over whole labels, from the memory pooled by attention and, where there is one, the summary. */
export class Classifier implements Head {
  readonly weights: WeightSpecs;

  constructor(
    private readonly labels: Vocabulary,
    memorySize: number,
    hasSummary: boolean,
    private readonly attentionScale: number,
  ) {
    this.weights = {
      [QUERY]: matrix(1, memorySize),
      [OUTPUT]: matrix(labels.words.length, hasSummary ? 2 * memorySize : memorySize),
    };
  }

  async score(
    graph: Graph,
    encoding: Encoding,
    labels: readonly string[],
    shares: Float32Array,
  ): Promise<Likelihood[]> {
    const ids = labels.map((label) => this.labels.idOf(label));
    const targets = ids.map((id) => [Math.max(id - 1, 0)]);
    const known = shares.map((share, row) => (ids[row] === UNKNOWN ? 0 : share));
    const picked = await graph.crossEntropy(graph.logits(this.vectors(graph, encoding), OUTPUT), targets, known);
    return logsOfTargets(picked, known).map((log, row) => ({ logProbability: ids[row] === UNKNOWN ? null : log }));
  }

  async rank(graph: Graph, encoding: Encoding, { top, withAttention }: SearchOptions): Promise<Ranking[]> {
    const { features, attention } = this.pool(graph, encoding);
    const rows = await graph.probabilities(graph.logits(features, OUTPUT));
    const weights = withAttention ? await attention.weights() : [];
    return rows.map((probabilities, row) => ({
      candidates: likeliest(this.labels.words, probabilities, top),
      probabilities,
      attention: weights[row],
    }));
  }

  vectors(graph: Graph, encoding: Encoding): Value {
    return this.pool(graph, encoding).features;
  }

  private pool(graph: Graph, { memory, summary }: Encoding): { features: Value; attention: Attention } {
    const attention = memory.pool(QUERY, this.attentionScale);
    return { attention, features: summary ? graph.concat([summary, attention.context], 1) : attention.context };
  }
}
