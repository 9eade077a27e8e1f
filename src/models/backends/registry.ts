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
import { findKernelsAddon, nativeUpdates, type Addon } from "./native/addon.js";
import { installedFolder, tensorflowPackages, type InstallableName } from "./packages.js";

/** In the order that `auto` tries them. */
export const backendNames = ["webgpu", "tensorflow-gpu", "native", "tensorflow", "wasm"] as const;
export type BackendName = (typeof backendNames)[number];

/** What `--backend` takes. */
export const backendChoices = ["auto", ...backendNames, "webgpu-software"] as const;

export interface Backend {
  readonly name: BackendName;
  /** The name, and what it runs on: "tensorflow (libtensorflow 2.15.0, CPU)". */
  readonly description: string;
  /** Only `webgpu` has it. */
  readonly usage?: () => DeviceUsage;
}

export interface BackendOptions {
  /** Called for each installed backend that `auto` skips because it does not start. */
  readonly onWarning?: (message: string) => void;
}

/** Starts a backend. One of TensorFlow.js runs all ops of `@tensorflow/tfjs-core` on this thread, until another is opened. */
export async function openBackend(wanted = "auto", options: BackendOptions = {}): Promise<Backend> {
  const choice = findName(wanted, backendChoices) as (typeof backendChoices)[number] | undefined;
  if (!choice) throw new UsageError(`There is no backend named "${wanted}". ${suggest(wanted, backendChoices)}`);
  if (choice === "auto") return openBest(options);
  return choice === "webgpu-software" ? open("webgpu", true) : open(choice);
}

/** Whether each thread can have an instance of it. The others are one to a process, and spread each op themselves. */
export function isPerThread(name: BackendName): boolean {
  return name === "native" || name === "wasm";
}

/** How many samples to answer at once. A card waits for the host after each word, so it needs more to keep it busy. */
export function samplesATask(name: BackendName): number {
  return name === "webgpu" ? 128 : 32;
}

/** Of a backend that is open. */
export async function kernelsOf(name: BackendName): Promise<KernelsIn> {
  if (name === "native") return (await import("./native/kernels.js")).nativeKernels(nativeAddon());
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
  const { HostWeightStore } = await import("../nn/weight-store.js");
  return new HostWeightStore(await kernelsOf(name), updatesOf(name), specs, weights, moments);
}

/** `wasm` uses no native code, so its results are the same on every machine. */
export function updatesOf(name: BackendName): Updates {
  const addon = name === "wasm" ? undefined : findKernelsAddon();
  return addon ? nativeUpdates(addon) : plainUpdates;
}

/** Throws as `openBackend` would for a backend that is not installed, and loads nothing of TensorFlow.js. */
export function checkInstalled(choice: (typeof backendChoices)[number]): void {
  if (choice === "native") nativeAddon();
  else if (choice !== "auto" && choice !== "wasm") folderOf(choice === "webgpu-software" ? "webgpu" : choice);
}

function notInstalled(name: BackendName): never {
  throw new TreemillError(`The backend ${name} is not installed. Run \`treemill setup ${name}\`.`);
}

function nativeAddon(): Addon {
  return findKernelsAddon() ?? notInstalled("native");
}

function folderOf(name: InstallableName): string {
  return installedFolder(name) ?? notInstalled(name);
}

async function openBest({ onWarning }: BackendOptions): Promise<Backend> {
  const hasNative = findKernelsAddon() !== undefined;
  const wantsCpu = process.env.TREEMILL_GPU === "none";
  for (const name of backendNames) {
    if (wantsCpu && (name === "webgpu" || name === "tensorflow-gpu")) continue;
    if (name === "native" && hasNative) return open(name);
    if (name === "native" || name === "wasm" || !installedFolder(name) || (await otherLoadedTensorflow(name))) continue;
    try {
      const backend = await open(name);
      // On a CPU, treemill's own kernels are several times as fast.
      if (name === "webgpu" || !hasNative || (await import("./tfjs/tensorflow.js")).isOnGpu()) return backend;
    } catch (error) {
      onWarning?.(`${messageOf(error)}\nThe next backend is used in its place.`);
    }
  }
  return open("wasm");
}

async function open(name: BackendName, isSoftware = false): Promise<Backend> {
  checkInstalled(name);
  if (name === "native") return { name, description: "native (treemill's kernels, CPU)" };
  const folder = name === "wasm" ? "" : folderOf(name);
  const other = await otherLoadedTensorflow(name);
  if (other) {
    throw new TreemillError(
      `The backend ${name} cannot be used in a process that has loaded ${other}. Use ${other}, or another process.`,
    );
  }
  try {
    const description = `${name} (${await start(name, folder, isSoftware)})`;
    if (name !== "webgpu") return { name, description };
    const device = (await import("./webgpu/open.js")).currentDevice();
    return { name, description, usage: () => device.usage() };
  } catch (error) {
    const isBroken = name !== "wasm" && !(error instanceof TreemillError);
    const advice = isBroken ? `\nDelete ${folder}, then run \`treemill setup ${name}\` again.` : "";
    throw new TreemillError(`The backend ${name} did not start. ${messageOf(error)}${advice}`, { cause: error });
  }
}

let hasLoadedTensorflow = false;

async function start(name: InstallableName | "wasm", folder: string, isSoftware: boolean): Promise<string> {
  if (name === "wasm") return (await import("./tfjs/wasm.js")).openWasm();
  if (name === "webgpu") {
    // libtensorflow exports a zstd of its own, and Mesa's shader cache crashes on the mixture of the two.
    if (hasLoadedTensorflow) process.env.MESA_SHADER_CACHE_DISABLE ??= "true";
    return (await import("./webgpu/open.js")).openWebGpu(folder, isSoftware);
  }
  hasLoadedTensorflow = true;
  return (await import("./tfjs/tensorflow.js")).openTensorflow(name, folder);
}

/** The other package of libtensorflow, if it is loaded: a process can hold only one. */
async function otherLoadedTensorflow(name: BackendName): Promise<BackendName | undefined> {
  if (!(name in tensorflowPackages)) return undefined;
  const loaded = (await import("./tfjs/tensorflow.js")).loadedTensorflow();
  return loaded === name ? undefined : loaded;
}
