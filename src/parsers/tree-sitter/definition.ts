import { messageOf, TreemillError } from "../../core/errors.js";
import { buildAtFirstUse, whyNotBuilt } from "../../runtime/first-use.js";
import { ownLanguage, ownLanguageOptions, ownOption } from "../own-language.js";
import { defineParser, type ParserDefinition, type ParserStatus } from "../parser.js";
import { treeSitterFlags } from "./build-addon.js";
import { dialectsOf, type TreeSitterGrammar } from "./grammar.js";
import { findAddon, hasNativeBuild, treeSitterAddon } from "./native-runtime.js";
import { checkFork, checkTable, findOwnGrammar, forkedFrom } from "./own-grammar.js";
import type { BuiltInGrammar, OwnGrammar } from "./own-grammar.js";
import { grammarVersion, openGrammar } from "./parser.js";

const runtimeChoices = ["auto", "native", "wasm"] as const;
const EXPECTED_PACKAGE = "expected the name or folder of a grammar package";

interface TreeSitterOptions extends OwnGrammar {
  readonly runtime: (typeof runtimeChoices)[number];
}

type RuntimeChoice = Omit<ParserStatus, "version"> & { readonly addon?: string };

/** The addon to run a grammar on, or why there is none. */
function findNativeRuntime(grammar: TreeSitterGrammar): { addon?: string; obstacle?: string } {
  if (!hasNativeBuild(grammar)) {
    const command = grammar.folder ? `npm rebuild ${grammar.packageName}` : "treemill setup native";
    const advice = process.platform === "win32" ? "" : ` Run \`${command}\` to compile it.`;
    return { obstacle: `${grammar.packageName} has no native build for this machine.${advice}` };
  }
  const addon = findAddon();
  return addon ? { addon } : { obstacle: `the native addon ${whyNotBuilt(treeSitterAddon)}` };
}

/** No `addon` means WebAssembly. If neither can run, the notice says why. */
function chooseRuntime(grammar: TreeSitterGrammar, runtime?: TreeSitterOptions["runtime"]): RuntimeChoice {
  const { addon, obstacle } = runtime === "wasm" ? {} : findNativeRuntime(grammar);
  if (addon) return { ready: true, addon };
  if (runtime === "native") return { ready: false, notice: `parser.runtime is native, but ${obstacle}` };
  if (dialectsOf(grammar).some(({ wasmFile }) => !wasmFile)) {
    const reason = obstacle ?? "parser.runtime is wasm.";
    return { ready: false, notice: `${grammar.packageName} has no .wasm file, and ${reason}` };
  }
  return { ready: true, notice: obstacle && `tree_sitter runs on WebAssembly, which is slower, because ${obstacle}` };
}

export function treeSitter(builtIns: readonly BuiltInGrammar[]): ParserDefinition {
  const languages = builtIns.map(({ name }) => name);

  function grammarOf(language: string, options: Partial<TreeSitterOptions>): TreeSitterGrammar {
    const original = forkedFrom(builtIns, options);
    const isOwn = (original ?? ownLanguage(options))?.name === language;
    if (options.grammar && isOwn) return findOwnGrammar(options.grammar, options, original?.grammar);
    return builtIns[languages.indexOf(language)].grammar;
  }

  return defineParser({
    name: "tree_sitter",
    description:
      "The tree-sitter parser, for [every built-in language](docs/reference/languages.md) or [a grammar that you name](docs/guides/own-parsers.md). " +
      "It recovers from syntax errors, so a broken file still gives its sound functions.",
    options: (z) => ({
      runtime: z
        .enum(runtimeChoices)
        .default("auto")
        .describe("`auto` takes the native addon where it can be built, else WebAssembly. The trees are the same."),
      grammar: ownOption(
        z.string(EXPECTED_PACKAGE).min(1, EXPECTED_PACKAGE),
        "An installed grammar package, or its folder. For a built-in `language` it needs no other key.",
      ),
      dialect: ownOption(z.string().min(1), "Which of that package's grammars, if it has several."),
      ...ownLanguageOptions(z),
    }),
    languages,

    /** Without `extensions` there is none: the user's grammar then only replaces the built-in one. */
    ownLanguage(options) {
      const own = ownLanguage(options);
      return own && { ...own, ...forkedFrom(builtIns, options), extensions: own.extensions };
    },

    check(options) {
      if (!options.grammar) {
        const stray = (["dialect", "extensions", "language", "table"] as const).find((key) => options[key] !== null);
        const hint = stray === "language" ? ', or choose among the built-in languages with "languages"' : "";
        return stray && `"${stray}" is for a grammar of your own. Name its package under "grammar"${hint}.`;
      }
      const original = forkedFrom(builtIns, options);
      if (!options.extensions && !original) {
        return (
          'a grammar of your own needs "extensions": the files to parse, such as [.lua]. For a fork of a built-in one, ' +
          `set "language" to one of: ${languages.join(", ")}.`
        );
      }
      try {
        findOwnGrammar(options.grammar, options, original?.grammar);
        return undefined;
      } catch (error) {
        return messageOf(error);
      }
    },

    async prepare(language, options, onNotice) {
      if (options.runtime !== "wasm" && hasNativeBuild(grammarOf(language, options)))
        await buildAtFirstUse(treeSitterAddon, treeSitterFlags, onNotice);
    },

    status(language, options) {
      const grammar = grammarOf(language, options);
      const { ready, addon, notice } = chooseRuntime(grammar, options.runtime);
      return { ready, version: grammarVersion(grammar, addon), ...(notice && { notice }) };
    },

    async open(language, options) {
      const grammar = grammarOf(language, options);
      const { ready, addon, notice } = chooseRuntime(grammar, options.runtime);
      if (!ready) throw new TreemillError(notice);
      return openGrammar(grammar, addon, (names) => {
        if (grammar.table === options.table) checkTable(grammar.table, names);
        else if (grammar.folder) checkFork(grammar, language, names);
      });
    },
  });
}
