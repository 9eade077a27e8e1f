import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { AddonPlace } from "../../runtime/addon.js";
import { buildAddon } from "../../runtime/build-addon.js";
import { runProgram } from "../../runtime/run-program.js";
import { findPackage } from "../find-package.js";
import { RUNTIME_PACKAGE, treeSitterAddon } from "./native-runtime.js";

export function buildTreeSitterAddon(place: AddonPlace): Promise<string> {
  return buildAddon(treeSitterAddon, place, treeSitterFlags);
}

/** For a C file that includes tree-sitter's sources. */
export async function treeSitterFlags(scratch: string): Promise<string[]> {
  const runtimePackage = findPackage(RUNTIME_PACKAGE) ?? (await downloadRuntime(scratch));
  const runtime = join(runtimePackage, "vendor", "tree-sitter", "lib");
  return [
    // The runtime casts between its array types, which crashes once the allocator is inlined into it.
    "-fno-strict-aliasing",
    ...["-DTREE_SITTER_HIDE_SYMBOLS", "-DTREE_SITTER_HIDDEN_SYMBOLS"],
    ...["-I", join(runtime, "src"), "-I", join(runtime, "include")],
  ];
}

/** npm removes the optional package where its own install script fails, as on a machine that had no compiler. */
async function downloadRuntime(scratch: string): Promise<string> {
  const dependencies = { [RUNTIME_PACKAGE]: treeSitterAddon.version };
  await writeFile(join(scratch, "package.json"), JSON.stringify({ dependencies }));
  await runProgram("npm", ["install", "--ignore-scripts", "--global=false", "--prefix", scratch], {
    cwd: scratch,
    ifMissing: "It is needed to download tree-sitter's sources.",
  });
  return join(scratch, "node_modules", RUNTIME_PACKAGE);
}
