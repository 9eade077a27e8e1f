// Ops of libtensorflow that TensorFlow.js does not name. The models use them where they are registered.
import * as tf from "@tensorflow/tfjs-core";

interface Attribute {
  readonly name: string;
  readonly type: number;
  readonly value: number;
}

interface OpRunner {
  readonly binding: Readonly<Record<"TF_ATTR_TYPE" | "TF_FLOAT" | "TF_INT32", number>>;
  executeSingleOutput(name: string, attributes: Attribute[], inputs: tf.TensorInfo[]): tf.TensorInfo;
}

/** Each with its inputs in order, and the attributes that give their types. */
const OPS: Record<string, { inputs: string[]; types: Record<string, "TF_FLOAT" | "TF_INT32"> }> = {
  SigmoidGrad: { inputs: ["y", "dy"], types: { T: "TF_FLOAT" } },
  TanhGrad: { inputs: ["y", "dy"], types: { T: "TF_FLOAT" } },
  L2Loss: { inputs: ["x"], types: { T: "TF_FLOAT" } },
  // The stock kernel first reads the indices back to check them.
  Gather: { inputs: ["x", "indices"], types: { Tparams: "TF_FLOAT", Tindices: "TF_INT32" } },
};

export function registerNativeKernels(backendName: string): void {
  const runner = tf.findBackend(backendName) as unknown as OpRunner;
  const { binding } = runner;
  for (const [kernelName, op] of Object.entries(OPS)) {
    const attributes = Object.entries(op.types).map(([name, type]) => ({
      name,
      type: binding.TF_ATTR_TYPE,
      value: binding[type],
    }));
    const kernelFunc: tf.KernelFunc = ({ inputs }) =>
      runner.executeSingleOutput(
        kernelName,
        attributes,
        op.inputs.map((name) => inputs[name] as tf.TensorInfo),
      );
    tf.registerKernel({ kernelName, backendName, kernelFunc });
  }
}
