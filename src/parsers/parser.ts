import { SkipError } from "../core/errors.js";
import type { OptionShape, OptionsOf, Step } from "../core/step.js";
import { despitePauses } from "../runtime/pauses.js";
import type { SourceLanguage } from "./source-language.js";
import type { Tree } from "../tree/tree.js";
import type { Syntax } from "./syntax.js";

export interface SyntaxProblem {
  /** A sample that holds this node is damaged. */
  readonly node: number;
  /** Such as `missing ";"`. */
  readonly description: string;
}

export interface ParseResult {
  /** The whole file, with its punctuation and comments. */
  readonly tree: Tree;
  /** In source order. */
  readonly problems: readonly SyntaxProblem[];
}

/** One parser, open for one language. */
export interface Parser {
  readonly syntax: Syntax;
  /** The library and release that is running, for the manifest. */
  readonly version: string;
  /** Throws a SkipError if it cannot parse the text at all, or not within `seconds`. `path` names the source file. */
  parse(text: string, seconds?: number | null, path?: string): Promise<ParseResult>;
  close(): Promise<void>;
}

export interface ParserStatus {
  readonly ready: boolean;
  readonly version: string;
  /** Something that the user should know or do. */
  readonly notice?: string;
}

export interface ParserDefinition<Shape extends OptionShape = OptionShape> extends Step<Shape> {
  /** Here and below, a language goes by its main name, such as `py`. */
  readonly languages: readonly string[];
  /** It runs the user's own program, so `treemill parsers` does not list it. */
  readonly isUsersOwn?: boolean;
  /** It builds trees of JavaScript objects, so its workers need a larger young generation. */
  readonly fillsHeap?: boolean;
  /** Its default for `limits.maxParseSeconds`, where the usual one would skip real code. */
  readonly parseSeconds?: number;
  /** The user's own language, if the options describe one. It replaces `languages`. */
  ownLanguage?(options: Partial<OptionsOf<Shape>>): SourceLanguage | undefined;
  /** Installs it for one language or all, if need be, and returns its folder. Two processes may call it at once. */
  install?(options: Partial<OptionsOf<Shape>>, language?: string): Promise<string>;
  /** Called before use if its status has a notice: does what may remove that. Unlike `install`, it may fail in silence. */
  prepare?(language: string, options: Partial<OptionsOf<Shape>>, onNotice?: (message: string) => void): Promise<void>;
  /** Must be quick, and must not start the parser. */
  status(language: string, options: Partial<OptionsOf<Shape>>): ParserStatus;
  open(language: string, options: Partial<OptionsOf<Shape>>): Promise<Parser>;
}

/** Adds what every parser needs: a parse that ran out of time because the process was paused is made again. */
export function defineParser<Shape extends OptionShape>(definition: ParserDefinition<Shape>): ParserDefinition<Shape> {
  const isTimeout = (error: unknown): boolean => error instanceof OutOfTime;
  return {
    ...definition,
    async open(language, options) {
      const parser = await definition.open(language, options);
      return {
        ...parser,
        parse: (text, seconds, path) =>
          seconds == null
            ? parser.parse(text, seconds, path)
            : despitePauses(seconds, (allowed) => parser.parse(text, allowed, path), isTimeout),
      };
    },
  };
}

// These two reasons depend on the machine as well as on the file.
export const TOO_SLOW = "too slow";
export const PARSER_FAILED = "parser failed";

/** The reasons for which a file may be skipped in one run and not in the next. */
export const UNSTEADY_REASONS: readonly string[] = [TOO_SLOW, PARSER_FAILED];

class OutOfTime extends SkipError {}

/** For a parser that runs on this thread. */
export function tooSlow(seconds: number): SkipError {
  return new OutOfTime(TOO_SLOW, `parsing took over ${seconds} s (limits.maxParseSeconds)`);
}
