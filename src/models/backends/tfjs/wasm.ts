import type { BackendWasm } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import { activate, wrapKernel } from "./engine.js";

type KernelInputs<Name extends string> = Record<Name, tf.TensorInfo>;

let loading: Promise<void> | undefined;

/** Returns a description of the runtime. */
export async function openWasm(): Promise<string> {
  await (loading ??= load());
  await activate("wasm");
  return `WebAssembly${(await tf.env().getAsync("WASM_HAS_SIMD_SUPPORT")) ? " with SIMD" : ""}, CPU`;
}

async function load(): Promise<void> {
  await import("@tensorflow/tfjs-backend-wasm");
  // The backend lacks the first of these kernels, and has the others in a slow form.
  tf.registerKernel({ kernelName: tf.UnsortedSegmentSum, backendName: "wasm", kernelFunc: segmentSum });
  wrapKernel("wasm", tf.BatchMatMul, transposingFirst);
  wrapKernel("wasm", tf.GatherV2, copyingRows);
  // Emscripten adds handlers that throw again, which would turn the exit status of any crash into 7.
  const emitter: NodeJS.EventEmitter = process;
  const events = ["uncaughtException", "unhandledRejection"];
  const before = new Set(events.flatMap((event) => emitter.listeners(event)));
  await activate("wasm");
  for (const event of events) {
    for (const listener of emitter.listeners(event)) {
      if (!before.has(listener)) emitter.off(event, listener as () => void);
    }
  }
}

const segmentSum: tf.KernelFunc = ({ inputs, attrs, backend }) => {
  const wasm = backend as BackendWasm;
  const { x, segmentIds } = inputs as KernelInputs<"x" | "segmentIds">;
  const segments = attrs?.numSegments as number;
  const rowShape = x.shape.slice(1);
  const width = tf.util.sizeFromShape(rowShape);
  // Views come after the allocation, which may move the heap.
  const output = wasm.makeOutput([segments, ...rowShape], x.dtype);
  const sums = wasm.typedArrayFromHeap(output).fill(0);
  const values = wasm.typedArrayFromHeap(x);
  const ids = wasm.typedArrayFromHeap(segmentIds);
  for (let row = 0; row < ids.length; row++) {
    const id = ids[row];
    if (id < 0) continue;
    if (id >= segments) throw new RangeError(`Segment ${id} is not among the ${segments} segments.`);
    const from = row * width;
    const to = id * width;
    for (let column = 0; column < width; column++) sums[to + column] += values[from + column];
  }
  return output;
};

/** The stock kernel has a fast path only for operands that are not transposed. */
function transposingFirst(stock: tf.KernelFunc): tf.KernelFunc {
  return ({ inputs, attrs, backend }) => {
    const wasm = backend as BackendWasm;
    const transpose = tf.getKernel(tf.Transpose, "wasm").kernelFunc;
    const copies: tf.TensorInfo[] = [];
    const swapped = (x: tf.TensorInfo): tf.TensorInfo => {
      const perm = [...x.shape.keys()];
      perm.push(...perm.splice(-2).reverse());
      const copy = transpose({ inputs: { x }, attrs: { perm }, backend }) as tf.TensorInfo;
      copies.push(copy);
      return copy;
    };
    const { a, b } = inputs as KernelInputs<"a" | "b">;
    const product = stock({
      inputs: { a: attrs?.transposeA ? swapped(a) : a, b: attrs?.transposeB ? swapped(b) : b },
      attrs: { transposeA: false, transposeB: false },
      backend,
    });
    for (const copy of copies) wasm.disposeData(copy.dataId);
    return product;
  };
}

/** The stock kernel works out the position of every element. Whole rows can be copied at once. */
function copyingRows(stock: tf.KernelFunc): tf.KernelFunc {
  return (call) => {
    const wasm = call.backend as BackendWasm;
    const { x, indices } = call.inputs as KernelInputs<"x" | "indices">;
    if (call.attrs?.axis !== 0 || call.attrs.batchDims || x.dtype !== "float32") return stock(call);
    const [height, ...rowShape] = x.shape;
    const width = tf.util.sizeFromShape(rowShape);
    // The stock kernel words the error.
    if (wasm.typedArrayFromHeap(indices).some((row: number) => row < 0 || row >= height)) return stock(call);
    const output = wasm.makeOutput([...indices.shape, ...rowShape], x.dtype);
    const gathered = wasm.typedArrayFromHeap(output);
    const values = wasm.typedArrayFromHeap(x);
    const rows = wasm.typedArrayFromHeap(indices);
    for (let position = 0; position < rows.length; position++) {
      const from = rows[position] * width;
      gathered.set(values.subarray(from, from + width), position * width);
    }
    return output;
  };
}
