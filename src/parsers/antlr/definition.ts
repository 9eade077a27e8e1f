import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { NO_TABLE, ownLanguage, ownLanguageOptions, type OwnLanguage } from "../own-language.js";
import { defineParser } from "../parser.js";
import { checkNames } from "./check-names.js";
import { generate, generatedFolder, readNames } from "./generate.js";
import type { Grammar } from "./grammar.js";
import { java } from "./java.js";
import { grammarVersion, openGrammar } from "./parser.js";

interface Options extends OwnLanguage {
  readonly grammar: readonly string[] | null;
  readonly startRule: string | null;
}

function grammarOf({ grammar, startRule = null, table }: Partial<Options>): Grammar {
  return grammar ? { files: grammar.map((file) => resolve(file)), startRule, table: table ?? NO_TABLE } : java;
}

export const antlr = defineParser({
  name: "antlr",
  description: "ANTLR, with a Java 21 grammar or one of your own. See [own-grammars.md](own-grammars.md).",
  options: (z) => ({
    grammar: z
      .array(z.string().regex(/\.g4$/, "expected a .g4 file"), "expected a list of .g4 files")
      .min(1, "expected a .g4 file")
      .nullable()
      .default(null)
      .describe("Your own .g4 files: a combined grammar, or a lexer grammar and a parser grammar."),
    startRule: z
      .string()
      .min(1)
      .nullable()
      .default(null)
      .describe("The rule of your grammar that matches a whole file. By default its first parser rule."),
    ...ownLanguageOptions(z),
  }),
  languages: ["java"],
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

  install: (options) => generate(grammarOf(options).files),

  status(_language, options) {
    const grammar = grammarOf(options);
    const folder = generatedFolder(grammar.files);
    const version = grammarVersion(grammar);
    if (!existsSync(folder)) return { ready: false, version };
    checkNames(grammar, readNames(folder));
    return { ready: true, version };
  },

  open: (_language, options) => openGrammar(grammarOf(options)),
});
