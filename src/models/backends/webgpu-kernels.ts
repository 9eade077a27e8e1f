// Cases that the WebGPU backend's kernels fail on.
import * as tf from "@tensorflow/tfjs-core";
import { wrapKernel } from "./engine.js";

// A shader may bind eight buffers, and one is its output.
const MOST_INPUTS = 7;

export function registerWebGpuKernels(): void {
  wrapKernel("webgpu", tf.AddN, addingInGroups);
  wrapKernel("webgpu", tf.UnsortedSegmentSum, allowingNoRows);
}

function addingInGroups(stock: tf.KernelFunc): tf.KernelFunc {
  return ({ inputs, backend }) => {
    const add = (terms: tf.TensorInfo[]): tf.TensorInfo =>
      stock({ inputs: terms as unknown as tf.NamedTensorInfoMap, backend }) as tf.TensorInfo;
    const waiting = Object.values(inputs) as tf.TensorInfo[];
    let sum = add(waiting.splice(0, MOST_INPUTS));
    while (waiting.length > 0) {
      const partial = sum;
      sum = add([partial, ...waiting.splice(0, MOST_INPUTS - 1)]);
      (backend as tf.KernelBackend).disposeData(partial.dataId);
    }
    return sum;
  };
}

function allowingNoRows(stock: tf.KernelFunc): tf.KernelFunc {
  return (call) => {
    const { shape, dtype } = call.inputs.x as tf.TensorInfo;
    if (shape[0] > 0) return stock(call);
    const attrs = { shape: [call.attrs?.numSegments as number, ...shape.slice(1)], value: 0, dtype };
    return tf.getKernel(tf.Fill, "webgpu").kernelFunc({ inputs: {}, attrs, backend: call.backend });
  };
}
