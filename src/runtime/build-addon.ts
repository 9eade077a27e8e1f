import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf, TreemillError } from "../core/errors.js";
import { requirePackage } from "../core/package.js";
import { addonPaths, addonSources, findBuilt, type AddonPlace, type AddonSource } from "./addon.js";
import { runProgram } from "./run-program.js";

/** An addon's own flags for the compiler. What they name may be put in `scratch`. */
export type FlagsIn = (scratch: string) => string[] | Promise<string[]>;

/** Builds an addon unless there is one, and returns its path. */
export async function buildAddon(addon: AddonSource, place: AddonPlace, flagsIn: FlagsIn): Promise<string> {
  const found = findBuilt(addon);
  if (found) return found;
  const path = addonPaths(addon)[place];
  await compileAddon(join(addonSources(addon), "addon.c"), path, flagsIn);
  try {
    requirePackage(path);
  } catch (cause) {
    throw new TreemillError(`${path} was built, but cannot be loaded. ${messageOf(cause)}`, { cause });
  }
  return path;
}

/**
 * One compiler call does it, with no Python, make or download of headers as node-gyp would need. The result appears in
 * one step, so two builds may run at once.
 */
export async function compileAddon(source: string, target: string, flagsIn: FlagsIn): Promise<void> {
  if (process.platform === "win32") {
    throw new TreemillError("The native addon builds on Linux and macOS. On Windows, use WSL or stay on WebAssembly.");
  }
  const [compiler, ...compilerFlags] = compilerCommand();
  const ifMissing = "Install a C compiler (build-essential, or Xcode's command line tools), or name one in CC.";
  await runProgram(compiler, [...compilerFlags, "--version"], { ifMissing });

  await mkdir(dirname(target), { recursive: true });
  const scratch = await mkdtemp(join(dirname(target), "build-"));
  try {
    const { include_dir: nodeHeaders } = requirePackage("node-api-headers") as { include_dir: string };
    const built = join(scratch, "addon.node");
    const flags = [
      ...["-std=gnu11", "-O3", "-shared", "-fPIC", "-fvisibility=hidden", "-DNDEBUG", "-DNAPI_VERSION=8"],
      ...["-I", nodeHeaders, ...(await flagsIn(scratch))],
      ...(process.platform === "darwin" ? ["-undefined", "dynamic_lookup"] : []),
    ];
    await runProgram(compiler, [...compilerFlags, ...flags, source, "-o", built], { ifMissing });
    await rename(built, target);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

export function compilerCommand(): [program: string, ...flags: string[]] {
  return (process.env.CC?.trim() || "cc").split(/\s+/) as [string, ...string[]];
}
