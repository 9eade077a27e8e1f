import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { findKernelsAddon } from "../../src/models/backends/native/addon.js";
import { installedFolder } from "../../src/models/backends/packages.js";
import { folder, root } from "../support.js";

/** The one that the tests of models use. */
export const cpuBackend = process.env.CI || findKernelsAddon() ? "native" : "wasm";

/** What to give `openBackend` for each kind of backend. A process can load only one of the two TensorFlow packages. */
export const tensorflowBackend =
  !process.env.CI && !installedFolder("tensorflow-gpu") && installedFolder("tensorflow")
    ? "tensorflow"
    : "tensorflow-gpu";
// WebGPU is before libtensorflow, which turns off the cache of compiled shaders.
export const testedBackends = ["native", "wasm", "webgpu-software", tensorflowBackend];

function whatIsMissing(choice) {
  if (choice === "wasm") return undefined;
  if (choice === "native") return findKernelsAddon() ? undefined : "the addon is not built";
  const name = choice === "webgpu-software" ? "webgpu" : choice;
  if (!installedFolder(name)) return `\`treemill setup ${name}\` has not been run`;
  if (choice === "webgpu-software" && !process.env.VK_ICD_FILENAMES) return "VK_ICD_FILENAMES does not name lavapipe";
  return undefined;
}

const named = new Set();

/** For `skipIf`. With CI set nothing is skipped, so a missing backend fails the test that opens it. */
export function isBackendSkipped(choice) {
  const reason = process.env.CI ? undefined : whatIsMissing(choice);
  if (reason && !named.has(choice)) console.warn(`Skipping the backend ${choice}: ${reason}.`);
  named.add(choice);
  return reason !== undefined;
}

/** The built package as it is installed. To keep it from building its addons, set CC to a program that is missing. */
export function packageWithoutAddons() {
  const copy = folder();
  const vendor = join("dist", "vendor");
  const filter = (path) => path !== join(root, vendor);
  for (const name of ["package.json", "bin", "dist"])
    cpSync(join(root, name), join(copy, name), { recursive: true, filter });
  for (const name of ["adapters", "grammars", "node_modules", vendor]) symlinkSync(join(root, name), join(copy, name));
  return copy;
}
