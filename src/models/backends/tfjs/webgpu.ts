import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as tf from "@tensorflow/tfjs-core";
import { TreemillError } from "../../../core/errors.js";
import { activate, wrapKernel } from "./engine.js";
import { loadedTensorflow } from "./tensorflow.js";

// The parts of the two packages that are used here. They live in the cache, where the compiler cannot see their types.
interface Dawn {
  readonly globals: object;
  create(flags: string[]): Gpu;
}
interface Gpu {
  requestAdapter(options: object): Promise<GpuAdapter | null>;
}
interface GpuAdapter {
  readonly info: { readonly device: string; readonly description: string; readonly isFallbackAdapter: boolean };
  readonly limits: Record<string, number>;
  requestDevice(options: object): Promise<EventTarget>;
}
interface Packages {
  readonly gpu: Gpu;
  readonly WebGPUBackend: new (device: EventTarget, info: GpuAdapter["info"]) => tf.KernelBackend;
}

const MATMUL_PACKED_PROGRAM = 3;
// A shader may bind eight buffers, and one is its output.
const MOST_INPUTS = 7;
// A device gets the least that the standard allows, unless it asks for more.
const RAISED_LIMITS = [
  "maxBufferSize",
  "maxComputeInvocationsPerWorkgroup",
  "maxComputeWorkgroupSizeX",
  "maxComputeWorkgroupStorageSize",
  "maxComputeWorkgroupsPerDimension",
  "maxStorageBufferBindingSize",
];

// Also keeps Dawn alive: it shuts down when its `gpu` is collected.
let loading: Promise<Packages> | undefined;
const started = new Map<string, string>();

/** Returns a description of the adapter. */
export async function openWebGpu(folder: string, isSoftware: boolean): Promise<string> {
  const engineName = isSoftware ? "dawn-software" : "dawn";
  const description =
    started.get(engineName) ?? (await start(await (loading ??= load(folder)), engineName, isSoftware));
  started.set(engineName, description);
  await activate(engineName);
  return description;
}

async function load(folder: string): Promise<Packages> {
  const requireCached = createRequire(join(folder, "package.json"));
  const dawn = (await import(pathToFileURL(requireCached.resolve("webgpu")).href)) as Dawn;
  Object.assign(globalThis, dawn.globals);
  const { WebGPUBackend } = requireCached("@tensorflow/tfjs-backend-webgpu") as Pick<Packages, "WebGPUBackend">;
  // The program that it would choose for a long inner dimension gives wrong products of transposed operands.
  tf.env().set("WEBGPU_MATMUL_PROGRAM_TYPE", MATMUL_PACKED_PROGRAM);
  // Small tensors would go to plain JavaScript, so a small model would never test the adapter.
  tf.env().set("WEBGPU_CPU_FORWARD", false);
  // The stock kernels fail on many terms, and on no rows.
  wrapKernel("webgpu", tf.AddN, addingInGroups);
  wrapKernel("webgpu", tf.UnsortedSegmentSum, allowingNoRows);
  return { gpu: dawn.create([]), WebGPUBackend };
}

/** The package's own start-up takes any adapter, software included, and ignores what the device reports. */
async function start({ gpu, WebGPUBackend }: Packages, engineName: string, isSoftware: boolean): Promise<string> {
  // libtensorflow exports a zstd of its own, and Mesa's shader cache crashes on the mixture of the two.
  if (loadedTensorflow()) process.env.MESA_SHADER_CACHE_DISABLE ??= "true";
  const adapter = await findAdapter(gpu, isSoftware);
  const requiredLimits = Object.fromEntries(RAISED_LIMITS.map((limit) => [limit, adapter.limits[limit]]));
  const device = await adapter.requestDevice({ requiredLimits });
  // The constructor looks for this.
  Object.assign(((globalThis as { navigator?: object }).navigator ??= {}), { gpu });
  const backend = new WebGPUBackend(device, adapter.info);
  failReadAfterError(backend, device);
  tf.copyRegisteredKernels("webgpu", engineName);
  tf.registerBackend(engineName, () => backend);
  return `${nameOf(adapter)}, ${isSoftware ? "a software adapter" : "GPU"}`;
}

async function findAdapter(gpu: Gpu, isSoftware: boolean): Promise<GpuAdapter> {
  // Dawn offers lavapipe as a fallback only after a plain request has found it.
  let adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
  if (isSoftware && adapter?.info.isFallbackAdapter === false)
    adapter = await gpu.requestAdapter({ forceFallbackAdapter: true });
  if (!adapter) {
    throw new TreemillError(
      isSoftware
        ? "No software adapter was found. Install a Vulkan loader and lavapipe, and name lavapipe in VK_ICD_FILENAMES."
        : "No GPU was found. Check its driver, and on Linux that a Vulkan loader is installed.",
    );
  }
  if (adapter.info.isFallbackAdapter && !isSoftware) {
    throw new TreemillError(
      `No GPU was found, only the software adapter ${nameOf(adapter)}. To use that, ask for webgpu-software.`,
    );
  }
  return adapter;
}

function nameOf({ info }: GpuAdapter): string {
  return info.description || info.device;
}

/** A device drops the commands that it rejects, as for a tensor that is too large. Their outputs would read as zeros. */
function failReadAfterError(backend: tf.KernelBackend, device: EventTarget): void {
  let problem: string | undefined;
  device.addEventListener("uncapturederror", (event) => {
    problem ??= (event as Event & { error: Error }).error.message.split("\n")[0];
    event.preventDefault();
  });
  const read = backend.read.bind(backend);
  backend.read = async (dataId) => {
    const values = await read(dataId);
    if (problem === undefined) return values;
    const message = `WebGPU failed: ${problem}\nUse a smaller batch or model, or another backend.`;
    problem = undefined;
    throw new TreemillError(message);
  };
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
