import { existsSync } from "node:fs";
import { join } from "node:path";
import { vendoredFolder } from "../../core/package.js";
import type { AddonPlace } from "../../runtime/addon.js";
import { buildAddon } from "../../runtime/build-addon.js";
import { fetchPackage, pinned } from "../../runtime/fetch-package.js";
import { dialectsOf, type TreeSitterGrammar } from "./grammar.js";
import { grammarAddon, hasPrebuild, RUNTIME_PACKAGE, treeSitterAddon } from "./native-runtime.js";

export function buildTreeSitterAddon(place: AddonPlace): Promise<string> {
  return buildAddon(treeSitterAddon, place, treeSitterFlags);
}

/** For a C file that includes tree-sitter's sources. */
export function treeSitterFlags(): string[] {
  const runtime = join(vendoredFolder(RUNTIME_PACKAGE), "vendor", "tree-sitter", "lib");
  return [
    // The runtime casts between its array types, which crashes once the allocator is inlined into it.
    "-fno-strict-aliasing",
    ...["-DTREE_SITTER_HIDE_SYMBOLS", "-DTREE_SITTER_HIDDEN_SYMBOLS"],
    ...["-I", join(runtime, "src"), "-I", join(runtime, "include")],
  ];
}

/** Compiles a built-in grammar that has no prebuild for this machine. Its sources are large, so they are fetched. */
export async function buildGrammar(
  grammar: TreeSitterGrammar,
  place: AddonPlace,
  onNotice?: (message: string) => void,
): Promise<void> {
  if (hasPrebuild(grammar)) return;
  for (const dialect of dialectsOf(grammar)) {
    const { member = "", wasmFile = "" } = dialect;
    await buildAddon(grammarAddon(grammar, dialect), place, async () => {
      onNotice?.(`Compiling ${join(grammar.packageName, member)}, which has no prebuild for this machine.`);
      const sources = join(await fetchPackage(pinned(grammar.packageName)), member, "src");
      // tree-sitter-c_sharp.wasm is the function tree_sitter_c_sharp.
      const language = wasmFile.replace(/\.wasm$/, "").replaceAll("-", "_");
      const files = ["parser.c", "scanner.c"].map((name) => join(sources, name)).filter(existsSync);
      return [`-DLANGUAGE=${language}`, "-fno-strict-aliasing", "-I", sources, ...files];
    });
  }
}
