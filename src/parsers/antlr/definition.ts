import { existsSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { UsageError } from "../../core/errors.js";
import { suggest } from "../../core/suggest.js";
import { NO_TABLE, ownLanguage, ownLanguageOptions, ownOption, type OwnLanguage } from "../own-language.js";
import { defineParser, type Parser, type ParserDefinition } from "../parser.js";
import { Syntax } from "../syntax.js";
import { generate, generatedFolder, loadGenerated, readNames, toolVersions } from "./generate.js";
import type { AntlrGrammar, GrammarNames } from "./grammar.js";
import { Recognizer } from "./recognizer.js";
import { TreeReader } from "./tree-reader.js";

const EXPECTED_FILE = "expected a .g4 file";

interface AntlrOptions extends OwnLanguage {
  readonly grammar: readonly string[] | null;
  readonly startRule: string | null;
}

/** `bundled` has the grammars that come with treemill, by language. */
export function antlr(bundled: Readonly<Record<string, AntlrGrammar>>): ParserDefinition {
  function grammarOf(language: string, { grammar, startRule = null, table }: Partial<AntlrOptions>): AntlrGrammar {
    return grammar
      ? { files: grammar.map((file) => resolve(file)), startRule, table: table ?? NO_TABLE }
      : bundled[language];
  }

  return defineParser({
    name: "antlr",
    description:
      "ANTLR, with our grammars for Java 21 and Python 3.13, or one of your own. See [Your own grammar](docs/guides/own-parsers.md).",
    options: (z) => ({
      grammar: ownOption(
        z.array(z.string().regex(/\.g4$/, EXPECTED_FILE), "expected a list of .g4 files").min(1, EXPECTED_FILE),
        "Your own .g4 files: a combined grammar, or a lexer grammar and a parser grammar.",
      ),
      startRule: ownOption(
        z.string().min(1),
        "The rule of your grammar that matches a whole file. By default its first parser rule.",
      ),
      ...ownLanguageOptions(z),
    }),
    languages: Object.keys(bundled),
    fillsHeap: true,
    ownLanguage,

    check(options) {
      if (!options.grammar) {
        const stray = (["startRule", "extensions", "language", "table"] as const).find((key) => options[key] !== null);
        return stray && `"${stray}" is for a grammar of your own. Name its files under "grammar".`;
      }
      if (!options.extensions) return 'a grammar of your own needs "extensions": the files to parse, such as [.lua].';
      const missing = options.grammar.find((file) => !statSync(file, { throwIfNoEntry: false })?.isFile());
      return missing && `there is no grammar file ${missing}. Paths are relative to the working directory.`;
    },

    async install(options, language) {
      if (language) return generate(grammarOf(language, options).files);
      const folders: string[] = [];
      for (const name of Object.keys(bundled)) folders.push(await generate(grammarOf(name, options).files));
      return dirname(folders[0]);
    },

    status(language, options) {
      const grammar = grammarOf(language, options);
      const folder = generatedFolder(grammar.files);
      const version = grammarVersion(grammar);
      if (!existsSync(folder)) return { ready: false, version };
      checkNames(grammar, readNames(folder));
      return { ready: true, version };
    },

    open: (language, options) => openGrammar(grammarOf(language, options)),
  });
}

/** Throws if the config names a rule or token that the grammar does not have. */
function checkNames({ startRule, table }: AntlrGrammar, { rules, tokens }: GrammarNames): void {
  if (startRule !== null && !rules.includes(startRule)) {
    throw lacks("startRule", "parser rule", startRule, rules);
  }
  const known = [...rules, ...tokens.filter((name) => name !== "")];
  for (const [key, entry] of Object.entries(table) as [string, object | undefined][]) {
    // This key lists source text, not node types.
    if (key === "ownReceivers") continue;
    const types = Array.isArray(entry) ? (entry as string[]) : Object.keys(entry ?? {});
    const parents = key === "punctuationUnder" ? Object.values(table.punctuationUnder ?? {}).flat() : [];
    const unknown = [...types, ...parents].find((type) => !known.includes(type));
    if (unknown !== undefined) throw lacks(`table.${key}`, "rule or token", unknown, known);
  }
}

function lacks(key: string, kind: string, name: string, known: readonly string[]): UsageError {
  return new UsageError(`parser.${key}: the grammar has no ${kind} "${name}". ${suggest(name, known)}`);
}

/** Includes the hash that ends the generated folder's name, so that an edited grammar has another version. */
function grammarVersion({ files }: AntlrGrammar): string {
  const names = files.map((file) => basename(file)).join(" and ");
  return `${toolVersions()}, ${names} ${basename(generatedFolder(files)).split("-").at(-1)}`;
}

/** The grammar's parser must have been generated. */
export async function openRecognizer(grammar: AntlrGrammar): Promise<Recognizer> {
  return new Recognizer(await loadGenerated(generatedFolder(grammar.files)), grammar);
}

async function openGrammar(grammar: AntlrGrammar): Promise<Parser> {
  const recognizer = await openRecognizer(grammar);
  const reader = new TreeReader(grammar, readNames(generatedFolder(grammar.files)));

  return {
    syntax: new Syntax(grammar.table, reader.names),
    version: grammarVersion(grammar),
    parse: (text, seconds) =>
      new Promise((settle) => settle({ tree: reader.read(text, recognizer.recognize(text, seconds)), problems: [] })),
    close: () => Promise.resolve(recognizer.clearCache()),
  };
}
