import { NO_TABLE, ownLanguage, ownLanguageOptions } from "../own-language.js";
import { defineParser, type ParserDefinition } from "../parser.js";
import { openFastMode } from "./fast-mode.js";
import { offsetUnits } from "./offsets.js";
import { openSimpleMode } from "./simple-mode.js";

export const foreign = (languages: readonly string[]): ParserDefinition =>
  defineParser({
    name: "foreign",
    description: "A program of your own. See [Foreign parsers](docs/guides/own-parsers.md#foreign-parsers).",
    options: (z) => ({
      command: z
        .array(z.string().min(1))
        .min(1, "expected a program")
        .describe("The program and its arguments. No shell reads them."),
      mode: z
        .enum(["simple", "fast"])
        .default("simple")
        .describe("`simple` runs it once a file; `fast` keeps it running."),
      columns: z.enum(offsetUnits).default("code points").describe("What a column counts, in the simple mode."),
      ...ownLanguageOptions(z),
    }),
    languages,
    isUsersOwn: true,
    ownLanguage,
    status: () => ({ ready: true, version: "your own" }),
    open(language, { command = [], mode, columns = "code points", table }) {
      const setup = { name: `"${command.join(" ")}"`, language, command: { argv: command }, table: table ?? NO_TABLE };
      return mode === "fast" ? openFastMode(setup) : Promise.resolve(openSimpleMode(setup, columns));
    },
  });
