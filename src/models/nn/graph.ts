// The operations that models are written in, for one batch.
import type { Random } from "../../core/random.js";
import { UNKNOWN } from "../words/vocabulary.js";
import type { RowGradient } from "./adam.js";
import { cellsOf } from "./kernels.js";
import type { Activation, AttentionOptions, Axis, Differentiable, Kernels, Spans, Tensor } from "./kernels.js";
import { Scope } from "./scope.js";
import { Tape, type Value } from "./tape.js";
import type { WeightValues } from "./weight-specs.js";
import type { WeightStore } from "./weight-store.js";

export type { Value };

/** A term of a sum: some rows of a value, or the value times a factor. */
export interface Summand {
  readonly value: Value;
  readonly rows?: Int32Array;
  readonly factor?: number;
}

export interface Attention {
  /** A row a query. */
  readonly context: Value;
  /** For each query, its weight on each key of its sample. */
  weights(): Promise<Float32Array[]>;
}

interface Recurrence {
  readonly prepared: Tensor;
  transposed?: Tensor;
  readonly inputs: Tensor[];
  readonly gradients: Tensor[];
}

export class Graph {
  private readonly scope = new Scope();
  private readonly kernels: Kernels;
  private readonly tape: Tape;
  private readonly denseValues = new Map<string, Value>();
  private readonly recurrences = new Map<string, Recurrence>();
  private readonly lookups: { table: string; rows: Int32Array; value: Value }[] = [];
  private denseGradients?: WeightValues;

  /** A graph with `random`, which drives dropout, is for training: it records each op for `backward`. */
  constructor(
    private readonly store: WeightStore,
    private readonly random?: Random,
  ) {
    this.kernels = store.kernelsIn(this.scope);
    this.tape = new Tape(this.kernels, this.scope, random !== undefined);
  }

  constant(values: Float32Array, rows: number, columns: number): Value {
    return this.tape.valueOf(this.kernels.floats(values, rows, columns), false);
  }

  weight(name: string): Value {
    let value = this.denseValues.get(name);
    if (!value) {
      const tensor = this.store.dense(this.kernels, name);
      this.denseValues.set(name, (value = this.tape.valueOf(this.scope.hold(tensor))));
    }
    return value;
  }

  /** Rows of an embedding table. Only they get a gradient. */
  lookup(table: string, rows: Int32Array): Value {
    const value = this.tape.valueOf(this.store.rows(this.kernels, table, rows));
    if (this.random) this.lookups.push({ table, rows, value });
    return value;
  }

  linear(x: Value, name: string): Value {
    return this.matMul(x, name);
  }

  /** `linear` for a weight that has a row for each outcome. */
  logits(x: Value, name: string): Value {
    return this.matMul(x, name, true);
  }

  /**
   * `linear` for a weight that every step of a recurrence uses. A step has few rows, so most of its time goes into reading
   * the weight. It is therefore prepared once, and its gradient is found in one product for all steps.
   */
  recurrentLinear(x: Value, name: string): Value {
    const { kernels, scope, tape } = this;
    const weight = this.weight(name);
    if (x.tensor.shape[0] > weight.tensor.shape[0]) return this.matMul(x, name);
    const prepare = (isTransposed: boolean): Tensor => scope.hold(kernels.prepare(weight.tensor, isTransposed));
    const steps = this.recurrences.get(name) ?? { prepared: prepare(false), inputs: [], gradients: [] };
    this.recurrences.set(name, steps);
    return tape.record(kernels.matMul(x.tensor, steps.prepared), (dy) => {
      tape.accumulate(x, (into) => kernels.matMul(dy, (steps.transposed ??= prepare(true)), undefined, into));
      steps.inputs.push(scope.hold(x.tensor));
      steps.gradients.push(scope.hold(dy));
    });
  }

  /** A value of one row, such as a bias, is added to every row. It must not come first. */
  add(...given: (Value | Summand)[]): Value {
    const { kernels, tape } = this;
    const summands = given.map((summand): Summand => ("value" in summand ? summand : { value: summand }));
    const count = summands[0].rows?.length ?? summands[0].value.tensor.shape[0];
    const terms = summands.map(({ value: { tensor }, rows, factor }) => {
      return { tensor, factor, rows: rows && !isIdentity(rows, tensor.shape[0]) ? rows : undefined };
    });
    if (terms.length === 1 && !terms[0].rows && terms[0].factor === undefined) return summands[0].value;
    return tape.record(kernels.sum(terms, count), (dy) => {
      for (const [at, { tensor, rows, factor }] of terms.entries()) {
        const own = factor === undefined ? dy : kernels.sum([{ tensor: dy, factor }], count);
        if (!rows && tensor.shape[0] === count) tape.add(summands[at].value, own);
        else tape.accumulate(summands[at].value, (into) => kernels.segmentSum(own, rows, tensor.shape[0], into));
      }
    });
  }

