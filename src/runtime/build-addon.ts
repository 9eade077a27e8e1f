import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf, TreemillError } from "../core/errors.js";
import { requirePackage } from "../core/package.js";
import { addonPaths, addonSources, canLoad, findBuilt, type AddonPlace, type AddonSource } from "./addon.js";
import { releaseLock, takeLock } from "./output/lock.js";
import { runProgram } from "./run-program.js";

/** An addon's own flags for the compiler. They are asked for only when it must be built. */
export type AddonFlags = () => string[] | Promise<string[]>;

const NEEDS_COMPILER = "Install a C compiler (build-essential, or Xcode's command line tools), or name one in CC.";
// After this long, a process stops waiting for another's build and makes its own.
const PATIENCE_SECONDS = 120;

/** Builds an addon unless there is one, and returns its path. Of the processes that ask at once, one compiles. */
export async function buildAddon(
  addon: AddonSource,
  place: AddonPlace,
  ownFlags: AddonFlags,
  onNotice?: (message: string) => void,
): Promise<string> {
  const path = addonPaths(addon)[place];
  // A build in the cache would not serve the other users of the package.
  const find = (): string | undefined =>
    place === "inCache" ? findBuilt(addon) : [path].filter(existsSync).find(canLoad);
  const found = find();
  if (found) return found;
  await checkCompiler();
  const lock = `${path}.lock`;
  await takeLock(lock, PATIENCE_SECONDS).catch((cause: unknown) => {
    const advice = place === "inCache" ? " Set TREEMILL_CACHE to a folder that can." : "";
    throw new TreemillError(`${dirname(path)} cannot be written (${messageOf(cause)}).${advice}`, { cause });
  });
  try {
    if (find()) return path;
    onNotice?.(`Compiling the ${addon.name} addon in ${dirname(path)}. This is done once.`);
    await compileAddon(join(addonSources(addon), "addon.c"), path, ownFlags);
  } finally {
    releaseLock(lock);
  }
  try {
    requirePackage(path);
  } catch (cause) {
    throw new TreemillError(`${path} was built, but cannot be loaded. ${messageOf(cause)}`, { cause });
  }
  return path;
}

async function checkCompiler(): Promise<void> {
  if (process.platform === "win32") {
    throw new TreemillError("The native addon builds on Linux and macOS. On Windows, use WSL or stay on WebAssembly.");
  }
  const [compiler, ...compilerFlags] = compilerCommand();
  await runProgram(compiler, [...compilerFlags, "--version"], { ifMissing: NEEDS_COMPILER });
}

/**
 * One compiler call does it, with no Python, make or download of headers as node-gyp would need. The result appears in
 * one step, so two builds may run at once.
 */
export async function compileAddon(source: string, target: string, ownFlags: AddonFlags): Promise<void> {
  const [compiler, ...compilerFlags] = compilerCommand();
  await mkdir(dirname(target), { recursive: true });
  const scratch = await mkdtemp(join(dirname(target), "build-"));
  try {
    const { include_dir: nodeHeaders } = requirePackage("node-api-headers") as { include_dir: string };
    const built = join(scratch, "addon.node");
    const flags = [
      ...["-std=gnu11", "-O3", "-shared", "-fPIC", "-fvisibility=hidden", "-DNDEBUG", "-DNAPI_VERSION=8"],
      ...["-I", nodeHeaders, ...(await ownFlags())],
      ...(process.platform === "darwin" ? ["-undefined", "dynamic_lookup"] : []),
    ];
    await runProgram(compiler, [...compilerFlags, ...flags, source, "-o", built], { ifMissing: NEEDS_COMPILER });
    await rename(built, target);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

export function compilerCommand(): [program: string, ...flags: string[]] {
  return (process.env.CC?.trim() || "cc").split(/\s+/) as [string, ...string[]];
}
