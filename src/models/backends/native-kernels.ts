// libtensorflow has fused kernels that TensorFlow.js does not name. The models use them where they are registered.
import * as tf from "@tensorflow/tfjs-core";

interface Attribute {
  readonly name: string;
  readonly type: number;
  readonly value: number;
}

interface OpRunner {
  readonly binding: { readonly TF_ATTR_TYPE: number; readonly TF_FLOAT: number };
  executeSingleOutput(name: string, attributes: Attribute[], inputs: tf.TensorInfo[]): tf.TensorInfo;
}

/** Each with its inputs, in order. */
const FUSED_KERNELS = { SigmoidGrad: ["y", "dy"], TanhGrad: ["y", "dy"], L2Loss: ["x"] };

export function registerFusedKernels(backendName: string): void {
  for (const [kernelName, inputNames] of Object.entries(FUSED_KERNELS)) {
    tf.registerKernel({
      kernelName,
      backendName,
      kernelFunc({ inputs, backend }) {
        const runner = backend as OpRunner;
        const floats = { name: "T", type: runner.binding.TF_ATTR_TYPE, value: runner.binding.TF_FLOAT };
        const ordered = inputNames.map((name) => inputs[name] as tf.TensorInfo);
        return runner.executeSingleOutput(kernelName, [floats], ordered);
      },
    });
  }
}
