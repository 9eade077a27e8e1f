import { messageOf, TreemillError } from "../../core/errors.js";
import { ownLanguageOptions } from "../own-language.js";
import { defineParser } from "../parser.js";
import { dialectsOf, type Grammar } from "./grammar.js";
import { findAddon, hasNativeBuild } from "./native-route.js";
import { builtInLanguage, checkFork, checkTable, findOwnGrammar, languageOfOwnGrammar } from "./own-grammar.js";
import type { OwnGrammar } from "./own-grammar.js";
import { grammarVersion, openGrammar } from "./parser.js";
import { grammars } from "./tables/registry.js";

const runtimes = ["auto", "native", "wasm"] as const;

interface Options extends OwnGrammar {
  readonly runtime: (typeof runtimes)[number];
}

function grammarOf(language: string, options: Partial<Options>): Grammar {
  const isOwn = (languageOfOwnGrammar(options) ?? builtInLanguage(options))?.name === language;
  return options.grammar && isOwn ? findOwnGrammar(options.grammar, options) : grammars[language];
}

/** The addon to run a grammar on, or why there is none. */
function findNativeRoute(grammar: Grammar): { addon?: string; obstacle?: string } {
  const addon = findAddon();
  if (!addon) return { obstacle: "the native addon is not built. Run `treemill setup native`" };
  if (hasNativeBuild(grammar)) return { addon };
  return { obstacle: `${grammar.packageName} has no native build here. Run \`npm rebuild ${grammar.packageName}\`` };
}

/** Without an addon it is WebAssembly. Where it is not ready, the notice says why. */
function chooseRoute(
  grammar: Grammar,
  { runtime }: Partial<Options>,
): { ready: boolean; addon?: string; notice?: string } {
  const { addon, obstacle } = runtime === "wasm" ? {} : findNativeRoute(grammar);
  if (addon) return { ready: true, addon };
  if (runtime === "native") return { ready: false, notice: `parser.runtime is native, but ${obstacle}.` };
  if (dialectsOf(grammar).some(({ wasmFile }) => !wasmFile)) {
    return {
      ready: false,
      notice: `${grammar.packageName} has no .wasm file, and ${obstacle ?? "parser.runtime is wasm"}.`,
    };
  }
  return { ready: true, notice: obstacle && `tree_sitter runs on WebAssembly, which is slower, because ${obstacle}.` };
}

export const treeSitter = defineParser({
  name: "tree_sitter",
  description:
    "The tree-sitter parser, for [eleven languages](docs/reference/languages.md) or [a grammar that you name](docs/guides/own-parsers.md). " +
    "It recovers from syntax errors, so a broken file still gives its sound functions.",
  options: (z) => ({
    runtime: z
      .enum(runtimes)
      .default("auto")
      .describe("`auto` takes the native addon where it is built, else WebAssembly. The trees are the same."),
    grammar: z
      .string("expected the name or folder of a grammar package")
      .min(1, "expected the name or folder of a grammar package")
      .nullable()
      .default(null)
      .describe("An installed grammar package, or its folder. For a built-in `language` it needs no other key."),
    dialect: z
      .string()
      .min(1)
      .nullable()
      .default(null)
      .describe("Which of that package's grammars, if it has several."),
    ...ownLanguageOptions(z),
  }),
  languages: Object.keys(grammars),
  ownLanguage: languageOfOwnGrammar,

  check(options) {
    if (!options.grammar) {
      const stray = (["dialect", "extensions", "language", "table"] as const).find((key) => options[key] !== null);
      const hint = stray === "language" ? ', or choose among the built-in languages with "languages"' : "";
      return stray && `"${stray}" is for a grammar of your own. Name its package under "grammar"${hint}.`;
    }
    if (!options.extensions && !builtInLanguage(options)) {
      return (
        'a grammar of your own needs "extensions": the files to parse, such as [.lua]. For a fork of a built-in one, ' +
        `set "language" to one of: ${Object.keys(grammars).join(", ")}.`
      );
    }
    try {
      findOwnGrammar(options.grammar, options);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  },

  status(language, options) {
    const grammar = grammarOf(language, options);
    const { ready, addon, notice } = chooseRoute(grammar, options);
    return { ready, version: grammarVersion(grammar, addon), ...(notice && { notice }) };
  },

  async open(language, options) {
    const grammar = grammarOf(language, options);
    const { ready, addon, notice } = chooseRoute(grammar, options);
    if (!ready) throw new TreemillError(notice);
    return openGrammar(grammar, addon, (names) => {
      if (grammar.table === options.table) checkTable(grammar.table, names);
      else if (grammar.folder) checkFork(grammar, language, names);
    });
  },
});
