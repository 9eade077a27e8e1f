import type { Random } from "../core/random.js";
import type { Answer, Questions } from "./answerer.js";
import type { Encoding } from "./architecture.js";
import type { Batch, Blueprint } from "./blueprint.js";
import { prepareUpdate, type Update } from "./nn/adam.js";
import { Graph } from "./nn/graph.js";
import type { WeightValues } from "./nn/weight-specs.js";
import { Weights } from "./nn/weights.js";

/** A blueprint with weights, on the backend that is open. */
export class Network {
  readonly weights: Weights;

  constructor(
    readonly blueprint: Blueprint,
    values: WeightValues,
  ) {
    this.weights = new Weights(blueprint.weights, values);
  }

  /** Hands `use` the batch's mean loss and its gradients, which last until it settles. */
  async differentiate<Result>(
    batch: Batch,
    weightOf: (label: string) => number,
    random: Random,
    use: (loss: number, update: Update) => Result | Promise<Result>,
  ): Promise<Result> {
    const graph = new Graph(this.weights, random);
    try {
      const shares = Float32Array.from(batch.labels, (label) => weightOf(label) / batch.labels.length);
      const scores = await this.blueprint.head.score(graph, this.encode(graph, batch), batch.labels, shares);
      const loss = scores.reduce<number>((sum, score, row) => sum - shares[row] * (score ?? 0), 0);
      return await use(loss, await prepareUpdate(graph.backward()));
    } finally {
      graph.dispose();
    }
  }

  /** In the order in which the batch's samples were given. */
  async answer(batch: Batch, { search, withLikelihood, withVectors }: Questions): Promise<Answer[]> {
    const { head } = this.blueprint;
    const { labels, order, places } = batch;
    const graph = new Graph(this.weights);
    try {
      const encoding = this.encode(graph, batch);
      const guesses = search && (await head.guess(graph, encoding, search));
      const scores = withLikelihood ? await head.score(graph, encoding, labels, new Float32Array(labels.length)) : [];
      const vectors = withVectors ? await graph.read(head.vectors(graph, encoding)) : undefined;
      const width = (vectors?.length ?? 0) / labels.length;
      const answers: Answer[] = [];
      for (const [row, sample] of order.entries()) {
        const vector = vectors?.slice(row * width, (row + 1) * width);
        answers[sample] = {
          guess: guesses?.[row],
          logProbability: scores[row],
          vector,
          label: labels[row],
          places: places[row],
        };
      }
      return answers;
    } finally {
      graph.dispose();
    }
  }

  dispose(): void {
    this.weights.dispose();
  }

  private encode(graph: Graph, { input, layout }: Batch): Encoding {
    return this.blueprint.architecture.encode(graph, input, layout, this.blueprint.plan.config);
  }
}
