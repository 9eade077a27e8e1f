import { createRequire } from "node:module";
import { join } from "node:path";
import util from "node:util";
import * as tf from "@tensorflow/tfjs-core";
import { usableCores } from "../../runtime/cores.js";
import { activate } from "./engine.js";
import { registerNativeKernels } from "./native-kernels.js";
import { nativePackages, type NativeName } from "./packages.js";

interface NativeBackend extends tf.KernelBackend {
  readonly isGPUPackage: boolean;
  readonly isUsingGpuDevice: boolean;
  readonly binding: { readonly TF_Version: string };
}

// Both packages register under this name.
const ENGINE_NAME = "tensorflow";

/** Which of the two packages this process has loaded, if either. */
export function loadedNative(): NativeName | undefined {
  const backend = tf.findBackend(ENGINE_NAME) as NativeBackend | null;
  if (!backend) return undefined;
  return backend.isGPUPackage ? "tensorflow-gpu" : "tensorflow";
}

/** Returns a description of the library and device. */
export async function openNative(name: NativeName, folder: string): Promise<string> {
  if (!loadedNative()) load(name, folder);
  await activate(ENGINE_NAME);
  const { binding, isUsingGpuDevice } = tf.backend() as NativeBackend;
  const withoutGpu = name === "tensorflow" ? "CPU" : "CPU: no GPU was found";
  return `libtensorflow ${binding.TF_Version}, ${isUsingGpuDevice ? "GPU" : withoutGpu}`;
}

function load(name: NativeName, folder: string): void {
  process.env.TF_CPP_MIN_LOG_LEVEL ??= "3";
  // oneDNN compiles a kernel for each new shape, and the shapes of packed batches seldom repeat.
  process.env.TF_ENABLE_ONEDNN_OPTS ??= "0";
  // This allocator keeps freed memory, which malloc would give back and fault in again at every step.
  process.env.TF_CPU_ALLOCATOR_USE_BFC ??= "true";
  // One core is left to the thread that prepares batches.
  process.env.TF_NUM_INTRAOP_THREADS ??= String(Math.max(1, usableCores() - 1));
  // tfjs-node calls these. Node 22 warns of them, and Node 24 lacks the second.
  Object.assign(util, {
    isArray: Array.isArray,
    isNullOrUndefined: (value: unknown) => value === null || value === undefined,
  });
  createRequire(join(folder, "package.json"))(nativePackages[name]);
  registerNativeKernels(ENGINE_NAME);
}
