import type { Gradients, RowGradient } from "./graph.js";
import type { Tensor } from "./kernels.js";
import type { WeightValues } from "./weight-specs.js";
import { Weights } from "./weights.js";

const FIRST_DECAY = 0.9;
const SECOND_DECAY = 0.999;
const EPSILON = 1e-8;

/** Decayed sums of the gradients and of their squares. Adam's means are these times a constant. */
export interface AdamMoments {
  readonly first: WeightValues;
  readonly second: WeightValues;
}

/** Adam, lazy in the embedding tables: a row that a batch does not use keeps its values and its moments. */
export class Adam {
  private readonly first: Weights;
  private readonly second: Weights;

  constructor(
    private readonly weights: Weights,
    moments?: AdamMoments,
  ) {
    this.first = new Weights(weights.specs, moments?.first ?? new Map());
    this.second = new Weights(weights.specs, moments?.second ?? new Map());
  }

  /** `step` counts from 1. The gradients are first multiplied by `scale`. */
  apply({ dense, tables }: Gradients, step: number, learningRate: number, scale: number): void {
    const firstToMean = (1 - FIRST_DECAY) / (1 - FIRST_DECAY ** step);
    const secondToMean = (1 - SECOND_DECAY) / (1 - SECOND_DECAY ** step);
    const rate = (learningRate * firstToMean) / Math.sqrt(secondToMean);
    const floor = EPSILON ** 2 / secondToMean;
    for (const [name, gradient] of dense) this.applyDense(name, gradient, rate, floor, scale);
    for (const [name, gradients] of tables) this.applyRows(name, gradients, rate, floor, scale);
  }

  async moments(): Promise<AdamMoments> {
    return { first: await this.first.values(), second: await this.second.values() };
  }

  dispose(): void {
    this.first.dispose();
    this.second.dispose();
  }

  private applyDense(name: string, raw: Tensor, rate: number, floor: number, scale: number): void {
    this.weights.update(name, (kernels, weight) => {
      const gradient = scale === 1 ? raw : kernels.multiply(raw, kernels.scalar(scale));
      const first = this.first.update(name, (own, old) =>
        own.add(own.multiply(old, own.scalar(FIRST_DECAY)), gradient),
      );
      const second = this.second.update(name, (own, old) =>
        own.add(own.multiply(old, own.scalar(SECOND_DECAY)), own.multiply(gradient, gradient)),
      );
      const direction = kernels.multiply(first, kernels.rsqrt(kernels.add(second, kernels.scalar(floor))));
      return kernels.subtract(weight, kernels.multiply(direction, kernels.scalar(rate)));
    });
  }

  private applyRows(name: string, { rows, values }: RowGradient, rate: number, floor: number, scale: number): void {
    const { columns } = this.weights.specs[name];
    const [weights, firsts, seconds] = [this.weights, this.first, this.second].map((holder) => holder.table(name));
    for (let index = 0, from = 0; index < rows.length; index++) {
      for (let at = rows[index] * columns, end = at + columns; at < end; at++) {
        const gradient = scale * values[from++];
        const first = FIRST_DECAY * firsts[at] + gradient;
        const second = SECOND_DECAY * seconds[at] + gradient * gradient;
        firsts[at] = first;
        seconds[at] = second;
        weights[at] -= (rate * first) / Math.sqrt(second + floor);
      }
    }
  }
}
