import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { SkipError } from "../../core/errors.js";
import { NodeNames } from "../../tree/tree.js";
import { dependencyFolder, manifestIn } from "../../runtime/find-package.js";
import { withinLimits } from "../limited.js";
import { defineParser, type ParserDefinition } from "../parser.js";
import { Syntax } from "../syntax.js";
import { toTree, type ChevrotainGrammar, type Cst } from "./to-tree.js";

const version = (): string => `java-parser ${manifestIn(dependencyFolder("java-parser")).version}`;

export const chevrotain = (grammars: Readonly<Record<string, ChevrotainGrammar>>): ParserDefinition =>
  defineParser({
    name: "chevrotain",
    description: "The npm package java-parser, built on Chevrotain. Its trees follow the grammar of the specification.",
    languages: Object.keys(grammars),
    fillsHeap: true,
    status: () => ({ ready: true, version: version() }),

    async open(language) {
      const grammar = grammars[language];
      const parse = await loadLibrary();
      const names = new NodeNames();
      return {
        syntax: new Syntax(grammar.table, names),
        version: version(),
        // eslint-disable-next-line @typescript-eslint/require-await -- a refusal must be a rejection
        async parse(text, seconds) {
          const cst = withinLimits(seconds, () => parse(text));
          return { tree: toTree(cst, text, names, grammar), problems: [] };
        },
        close: () => Promise.resolve(),
      };
    },
  });

interface Lexer {
  tokenize(text: string): {
    tokens: unknown[];
    groups: { comments: Cst["comments"] };
    errors: { line: number; column: number; offset: number }[];
  };
}

interface JavaParser {
  input: unknown[];
  errors: { token: { image: string; startLine: number; startColumn: number } }[];
  compilationUnit(): Cst;
}

// A parser's prediction cache only grows, by about 15 bytes a character at first, and cannot be emptied.
const CHARACTERS_PER_PARSER = 20_000_000;

function unexpected(line: number, column: number, spelling: string): SkipError {
  const problem = spelling ? `line ${line}, column ${column}: unexpected "${spelling}"` : "unexpected end of file";
  return new SkipError("syntax error", problem);
}

/** The function survives a timeout: new input resets the parser, and only finished predictions are cached. */
async function loadLibrary(): Promise<(text: string) => Cst> {
  // The package exports only one parser instance that is never freed, so its classes are loaded by path.
  const load = async <Export>(name: string): Promise<Export> =>
    ((await import(pathToFileURL(join(dependencyFolder("java-parser"), name)).href)) as { default: Export }).default;
  const lexer = await load<Lexer>("src/lexer.js");
  const Parser = await load<new () => JavaParser>("src/parser.js");
  let parser = new Parser();
  let charactersRead = 0;

  return (text) => {
    if (charactersRead > CHARACTERS_PER_PARSER) {
      parser = new Parser();
      charactersRead = 0;
    }
    charactersRead += text.length;
    const { tokens, groups, errors } = lexer.tokenize(text);
    if (errors.length > 0) throw unexpected(errors[0].line, errors[0].column, text[errors[0].offset]);
    parser.input = tokens;
    const cst = parser.compilationUnit();
    const token = parser.errors.at(0)?.token;
    if (token) throw unexpected(token.startLine, token.startColumn, token.image.slice(0, 40));
    return { ...cst, comments: groups.comments };
  };
}
