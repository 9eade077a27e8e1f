// The TensorFlow.js kernels that the models use, called directly. The checks and scopes of `tf.add` and its like take
// longer than the small kernels of a recurrent step do.
import * as tf from "@tensorflow/tfjs-core";

/** The part of a tensor that the models use. It keeps the library's typings, which need a DOM, out of treemill's. */
export interface Tensor {
  readonly shape: number[];
  readonly rank: number;
  readonly size: number;
  dispose(): void;
}

/** Runs kernels and owns what they make. `tf.tidy` cannot, since reading a tensor from a GPU takes an `await`. */
export class Kernels {
  private readonly holders = new Map<Tensor, number>();
  private made: Tensor[] = [];

  floats(values: Float32Array, shape: number[]): Tensor {
    return this.own(tf.engine().makeTensor(values, shape, "float32"));
  }

  scalar(value: number): Tensor {
    return this.floats(Float32Array.of(value), []);
  }

  indices(values: Int32Array): Tensor {
    return this.own(tf.engine().makeTensor(values, [values.length], "int32"));
  }

  zeros(shape: number[]): Tensor {
    return this.run(tf.Fill, {}, { shape, value: 0, dtype: "float32" });
  }

  matMul(a: Tensor, b: Tensor, transposeA = false, transposeB = false): Tensor {
    return this.run(tf.BatchMatMul, { a, b }, { transposeA, transposeB });
  }

  add(a: Tensor, b: Tensor): Tensor {
    return this.run(tf.Add, { a, b });
  }

  addAll(parts: readonly Tensor[]): Tensor {
    return parts.length === 1 ? parts[0] : this.run(tf.AddN, parts);
  }

  subtract(a: Tensor, b: Tensor): Tensor {
    return this.run(tf.Sub, { a, b });
  }

  multiply(a: Tensor, b: Tensor): Tensor {
    return this.run(tf.Multiply, { a, b });
  }

  rsqrt(x: Tensor): Tensor {
    return this.run(tf.Rsqrt, { x });
  }

  sigmoid(x: Tensor): Tensor {
    return this.run(tf.Sigmoid, { x });
  }

  tanh(x: Tensor): Tensor {
    return this.run(tf.Tanh, { x });
  }

  /** `y` is what `sigmoid` gave. */
  sigmoidGradient(y: Tensor, dy: Tensor): Tensor {
    if (hasKernel("SigmoidGrad")) return this.run("SigmoidGrad", { y, dy });
    return this.multiply(dy, this.subtract(y, this.multiply(y, y)));
  }

  tanhGradient(y: Tensor, dy: Tensor): Tensor {
    if (hasKernel("TanhGrad")) return this.run("TanhGrad", { y, dy });
    return this.subtract(dy, this.multiply(this.multiply(dy, y), y));
  }

  /** Half the sum of squares. */
  halfSquaredNorm(x: Tensor): Tensor {
    if (hasKernel("L2Loss")) return this.run("L2Loss", { x });
    const sum = this.run(tf.Sum, { x: this.multiply(x, x) }, { axis: null, keepDims: false });
    return this.multiply(sum, this.scalar(0.5));
  }

  /** Over the last axis. */
  softmax(logits: Tensor): Tensor {
    return this.run(tf.Softmax, { logits }, { dim: logits.rank - 1 });
  }

  /** The axis stays, with size 1. */
  sum(x: Tensor, axis: number): Tensor {
    return this.run(tf.Sum, { x }, { axis, keepDims: true });
  }

  gather(x: Tensor, indices: Tensor): Tensor {
    if (hasKernel("Gather")) return this.run("Gather", { x, indices });
    return this.run(tf.GatherV2, { x, indices }, { axis: 0, batchDims: 0 });
  }

  segmentSum(x: Tensor, segmentIds: Tensor, numSegments: number): Tensor {
    return this.run(tf.UnsortedSegmentSum, { x, segmentIds }, { numSegments });
  }

  oneHot(indices: Tensor, depth: number): Tensor {
    return this.run(tf.OneHot, { indices }, { depth, onValue: 1, offValue: 0, dtype: "float32" });
  }

  concat(parts: readonly Tensor[], axis: number): Tensor {
    return parts.length === 1 ? parts[0] : this.run(tf.Concat, parts, { axis });
  }

  split(x: Tensor, sizes: readonly number[], axis: number): Tensor[] {
    const attributes = { numOrSizeSplits: [...sizes], axis };
    const parts = tf.engine().runKernel<tf.Tensor[]>(tf.SplitV, { x: x as tf.Tensor }, attributes);
    return parts.map((part) => this.own(part));
  }

  transpose(x: Tensor): Tensor {
    return this.run(tf.Transpose, { x }, { perm: [1, 0] });
  }

  reshape(x: Tensor, shape: number[]): Tensor {
    return this.run(tf.Reshape, { x }, { shape });
  }

  /** Keeps a tensor until a matching `release`. */
  hold(tensor: Tensor): Tensor {
    this.holders.set(tensor, (this.holders.get(tensor) ?? 0) + 1);
    return tensor;
  }

  release(tensor: Tensor): void {
    const holders = (this.holders.get(tensor) as number) - 1;
    if (holders > 0) this.holders.set(tensor, holders);
    else if (this.holders.delete(tensor)) tensor.dispose();
  }

  /** Frees what has been made since the last sweep, unless it is held. */
  sweep(): void {
    for (const tensor of this.made) this.release(tensor);
    this.made = [];
  }

  held(): Tensor[] {
    return [...this.holders.keys()];
  }

  /** Frees all other tensors, even those that are held. */
  keepOnly(kept: ReadonlySet<Tensor>): void {
    this.sweep();
    for (const tensor of this.held()) if (!kept.has(tensor) && this.holders.delete(tensor)) tensor.dispose();
  }

  dispose(): void {
    this.keepOnly(new Set());
  }

  private run(kernel: string, inputs: Record<string, Tensor> | readonly Tensor[], attrs?: object): Tensor {
    return this.own(tf.engine().runKernel<tf.Tensor>(kernel, inputs as tf.NamedTensorMap, attrs as tf.NamedAttrMap));
  }

  private own(tensor: Tensor): Tensor {
    this.made.push(tensor);
    return this.hold(tensor);
  }
}

/** The native backends have a few more: see backends/native.ts. */
function hasKernel(name: string): boolean {
  return tf.getKernel(name, tf.getBackend()) !== undefined;
}

export function readFloats(tensor: Tensor): Promise<Float32Array> {
  return (tensor as tf.Tensor).data<"float32">();
}
