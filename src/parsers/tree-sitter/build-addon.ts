import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { TreemillError } from "../../core/errors.js";
import { requirePackage } from "../../core/package.js";
import { runProgram } from "../../runtime/run-program.js";
import { findPackage } from "../find-package.js";
import { addonPaths, addonSources, canLoad, findAddon, RUNTIME_PACKAGE, runtimeSpecifier } from "./native-runtime.js";

/** Builds the addon unless there is one, and returns its path. */
export async function setUpAddon(place: "inPackage" | "inCache"): Promise<string> {
  const found = findAddon();
  if (found) return found;
  const path = addonPaths()[place];
  await compileAddon(join(addonSources, "addon.c"), path);
  if (!canLoad(path)) throw new TreemillError(`${path} was built, but this Node.js cannot load it.`);
  return path;
}

/**
 * Compiles a C file that includes tree-sitter's `lib.c`. One compiler call does it, with no Python, make or download
 * of headers as node-gyp would need. The result appears in one step, so two builds may run at once.
 */
export async function compileAddon(source: string, target: string): Promise<void> {
  if (process.platform === "win32") {
    throw new TreemillError("The native addon builds on Linux and macOS. On Windows, use WSL or stay on WebAssembly.");
  }
  const [compiler, ...compilerFlags] = (process.env.CC?.trim() || "cc").split(/\s+/);
  const ifMissing = "Install a C compiler (build-essential, or Xcode's command line tools), or name one in CC.";
  await runProgram(compiler, [...compilerFlags, "--version"], { ifMissing });

  await mkdir(dirname(target), { recursive: true });
  const scratch = await mkdtemp(join(dirname(target), "build-"));
  try {
    const runtimePackage = findPackage(RUNTIME_PACKAGE) ?? (await downloadRuntime(scratch));
    const runtime = join(runtimePackage, "vendor", "tree-sitter", "lib");
    const { include_dir: nodeHeaders } = requirePackage("node-api-headers") as { include_dir: string };
    const built = join(scratch, "addon.node");
    const flags = [
      ...["-std=gnu11", "-O3", "-shared", "-fPIC", "-fvisibility=hidden"],
      // The runtime casts between its array types, which crashes once the allocator is inlined into it.
      "-fno-strict-aliasing",
      ...["-DNDEBUG", "-DNAPI_VERSION=8", "-DTREE_SITTER_HIDE_SYMBOLS", "-DTREE_SITTER_HIDDEN_SYMBOLS"],
      ...[join(runtime, "src"), join(runtime, "include"), nodeHeaders].flatMap((folder) => ["-I", folder]),
      ...(process.platform === "darwin" ? ["-undefined", "dynamic_lookup"] : []),
    ];
    await runProgram(compiler, [...compilerFlags, ...flags, source, "-o", built], { ifMissing });
    await rename(built, target);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** npm removes the optional package where its own install script fails, as on a machine that had no compiler. */
async function downloadRuntime(scratch: string): Promise<string> {
  const dependencies = { [RUNTIME_PACKAGE]: runtimeSpecifier };
  await writeFile(join(scratch, "package.json"), JSON.stringify({ dependencies }));
  await runProgram("npm", ["install", "--ignore-scripts", "--global=false", "--prefix", scratch], {
    cwd: scratch,
    ifMissing: "It is needed to download tree-sitter's sources.",
  });
  return join(scratch, "node_modules", RUNTIME_PACKAGE);
}
