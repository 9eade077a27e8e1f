import { createRequire } from "node:module";
import { join } from "node:path";
import util from "node:util";
import * as tf from "@tensorflow/tfjs-core";
import { usableCores } from "../../../runtime/cores.js";
import { activate } from "./engine.js";
import { tensorflowPackages, type TensorflowName } from "../packages.js";

interface TensorflowBackend extends tf.KernelBackend {
  readonly isGPUPackage: boolean;
  readonly isUsingGpuDevice: boolean;
  readonly binding: Readonly<Record<"TF_ATTR_TYPE" | "TF_FLOAT" | "TF_INT32", number> & { TF_Version: string }>;
  executeSingleOutput(op: string, attributes: object[], inputs: unknown[]): tf.TensorInfo;
}

// Ops of libtensorflow that TensorFlow.js does not name, each with its inputs in order and the attributes that give
// their types. The models use them where they are registered.
const OPS: Record<string, { inputs: string[]; types: Record<string, "TF_FLOAT" | "TF_INT32"> }> = {
  SigmoidGrad: { inputs: ["y", "dy"], types: { T: "TF_FLOAT" } },
  TanhGrad: { inputs: ["y", "dy"], types: { T: "TF_FLOAT" } },
  // The stock kernel first reads the indices back to check them.
  Gather: { inputs: ["x", "indices"], types: { Tparams: "TF_FLOAT", Tindices: "TF_INT32" } },
};

// Both packages register under this name.
const ENGINE_NAME = "tensorflow";

/** Which of the two packages this process has loaded, if either. */
export function loadedTensorflow(): TensorflowName | undefined {
  const backend = tf.findBackend(ENGINE_NAME) as TensorflowBackend | null;
  if (!backend) return undefined;
  return backend.isGPUPackage ? "tensorflow-gpu" : "tensorflow";
}

/** Of the package that is loaded. */
export function isOnGpu(): boolean {
  return (tf.findBackend(ENGINE_NAME) as TensorflowBackend).isUsingGpuDevice;
}

/** Returns a description of the library and device. */
export async function openTensorflow(name: TensorflowName, folder: string): Promise<string> {
  if (!loadedTensorflow()) load(name, folder);
  await activate(ENGINE_NAME);
  const { binding } = tf.backend() as TensorflowBackend;
  const withoutGpu = name === "tensorflow" ? "CPU" : "CPU: no GPU was found";
  return `libtensorflow ${binding.TF_Version}, ${isOnGpu() ? "GPU" : withoutGpu}`;
}

function load(name: TensorflowName, folder: string): void {
  process.env.TF_CPP_MIN_LOG_LEVEL ??= "3";
  // oneDNN compiles a kernel for each new shape, and the shapes of packed batches seldom repeat.
  process.env.TF_ENABLE_ONEDNN_OPTS ??= "0";
  // This allocator keeps freed memory, which malloc would give back and fault in again at every step.
  process.env.TF_CPU_ALLOCATOR_USE_BFC ??= "true";
  // Otherwise the first process takes all of a card's memory.
  process.env.TF_FORCE_GPU_ALLOW_GROWTH ??= "true";
  // One core is left to the thread that prepares batches.
  process.env.TF_NUM_INTRAOP_THREADS ??= String(Math.max(1, usableCores() - 1));
  // tfjs-node calls these. Node 22 warns of them, and Node 24 lacks the second.
  Object.assign(util, {
    isArray: Array.isArray,
    isNullOrUndefined: (value: unknown) => value === null || value === undefined,
  });
  createRequire(join(folder, "package.json"))(tensorflowPackages[name]);
  registerOps(tf.findBackend(ENGINE_NAME) as TensorflowBackend);
}

function registerOps(backend: TensorflowBackend): void {
  const { binding } = backend;
  const type = binding.TF_ATTR_TYPE;
  for (const [kernelName, op] of Object.entries(OPS)) {
    const attributes = Object.entries(op.types).map(([name, value]) => ({ name, type, value: binding[value] }));
    const kernelFunc: tf.KernelFunc = ({ inputs }) => {
      const ordered = op.inputs.map((name) => inputs[name]);
      return backend.executeSingleOutput(kernelName, attributes, ordered);
    };
    tf.registerKernel({ kernelName, backendName: ENGINE_NAME, kernelFunc });
  }
}
