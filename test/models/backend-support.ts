import { installedFolder } from "../../src/models/backends/packages.js";

/** What to give `openBackend` for each kind of backend. CI sets up these three. */
export const nativeBackend =
  !process.env.CI && !installedFolder("tensorflow-gpu") && installedFolder("tensorflow")
    ? "tensorflow"
    : "tensorflow-gpu";
// WebGPU is before the native one, which turns off the cache of compiled shaders.
export const testedBackends = ["wasm", "webgpu-software", nativeBackend];

function whatIsMissing(choice) {
  if (choice === "wasm") return undefined;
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
