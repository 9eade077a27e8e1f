// Reverse-mode differentiation of one batch. The tape of TensorFlow.js copies what it saves and reshapes what it
// returns, which makes a recurrent step about four times as slow, and its gradient of a lookup is as large as the table.
import type { Random } from "../../core/random.js";
import { Kernels, readFloats, type Tensor } from "./kernels.js";
import type { Weights } from "./weights.js";

/** A tensor of the forward pass. */
export interface Value {
  readonly tensor: Tensor;
  /** The terms of its gradient so far. Null where no gradient is needed. */
  readonly gradients: Tensor[] | null;
}

/** The gradient of some rows of an embedding table, on the host. */
export interface RowGradient {
  readonly rows: Int32Array;
  readonly values: Float32Array;
}

export interface Gradients {
  readonly dense: ReadonlyMap<string, Tensor>;
  readonly tables: ReadonlyMap<string, RowGradient>;
  readonly norm: number;
}

export class Graph {
  private readonly kernels = new Kernels();
  private readonly tape: (() => void)[] = [];
  private readonly denseValues = new Map<string, Value>();
  private readonly recurrences = new Map<Value, { inputs: Tensor[]; gradients: Tensor[]; transposed?: Tensor }>();
  private readonly lookups = new Map<string, { rows: Int32Array; value: Value }>();

  /** A graph with `random`, which drives dropout, is for training: it records each op for `backward`. */
  constructor(
    private readonly weights: Weights,
    private readonly random?: Random,
  ) {}

  constant(values: Float32Array, shape: number[]): Value {
    return { tensor: this.kernels.hold(this.kernels.floats(values, shape)), gradients: null };
  }

  weight(name: string): Value {
    const gradients = this.random ? [] : null;
    const value = this.denseValues.get(name) ?? { tensor: this.weights.tensor(name), gradients };
    this.denseValues.set(name, value);
    return value;
  }

  /** Copies distinct rows of an embedding table to the backend. Call it at most once for each table. */
  lookup(table: string, rows: Int32Array): Value {
    const shape = [rows.length, this.weights.specs[table].columns];
    const value = this.valueOf(this.kernels.floats(this.weights.rows(table, rows), shape));
    this.lookups.set(table, { rows, value });
    return value;
  }

  linear(x: Value, name: string): Value {
    return this.matMul(x, this.weight(name));
  }

  /**
   * `linear` for a weight that every step of a recurrence uses. A step has few rows, so most of its time goes into reading
   * the weight. The backward pass therefore transposes the weight once, and finds its gradient in one product for all steps.
   */
  recurrentLinear(x: Value, name: string): Value {
    const { kernels } = this;
    const weight = this.weight(name);
    if (x.tensor.shape[0] > 2 * weight.tensor.shape[0]) return this.matMul(x, weight);
    const steps = this.recurrences.get(weight) ?? { inputs: [], gradients: [] };
    this.recurrences.set(weight, steps);
    return this.record(kernels.matMul(x.tensor, weight.tensor), (dy) => {
      steps.transposed ??= kernels.hold(kernels.transpose(weight.tensor));
      this.addGradient(x, kernels.matMul(dy, steps.transposed));
      steps.inputs.push(kernels.hold(x.tensor));
      steps.gradients.push(kernels.hold(dy));
    });
  }

  /** Of two matrices, or of two stacks of them. */
  matMul(a: Value, b: Value, transposeB = false): Value {
    const { kernels } = this;
    return this.record(kernels.matMul(a.tensor, b.tensor, false, transposeB), (dy) => {
      if (a.gradients) this.addGradient(a, kernels.matMul(dy, b.tensor, false, !transposeB));
      if (b.gradients)
        this.addGradient(b, transposeB ? kernels.matMul(dy, a.tensor, true) : kernels.matMul(a.tensor, dy, true));
    });
  }

  /** Only a constant may be broadcast. */
  add(...terms: Value[]): Value {
    const { kernels } = this;
    const tensors = terms.map(({ tensor }) => tensor);
    const sum = terms.length === 2 ? kernels.add(tensors[0], tensors[1]) : kernels.addAll(tensors);
    return this.record(sum, (dy) => terms.forEach((term) => this.addGradient(term, dy)));
  }

