import type { Random } from "../core/random.js";
import type { Encoding } from "./heads/head.js";
import { joinVectors, meanEmbeddings } from "./joined-vector.js";
import type { Minibatch, NetworkSpec } from "./network-spec.js";
import type { RowGradient } from "./nn/adam.js";
import { Graph } from "./nn/graph.js";
import type { WeightValues } from "./nn/weight-specs.js";
import type { WeightStore } from "./nn/weight-store.js";
import type { PredictorOutput, PredictorRequest } from "./predictor.js";

export interface LossAndRows {
  readonly loss: number;
  readonly rows: readonly RowGradient[];
}

/** A network with its weights, on one thread. */
export class Network {
  constructor(
    private readonly spec: NetworkSpec,
    readonly store: WeightStore,
  ) {}

  /** The loss is the sum of each row's times its share. The store keeps the gradients, on the host in `dense`. */
  differentiate(batch: Minibatch, shares: Float32Array, random: Random, dense: WeightValues): Promise<LossAndRows> {
    return this.encode(batch, random, async (graph, encoding) => {
      const scoring = this.spec.head.score(graph, encoding, batch.labels, shares);
      const [scores, rows] = await Promise.all([scoring, graph.backward(dense)]);
      const loss = scores.reduce((sum, { logProbability }, row) => sum - shares[row] * (logProbability ?? 0), 0);
      return { loss, rows };
    });
  }

  /** In the order in which the batch's samples were given. */
  run(batch: Minibatch, { search, withLikelihood, withVectors }: PredictorRequest): Promise<PredictorOutput[]> {
    const { head } = this.spec;
    const { labels, order, places } = batch;
    return this.encode(batch, undefined, async (graph, encoding) => {
      const rankings = search && (await head.rank(graph, encoding, search));
      const scores = withLikelihood ? await head.score(graph, encoding, labels, new Float32Array(labels.length)) : [];
      const vectors = withVectors ? await this.vectors(graph, encoding, batch) : [];
      const outputs: PredictorOutput[] = [];
      for (const [row, sample] of order.entries()) {
        const answer = { ranking: rankings?.[row], ...scores[row], vector: vectors[row]?.slice() };
        outputs[sample] = { ...answer, label: labels[row], places: places[row] };
      }
      return outputs;
    });
  }

  private async vectors(graph: Graph, encoding: Encoding, { vectorWords }: Minibatch): Promise<Float32Array[]> {
    const ofHead = await graph.readRows(this.spec.head.vectors(graph, encoding));
    if (!vectorWords) return ofHead;
    return (await graph.readRows(meanEmbeddings(graph, vectorWords))).map((own, row) => joinVectors(own, ofHead[row]));
  }

  private async encode<Result>(
    { input, layout, offers }: Minibatch,
    random: Random | undefined,
    use: (graph: Graph, encoding: Encoding) => Promise<Result>,
  ): Promise<Result> {
    const { architecture, config } = this.spec;
    const graph = new Graph(this.store, random);
    try {
      return await use(graph, { ...architecture.encode(graph, input, layout, config), offers });
    } finally {
      graph.dispose();
    }
  }
}
