import type { Random } from "../core/random.js";
import type { Encoding } from "./heads/head.js";
import type { Minibatch, NetworkSpec } from "./network-spec.js";
import { Graph, type Gradients } from "./nn/graph.js";
import type { WeightValues } from "./nn/weight-specs.js";
import { Weights } from "./nn/weights.js";
import type { PredictorOutput, PredictorRequest } from "./predictor.js";

/** A network with its weights, on the backend that is open. */
export class Network {
  readonly weights: Weights;

  constructor(
    readonly spec: NetworkSpec,
    values: WeightValues,
  ) {
    this.weights = new Weights(spec.weights, values);
  }

  /** Hands `use` the batch's mean loss and its gradients, which are freed when `use` is done. */
  async differentiate<Result>(
    batch: Minibatch,
    weightOf: (label: string) => number,
    random: Random,
    use: (loss: number, gradients: Gradients) => Result | Promise<Result>,
  ): Promise<Result> {
    const graph = new Graph(this.weights, random);
    try {
      const shares = Float32Array.from(batch.labels, (label) => weightOf(label) / batch.labels.length);
      const scores = await this.spec.head.score(graph, this.encode(graph, batch), batch.labels, shares);
      const loss = scores.reduce<number>((sum, score, row) => sum - shares[row] * (score ?? 0), 0);
      return await use(loss, await graph.backward());
    } finally {
      graph.dispose();
    }
  }

  /** In the order in which the batch's samples were given. */
  async run(batch: Minibatch, { search, withLikelihood, withVectors }: PredictorRequest): Promise<PredictorOutput[]> {
    const { head } = this.spec;
    const { labels, order, places } = batch;
    const graph = new Graph(this.weights);
    try {
      const encoding = this.encode(graph, batch);
      const rankings = search && (await head.rank(graph, encoding, search));
      const scores = withLikelihood ? await head.score(graph, encoding, labels, new Float32Array(labels.length)) : [];
      const vectors = withVectors ? await graph.readRows(head.vectors(graph, encoding)) : [];
      const outputs: PredictorOutput[] = [];
      for (const [row, sample] of order.entries()) {
        const answer = { ranking: rankings?.[row], logProbability: scores[row], vector: vectors[row]?.slice() };
        outputs[sample] = { ...answer, label: labels[row], places: places[row] };
      }
      return outputs;
    } finally {
      graph.dispose();
    }
  }

  dispose(): void {
    this.weights.dispose();
  }

  private encode(graph: Graph, { input, layout }: Minibatch): Encoding {
    return this.spec.architecture.encode(graph, input, layout, this.spec.config);
  }
}