  /** Adds a weight of one row to every row. */
  addBias(x: Value, name: string): Value {
    const bias = this.weight(name);
    return this.record(this.kernels.add(x.tensor, bias.tensor), (dy) => {
      this.addGradient(x, dy);
      this.addGradient(bias, this.kernels.sum(dy, 0));
    });
  }

  multiply(a: Value, b: Value): Value {
    const { kernels } = this;
    return this.record(kernels.multiply(a.tensor, b.tensor), (dy) => {
      if (a.gradients) this.addGradient(a, kernels.multiply(dy, b.tensor));
      if (b.gradients) this.addGradient(b, kernels.multiply(dy, a.tensor));
    });
  }

  sigmoid(x: Value): Value {
    const y = this.kernels.sigmoid(x.tensor);
    return this.record(y, (dy) => this.addGradient(x, this.kernels.sigmoidGradient(y, dy)));
  }

  tanh(x: Value): Value {
    const y = this.kernels.tanh(x.tensor);
    return this.record(y, (dy) => this.addGradient(x, this.kernels.tanhGradient(y, dy)));
  }

  /** Over the last axis. */
  softmax(x: Value): Value {
    const { kernels } = this;
    const y = kernels.softmax(x.tensor);
    return this.record(y, (dy) => {
      const mean = kernels.sum(kernels.multiply(dy, y), y.rank - 1);
      this.addGradient(x, kernels.multiply(y, kernels.subtract(dy, mean)));
    });
  }

  /** Does nothing outside training. */
  dropout(x: Value, rate: number): Value {
    const { random } = this;
    if (!random || rate === 0) return x;
    const mask = new Float32Array(x.tensor.size);
    const scale = 1 / (1 - rate);
    for (let at = 0; at < mask.length; at++) mask[at] = scale * Number(random.fraction() >= rate);
    return this.multiply(x, this.constant(mask, x.tensor.shape));
  }

  /** Picks rows. */
  gather(x: Value, rows: Int32Array): Value {
    const { kernels } = this;
    if (rows.length === x.tensor.shape[0] && rows.every((row, at) => row === at)) return x;
    const indices = kernels.hold(kernels.indices(rows));
    return this.record(kernels.gather(x.tensor, indices), (dy) => {
      if (x.gradients) this.addGradient(x, kernels.segmentSum(dy, indices, x.tensor.shape[0]));
    });
  }

  /** Adds each row into the one of `count` new rows that `owners` names. */
  segmentSum(x: Value, owners: Int32Array, count: number): Value {
    const { kernels } = this;
    const indices = kernels.hold(kernels.indices(owners));
    return this.record(kernels.segmentSum(x.tensor, indices, count), (dy) =>
      this.addGradient(x, kernels.gather(dy, indices)),
    );
  }

  reshape(x: Value, shape: number[]): Value {
    return this.record(this.kernels.reshape(x.tensor, shape), (dy) => {
      this.addGradient(x, this.kernels.reshape(dy, x.tensor.shape));
    });
  }

  concat(parts: readonly Value[], axis: number): Value {
    if (parts.length === 1) return parts[0];
    const tensors = parts.map(({ tensor }) => tensor);
    return this.record(this.kernels.concat(tensors, axis), (dy) => {
      const sizes = tensors.map(({ shape }) => shape[axis]);
      this.kernels.split(dy, sizes, axis).forEach((gradient, at) => this.addGradient(parts[at], gradient));
    });
  }

  split(x: Value, sizes: readonly number[], axis: number): Value[] {
    if (sizes.length === 1) return [x];
    const { kernels } = this;
    const parts = kernels.split(x.tensor, sizes, axis).map((tensor) => this.valueOf(tensor));
    this.onBackward(parts, () => {
      const gradients = parts.map((part) => this.gradientOf(part) ?? kernels.zeros(part.tensor.shape));
      this.addGradient(x, kernels.concat(gradients, axis));
    });
    return parts;
  }

