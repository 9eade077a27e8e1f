// TensorFlow.js is slow to load, so everything that imports it is imported here only when a backend is opened.
import { messageOf, TreemillError, UsageError } from "../../core/errors.js";
import { findName } from "../../core/names.js";
import { suggest } from "../../core/suggest.js";
import { installedFolder, type InstallableName } from "./packages.js";

/** In the order that `auto` tries them. */
export const backendNames = ["tensorflow-gpu", "tensorflow", "webgpu", "wasm"] as const;
export type BackendName = (typeof backendNames)[number];

/** What `--backend` takes. */
export const backendChoices = ["auto", ...backendNames, "webgpu-software"] as const;

export interface Backend {
  readonly name: BackendName;
  /** The name, and what it runs on: "tensorflow (libtensorflow 2.15.0, CPU)". */
  readonly description: string;
}

export interface BackendOptions {
  /** Called for each installed backend that `auto` skips because it does not start. */
  readonly onWarning?: (message: string) => void;
}

/** Selects the backend that runs all ops of `@tensorflow/tfjs-core` in this process, until another is opened. */
export async function openBackend(wanted = "auto", options: BackendOptions = {}): Promise<Backend> {
  const choice = findName(wanted, backendChoices) as (typeof backendChoices)[number] | undefined;
  if (!choice) throw new UsageError(`There is no backend named "${wanted}". ${suggest(wanted, backendChoices)}`);
  if (choice === "auto") return openBest(options);
  return choice === "webgpu-software" ? open("webgpu", true) : open(choice);
}

/** Throws as `openBackend` would for a backend that is not installed, and loads nothing. */
export function checkInstalled(choice: (typeof backendChoices)[number]): void {
  if (choice !== "auto" && choice !== "wasm") folderOf(choice === "webgpu-software" ? "webgpu" : choice);
}

function folderOf(name: InstallableName): string {
  const folder = installedFolder(name);
  if (!folder) throw new TreemillError(`The backend ${name} is not installed. Run \`treemill setup ${name}\`.`);
  return folder;
}

async function openBest({ onWarning }: BackendOptions): Promise<Backend> {
  for (const name of backendNames) {
    if (name === "wasm" || !installedFolder(name) || (await otherLoadedNative(name))) continue;
    try {
      return await open(name);
    } catch (error) {
      onWarning?.(`${messageOf(error)}\nThe next backend is used in its place.`);
    }
  }
  return open("wasm");
}

async function open(name: BackendName, isSoftware = false): Promise<Backend> {
  const folder = name === "wasm" ? "" : folderOf(name);
  const other = await otherLoadedNative(name);
  if (other) {
    throw new TreemillError(
      `The backend ${name} cannot be used in a process that has loaded ${other}. Use ${other}, or another process.`,
    );
  }
  try {
    return { name, description: `${name} (${await start(name, folder, isSoftware)})` };
  } catch (error) {
    const isBroken = name !== "wasm" && !(error instanceof TreemillError);
    const advice = isBroken ? `\nDelete ${folder}, then run \`treemill setup ${name}\` again.` : "";
    throw new TreemillError(`The backend ${name} did not start. ${messageOf(error)}${advice}`, { cause: error });
  }
}

async function start(name: BackendName, folder: string, isSoftware: boolean): Promise<string> {
  if (name === "wasm") return (await import("./wasm.js")).openWasm();
  if (name === "webgpu") return (await import("./webgpu.js")).openWebGpu(folder, isSoftware);
  return (await import("./native.js")).openNative(name, folder);
}

/** The other native backend, if it is loaded: a process can hold only one libtensorflow. */
async function otherLoadedNative(name: BackendName): Promise<BackendName | undefined> {
  if (name === "webgpu" || name === "wasm") return undefined;
  const loaded = (await import("./native.js")).loadedNative();
  return loaded === name ? undefined : loaded;
}
