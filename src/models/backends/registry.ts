// TensorFlow.js is slow to load, so everything that imports it is imported here only when a backend is opened.
import { messageOf, TreemillError, UsageError } from "../../core/errors.js";
import { findName } from "../../core/names.js";
import { suggest } from "../../core/suggest.js";
import type { AdamMoments } from "../nn/adam.js";
import type { KernelsIn } from "../nn/kernels.js";
import { plainUpdates, type Updates } from "../nn/updates.js";
import type { WeightSpecs, WeightValues } from "../nn/weight-specs.js";
import type { WeightStore } from "../nn/weight-store.js";
import type { DeviceUsage } from "./device-usage.js";
import { CPU_ON_PURPOSE, mustUseGpu, wantsCpu, withWantedCards } from "./gpu-request.js";
import { buildKernelsAtFirstUse, findKernelsAddon, nativeUpdates, whyNoKernels, type Addon } from "./native/addon.js";
import { installedFolder, tensorflowPackages, type InstallableName } from "./packages.js";

/** In the order that `auto` tries them. */
export const backendNames = ["webgpu", "tensorflow-gpu", "native", "tensorflow", "wasm"] as const;
export type BackendName = (typeof backendNames)[number];

export const gpuBackends: readonly BackendChoice[] = ["webgpu", "tensorflow-gpu"];

/** What `--backend` takes. */
export const backendChoices = ["auto", ...backendNames, "webgpu-software"] as const;
export type BackendChoice = (typeof backendChoices)[number];

export interface Backend {
  readonly name: BackendName;
  /** The name, and what it runs on: "tensorflow (libtensorflow 2.15.0, CPU)". */
  readonly description: string;
  readonly isOnGpu: boolean;
  /** Only `webgpu` has it. */
  readonly usage?: () => DeviceUsage;
}

export interface BackendOptions {
  /** Told when the native kernels are compiled, at their first use. */
  readonly onNotice?: (message: string) => void;
  /** Called for each installed backend that `auto` skips because it does not start, or finds no GPU. */
  readonly onWarning?: (message: string) => void;
}

/** Starts a backend. One of TensorFlow.js runs all ops of `@tensorflow/tfjs-core` on this thread, until another is opened. */
export async function openBackend(wanted = "auto", options: BackendOptions = {}): Promise<Backend> {
  const choice = findName(wanted, backendChoices) as BackendChoice | undefined;
  if (!choice) throw new UsageError(`There is no backend named "${wanted}". ${suggest(wanted, backendChoices)}`);
  await prepareBackend(choice, options);
  if (choice === "auto") return openBest(options);
  const backend = await open(nameOf(choice), choice === "webgpu-software");
  if (choice === "tensorflow-gpu" && !backend.isOnGpu && !wantsCpu())
    throw new TreemillError(`${noGpuFor(backend)}\n${CPU_ON_PURPOSE}`);
  return backend;
}

/** Builds the native kernels if they are not built, and can be. Every backend but `wasm` has a use for them. */
export async function prepareBackend(choice: BackendChoice, { onNotice }: BackendOptions = {}): Promise<void> {
  if (choice === "native" || (choice !== "wasm" && isInstalled(choice))) await buildKernelsAtFirstUse(onNotice);
}

/** Whether each thread can have an instance of it. The others are one to a process, and spread each op themselves. */
export function isPerThread(name: BackendName): boolean {
  return name === "native" || name === "wasm";
}

/** How many samples to answer at once. A card waits for the host after each word, so it needs more to keep it busy. */
export function samplesATask(name: BackendName): number {
  return gpuBackends.includes(name) ? 128 : 32;
}

/** Of a backend that is open. */
export async function kernelsOf(name: BackendName): Promise<KernelsIn> {
  if (name === "native") return (await import("./native/kernels.js")).nativeKernels(findKernelsAddon() as Addon);
  if (name !== "webgpu") return (await import("./tfjs/kernels.js")).tfjsKernels;
  const [{ GpuKernels }, { currentDevice }] = [await import("./webgpu/kernels.js"), await import("./webgpu/open.js")];
  return (scope) => new GpuKernels(currentDevice(), scope);
}

/** For a backend that is open. Only a store with `moments` can take a step. */
export async function storeOn(
  name: BackendName,
  specs: WeightSpecs,
  weights: WeightValues,
  moments?: AdamMoments,
): Promise<WeightStore> {
  if (name === "webgpu") {
    const { GpuWeightStore } = await import("./webgpu/weight-store.js");
    return new GpuWeightStore((await import("./webgpu/open.js")).currentDevice(), specs, weights, moments);
  }
  if (name === "tensorflow-gpu") {
    const { TensorflowWeightStore } = await import("./tfjs/weight-store.js");
    return new TensorflowWeightStore((await import("./tfjs/tensorflow.js")).loadedQueue(), specs, weights, moments);
  }
  const { HostWeightStore } = await import("../nn/weight-store.js");
  return new HostWeightStore(await kernelsOf(name), updatesOf(name), specs, weights, moments);
}

/** `wasm` uses no native code, so its results are the same on every machine. */
export function updatesOf(name: BackendName): Updates {
  const addon = name === "wasm" ? undefined : findKernelsAddon();
  return addon ? nativeUpdates(addon) : plainUpdates;
}

/** Loads nothing of TensorFlow.js or Dawn. */
export function isInstalled(choice: BackendChoice): boolean {
  if (choice === "native") return findKernelsAddon() !== undefined;
  return choice === "auto" || choice === "wasm" || installedFolder(nameOf(choice) as InstallableName) !== undefined;
}

