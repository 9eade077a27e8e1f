import { basename } from "node:path";
import { SkipError } from "../../core/errors.js";
import { withinLimits } from "../limited.js";
import type { Parser, ParseResult } from "../parser.js";
import { Syntax } from "../syntax.js";
import { generatedFolder, loadGenerated, readNames, toolVersions } from "./generate.js";
import type { AntlrGrammar } from "./grammar.js";
import { Recognizer } from "./recognizer.js";
import { TreeReader } from "./tree-reader.js";

/** Includes the hash that ends the generated folder's name, so that an edited grammar has another version. */
export function grammarVersion({ files }: AntlrGrammar): string {
  const names = files.map((file) => basename(file)).join(" and ");
  return `${toolVersions()}, ${names} ${basename(generatedFolder(files)).split("-").at(-1)}`;
}

/** The grammar's parser must have been generated. */
export async function openRecognizer({ files, startRule, layOut }: AntlrGrammar): Promise<Recognizer> {
  const folder = generatedFolder(files);
  return new Recognizer(await loadGenerated(folder), { startRule: startRule ?? readNames(folder).rules[0], layOut });
}

export async function openGrammar(grammar: AntlrGrammar): Promise<Parser> {
  const recognizer = await openRecognizer(grammar);
  const reader = new TreeReader(grammar, readNames(generatedFolder(grammar.files)));

  function parse(text: string, seconds?: number | null): ParseResult {
    try {
      const recognized = withinLimits(seconds, () => recognizer.recognize(text));
      return { tree: reader.read(text, recognized), problems: [] };
    } catch (error) {
      // Any other error may have interrupted an update of the prediction cache.
      if (!(error instanceof SkipError && error.reason === "syntax error")) recognizer.clearCache();
      throw error;
    }
  }

  return {
    syntax: new Syntax(grammar.table, reader.names),
    version: grammarVersion(grammar),
    parse: (text, seconds) => new Promise((resolve) => resolve(parse(text, seconds))),
    close: () => Promise.resolve(recognizer.clearCache()),
  };
}