  /** Picks rows. */
  gather(value: Value, rows: Int32Array): Value {
    return this.add({ value, rows });
  }

  /** Adds each row into the one of `count` new rows that `owners` names. */
  segmentSum(x: Value, owners: Int32Array, count: number): Value {
    const { kernels, tape } = this;
    if (isIdentity(owners, count)) return x;
    return tape.record(kernels.segmentSum(x.tensor, owners, count), (dy) =>
      tape.add(x, kernels.sum([{ tensor: dy, rows: owners }], owners.length)),
    );
  }

  /** A new row that owns none is zero. */
  segmentMean(x: Value, owners: Int32Array, count: number): Value {
    const sums = this.segmentSum(x, owners, count);
    if (sums === x) return x;
    const sizes = new Float32Array(count);
    for (const owner of owners) sizes[owner]++;
    const shares = sizes.map((size) => 1 / (size || 1));
    return this.multiply(sums, this.constant(shares, count, 1));
  }

  /** A constant `b` may have one column. */
  multiply(a: Value, b: Value): Value {
    const { kernels, tape } = this;
    return tape.record(kernels.multiply(a.tensor, b.tensor), (dy) => {
      if (a.terms) tape.add(a, kernels.multiply(dy, b.tensor));
      if (b.terms) tape.add(b, kernels.multiply(dy, a.tensor));
    });
  }

  activate(x: Value, activation: Activation): Value {
    return this.fused(this.kernels.activate(x.tensor, activation), [x]);
  }

  /** Its weights are those of `normWeights`. */
  layerNorm(x: Value, name: string): Value {
    const [gain, bias] = [this.weight(`${name}.gain`), this.weight(`${name}.bias`)];
    return this.fused(this.kernels.layerNorm(x.tensor, gain.tensor, bias.tensor), [x, gain, bias]);
  }

  /** Does nothing outside training. */
  dropout(x: Value, rate: number): Value {
    if (!this.random || rate === 0) return x;
    return this.fused(this.kernels.dropout(x.tensor, rate, this.random.below(2 ** 32)), [x]);
  }

  /** In training, turns some ids into that of the unknown word. */
  dropWords(ids: Int32Array, rate: number): Int32Array {
    const { random } = this;
    return random && rate > 0 ? ids.map((id) => (random.fraction() < rate ? UNKNOWN : id)) : ids;
  }

  lstmCell(gates: Value, size: number, carried?: Value): { hidden: Value; cell: Value } {
    const { tape } = this;
    const kernel = this.kernels.lstmCell(gates.tensor, size, carried?.tensor);
    const [hidden, cell] = [tape.valueOf(kernel.hidden), tape.valueOf(kernel.cell)];
    tape.recordAll([hidden, cell], () => {
      const [dGates, dCarried] = kernel.backward(this.gradientOrZeros(hidden), tape.gradientOf(cell));
      tape.add(gates, dGates);
      tape.add(carried, dCarried);
    });
    return { hidden, cell };
  }

  attend(queries: Value, keys: Value, values: Value, options: AttentionOptions): Attention {
    const kernel = this.kernels.attend(queries.tensor, keys.tensor, values.tensor, options);
    return { context: this.fused(kernel, [queries, keys, values]), weights: () => kernel.weights() };
  }

  scores(queries: Value, keys: Value, spans: Spans): Value {
    return this.fused(this.kernels.scores(queries.tensor, keys.tensor, spans), [queries, keys]);
  }

  concat(parts: readonly Value[], axis: Axis): Value {
    if (parts.length === 1) return parts[0];
    const { kernels, tape } = this;
    const tensors = parts.map(({ tensor }) => tensor);
    return tape.record(kernels.concat(tensors, axis), (dy) => {
      const sizes = tensors.map(({ shape }) => shape[axis]);
      kernels.split(dy, sizes, axis).forEach((gradient, at) => tape.add(parts[at], gradient));
    });
  }