/** Throws as `openBackend` would for a backend that is not installed. */
export function checkInstalled(choice: BackendChoice): void {
  if (choice === "auto" || isInstalled(choice)) return;
  if (choice === "native") throw new TreemillError(`The backend native ${whyNoKernels()}`);
  const name = nameOf(choice);
  throw new TreemillError(`The backend ${name} is not installed. Run \`treemill setup ${name}\`.`);
}

/** Why it can use no GPU on any machine that shares this cache, and the fix. Undefined if it may. */
export function whyNoGpu(choice: BackendChoice): string | undefined {
  if (choice === "auto" ? gpuBackends.some(isInstalled) : gpuBackends.includes(choice)) return undefined;
  return choice === "auto"
    ? "No backend for a GPU is installed. Run `treemill setup webgpu` or `treemill setup tensorflow-gpu`."
    : `The backend ${choice} runs on the CPU. Leave "backend" at auto.`;
}

/** For commands that train. `openBackend` takes a CPU backend in any job, since a check of a GPU compares with one. */
export async function refuseIdleGpus(wanted: string): Promise<void> {
  const choice = findName(wanted, backendChoices) as BackendChoice | undefined;
  const cause = choice && whyNoGpu(choice);
  if (cause && (await mustUseGpu())) throw idleGpus([cause]);
}

function idleGpus(causes: readonly string[]): TreemillError {
  return new TreemillError(
    ["Slurm gave this job a GPU, but it would not be used.", ...causes, CPU_ON_PURPOSE].join("\n"),
  );
}

function noGpuFor({ description }: Backend): string {
  return (
    `The backend ${description} has no GPU to run on. Check that \`nvidia-smi\` lists a card, and that ` +
    "CUDA_VISIBLE_DEVICES does not hide it. With TF_CPP_MIN_LOG_LEVEL=0, TensorFlow says what it lacks."
  );
}

function nameOf(choice: Exclude<BackendChoice, "auto">): BackendName {
  return choice === "webgpu-software" ? "webgpu" : choice;
}

async function openBest({ onWarning }: BackendOptions): Promise<Backend> {
  await refuseIdleGpus("auto");
  const causes: string[] = [];
  for (const name of backendNames.slice(0, -1)) {
    const isForGpu = gpuBackends.includes(name);
    if (isForGpu ? wantsCpu() : await mustUseGpu()) continue;
    if (!isInstalled(name) || (await otherLoadedTensorflow(name))) continue;
    try {
      const backend = await open(name);
      // On a CPU, treemill's own kernels are faster than libtensorflow.
      if (!isForGpu || backend.isOnGpu || !(isInstalled("native") || (await mustUseGpu()))) return backend;
      causes.push(noGpuFor(backend));
    } catch (error) {
      causes.push(messageOf(error));
    }
    const advice = isForGpu ? " TREEMILL_GPU=none skips this one." : "";
    if (!(await mustUseGpu())) onWarning?.(`${causes.at(-1)}\nThe next backend is used in its place.${advice}`);
  }
  if (await mustUseGpu()) throw idleGpus(causes);
  return open("wasm");
}

async function open(name: BackendName, isSoftware = false): Promise<Backend> {
  checkInstalled(name);
  if (name === "native") return { name, description: "native (treemill's kernels, CPU)", isOnGpu: false };
  const folder = name === "wasm" ? "" : (installedFolder(name) as string);
  const other = await otherLoadedTensorflow(name);
  if (other) {
    throw new TreemillError(
      `The backend ${name} cannot be used in a process that has loaded ${other}. Use ${other}, or another process.`,
    );
  }
  try {
    const started = await start(name, folder, isSoftware);
    return { name, ...started, description: `${name} (${started.description})` };
  } catch (error) {
    const isBroken = name !== "wasm" && !(error instanceof TreemillError);
    const advice = isBroken ? `\nDelete ${folder}, then run \`treemill setup ${name}\` again.` : "";
    throw new TreemillError(`The backend ${name} did not start. ${messageOf(error)}${advice}`, { cause: error });
  }
}

let hasLoadedTensorflow = false;

async function start(
  name: InstallableName | "wasm",
  folder: string,
  isSoftware: boolean,
): Promise<Omit<Backend, "name">> {
  if (name === "wasm") return { description: await (await import("./tfjs/wasm.js")).openWasm(), isOnGpu: false };
  if (name === "webgpu") {
    // libtensorflow exports a zstd of its own, and Mesa's shader cache crashes on the mixture of the two.
    if (hasLoadedTensorflow) process.env.MESA_SHADER_CACHE_DISABLE ??= "true";
    const { device, description } = await (await import("./webgpu/open.js")).openWebGpu(folder, isSoftware);
    return { description, isOnGpu: !isSoftware, usage: () => device.usage() };
  }
  hasLoadedTensorflow = true;
  const { openTensorflow, isOnGpu } = await import("./tfjs/tensorflow.js");
  return { description: await withWantedCards(() => openTensorflow(name, folder)), isOnGpu: isOnGpu() };
}

/** The other package of libtensorflow, if it is loaded: a process can hold only one. */
export async function otherLoadedTensorflow(name: BackendChoice): Promise<BackendName | undefined> {
  if (!(name in tensorflowPackages)) return undefined;
  const loaded = (await import("./tfjs/tensorflow.js")).loadedTensorflow();
  return loaded === name ? undefined : loaded;
}