  /**
   * The probability of each row's target, under a softmax over `features` times a weight with a row for each outcome.
   * The sum of `-shares[row] * log(probability)` becomes the loss that `backward` differentiates.
   */
  crossEntropy(features: Value, name: string, targets: Int32Array, shares: Float32Array): Promise<Float32Array> {
    const { kernels } = this;
    const weight = this.weight(name);
    const outcomes = weight.tensor.shape[0];
    const all = this.valueOf(kernels.softmax(kernels.matMul(features.tensor, weight.tensor, false, true)));
    const cells = kernels.indices(targets.map((target, row) => row * outcomes + target));
    const picked = kernels.hold(kernels.gather(kernels.reshape(all.tensor, [all.tensor.size]), cells));
    this.onBackward([all], () => {
      const errors = kernels.subtract(all.tensor, kernels.oneHot(kernels.indices(targets), outcomes));
      // The shares scale the narrow side of each product, not the errors, which are a vocabulary wide.
      const scale = kernels.floats(shares, [shares.length, 1]);
      this.addGradient(features, kernels.multiply(kernels.matMul(errors, weight.tensor), scale));
      this.addGradient(weight, kernels.matMul(errors, kernels.multiply(features.tensor, scale), true));
    });
    return readFloats(picked);
  }

  /** Each row's probability of every outcome, under the same softmax. */
  probabilities(features: Value, name: string): Promise<Float32Array[]> {
    return this.readRows(this.softmax(this.matMul(features, this.weight(name), true)));
  }

  /** A row runs along the last axis. The rows are views of one array. */
  async readRows({ tensor }: Value): Promise<Float32Array[]> {
    const all = await readFloats(tensor);
    const width = tensor.shape[tensor.rank - 1];
    return Array.from({ length: all.length / width }, (_, row) => all.subarray(row * width, (row + 1) * width));
  }

  /** For decoding. Returns a function that frees every tensor made since this call, except the values passed to it. */
  mark(): (kept: readonly Value[]) => void {
    const earlier = this.kernels.held();
    return (kept) => this.kernels.keepOnly(new Set([...earlier, ...kept.map(({ tensor }) => tensor)]));
  }

  /** Frees each value of the forward pass once it is used. The gradients last until `dispose`. */
  async backward(): Promise<Gradients> {
    const { kernels } = this;
    for (let step = this.tape.pop(); step; step = this.tape.pop()) step();
    for (const [weight, { inputs, gradients }] of this.recurrences) {
      if (inputs.length > 0)
        this.addGradient(weight, kernels.matMul(kernels.concat(inputs, 0), kernels.concat(gradients, 0), true));
    }
    const dense = new Map<string, Tensor>();
    for (const [name, value] of this.denseValues) {
      const tensor = this.gradientOf(value);
      if (tensor) dense.set(name, kernels.hold(tensor));
    }
    const halves = Array.from(dense.values(), (tensor) => kernels.halfSquaredNorm(tensor));
    const tables = new Map<string, RowGradient>();
    for (const [name, { rows, value }] of this.lookups) {
      const tensor = this.gradientOf(value);
      if (!tensor) continue;
      halves.push(kernels.halfSquaredNorm(tensor));
      tables.set(name, { rows, values: await readFloats(tensor) });
    }
    const [half] = await readFloats(kernels.addAll(halves));
    kernels.sweep();
    return { dense, tables, norm: Math.sqrt(2 * half) };
  }

  dispose(): void {
    this.kernels.dispose();
  }

  private valueOf(tensor: Tensor): Value {
    return { tensor: this.kernels.hold(tensor), gradients: this.random ? [] : null };
  }

  private record(tensor: Tensor, backward: (dy: Tensor) => void): Value {
    const value = this.valueOf(tensor);
    this.onBackward([value], () => {
      const dy = this.gradientOf(value);
      if (dy) backward(dy);
    });
    return value;
  }

  private onBackward(outputs: readonly Value[], backward: () => void): void {
    const { kernels } = this;
    kernels.sweep();
    if (!this.random) return;
    this.tape.push(() => {
      backward();
      kernels.sweep();
      for (const { tensor, gradients } of outputs) {
        kernels.release(tensor);
        for (const part of gradients ?? []) kernels.release(part);
      }
    });
  }

  private addGradient(value: Value, gradient: Tensor): void {
    value.gradients?.push(this.kernels.hold(gradient));
  }

  private gradientOf({ gradients }: Value): Tensor | undefined {
    return gradients?.length ? this.kernels.addAll(gradients) : undefined;
  }
}