  split(x: Value, sizes: readonly number[], axis: Axis): Value[] {
    if (sizes.length === 1) return [x];
    const { kernels, tape } = this;
    const parts = kernels.split(x.tensor, sizes, axis).map((tensor) => tape.valueOf(tensor));
    tape.recordAll(parts, () => {
      const gradients = parts.map((part) => this.gradientOrZeros(part));
      tape.add(x, kernels.concat(gradients, axis));
    });
    return parts;
  }

  /**
   * The probability, under a softmax over each row, that the outcome is among the row's `targets`. The sum of
   * `-shares[row] * log(probability)` becomes the loss that `backward` differentiates.
   */
  crossEntropy(logits: Value, targets: readonly (readonly number[])[], shares: Float32Array): Promise<Float32Array> {
    const columns = logits.tensor.shape[1];
    const owners = Int32Array.from(targets.flatMap((own, row) => own.map(() => row)));
    const cells = Int32Array.from(targets.flat(), (target, at) => owners[at] * columns + target);
    const kernel = this.kernels.crossEntropy(logits.tensor, { cells, owners }, shares);
    this.tape.recordAll([], () => this.tape.add(logits, kernel.backward()));
    return kernel.probabilities;
  }

  /** A softmax over each row. */
  probabilities(logits: Value): Promise<Float32Array[]> {
    return this.readRows(this.tape.valueOf(this.kernels.softmax(logits.tensor), false));
  }

  /** The rows are views of one array. */
  async readRows({ tensor }: Value): Promise<Float32Array[]> {
    const [all, [rows, columns]] = [await cellsOf(this.kernels, tensor), tensor.shape];
    return Array.from({ length: rows }, (_, row) => all.subarray(row * columns, (row + 1) * columns));
  }

  /** For decoding. Returns a function that frees every value made since this call, except those passed to it. */
  mark(): (kept: readonly Value[]) => void {
    const earlier = this.scope.held();
    return (kept) => {
      const values = [...kept, ...this.denseValues.values()].map(({ tensor }) => tensor);
      const prepared = Array.from(this.recurrences.values(), (steps) => steps.prepared);
      this.scope.keepOnly(new Set([...earlier, ...values, ...prepared]));
    };
  }

  /** Hands the gradients to the store, whose `keep` says what `targets` and the result are. */
  async backward(targets: WeightValues): Promise<RowGradient[]> {
    const { kernels, tape } = this;
    this.denseGradients = targets;
    tape.rewind();
    for (const [name, { inputs, gradients }] of this.recurrences) {
      if (inputs.length === 0) continue;
      this.addToWeight(name, kernels.concat(inputs, 0), kernels.concat(gradients, 0));
    }
    const gradients = {
      dense: new Map(Array.from(this.denseValues, ([name, value]) => [name, tape.gradientOf(value)])),
      lookups: this.lookups.map(({ table, rows, value }) => ({ table, rows, tensor: this.gradientOrZeros(value) })),
    };
    return this.store.keep(kernels, gradients, targets);
  }

  dispose(): void {
    this.scope.keepOnly(new Set());
  }

  private matMul(x: Value, name: string, isTransposed = false): Value {
    const { kernels, tape } = this;
    const weight = this.weight(name).tensor;
    return tape.record(kernels.matMul(x.tensor, weight, isTransposed ? "b" : undefined), (dy) => {
      tape.accumulate(x, (into) => kernels.matMul(dy, weight, isTransposed ? undefined : "b", into));
      if (isTransposed) this.addToWeight(name, dy, x.tensor);
      else this.addToWeight(name, x.tensor, dy);
    });
  }

  /** Adds the transpose of `left`, times `right`, to a weight's gradient. */
  private addToWeight(name: string, left: Tensor, right: Tensor): void {
    const target = this.denseGradients?.get(name);
    this.tape.accumulate(this.weight(name), (into) => this.kernels.matMul(left, right, "a", into ?? target));
  }

  private fused(kernel: Differentiable, inputs: readonly Value[]): Value {
    const { tape } = this;
    return tape.record(kernel.output, (dy) => kernel.backward(dy).forEach((own, at) => tape.add(inputs[at], own)));
  }

  private gradientOrZeros(value: Value): Tensor {
    const [rows, columns] = value.tensor.shape;
    return this.tape.gradientOf(value) ?? this.kernels.zeros(rows, columns);
  }
}

function isIdentity(rows: Int32Array, count: number): boolean {
  return rows.length === count && rows.every((row, at) => row === at);
}
