import { TreemillError } from "../../core/errors.js";
import { defineParser } from "../parser.js";
import type { Grammar } from "./grammar.js";
import { findAddon, hasNativeBuild } from "./native-route.js";
import { grammarVersion, openGrammar } from "./parser.js";
import { grammars } from "./tables/registry.js";

const runtimes = ["auto", "native", "wasm"] as const;

/** The addon to run a grammar on, or why there is none. */
function chooseAddon(grammar: Grammar, runtime: (typeof runtimes)[number]): { addon?: string; obstacle?: string } {
  if (runtime === "wasm") return {};
  const addon = findAddon();
  if (!addon) return { obstacle: "the native addon is not built. Run `treemill setup native`" };
  if (hasNativeBuild(grammar)) return { addon };
  return { obstacle: `${grammar.packageName} has no native build here. Run \`npm rebuild ${grammar.packageName}\`` };
}

export const treeSitter = defineParser({
  name: "tree_sitter",
  description:
    "The tree-sitter parser. It recovers from syntax errors, so a broken file still gives its sound functions.",
  options: (z) => ({
    runtime: z
      .enum(runtimes)
      .default("auto")
      .describe("`auto` takes the native addon where it is built, else WebAssembly. The trees are the same."),
  }),
  languages: Object.keys(grammars),

  status(language, { runtime = "auto" }) {
    const { addon, obstacle } = chooseAddon(grammars[language], runtime);
    const version = grammarVersion(grammars[language], addon);
    if (!obstacle) return { ready: true, version };
    if (runtime === "native") return { ready: false, version, notice: `parser.runtime is native, but ${obstacle}.` };
    return { ready: true, version, notice: `tree_sitter runs on WebAssembly, which is slower, because ${obstacle}.` };
  },

  async open(language, { runtime = "auto" }) {
    const { addon, obstacle } = chooseAddon(grammars[language], runtime);
    if (obstacle && runtime === "native") throw new TreemillError(`parser.runtime is native, but ${obstacle}.`);
    return openGrammar(grammars[language], addon);
  },
});
