import type * as antlr from "antlr4ng";
import { SkipError } from "../../core/errors.js";
import { LineIndex } from "../../tree/positions.js";
import { withinLimits } from "../limited.js";
import type { Generated } from "./generate.js";
import type { AntlrGrammar } from "./grammar.js";
import { TextStream } from "./text-stream.js";

/** ANTLR caches every prediction. The cache is cleared once it holds this many configurations. */
const MOST_CACHED_CONFIGURATIONS = 1_000_000;
const LONGEST_QUOTE = 40;

export interface Recognized {
  readonly root: antlr.ParserRuleContext;
  /** The tokens of every channel, in source order. */
  readonly tokens: readonly antlr.Token[];
}

export function syntaxError(text: string, offset: number, problem: string): SkipError {
  const { l, c } = new LineIndex(text).position(offset);
  return new SkipError("syntax error", `line ${l}, column ${c}: ${problem}`);
}

function unexpected(text: string, start: number, end: number): SkipError {
  const found = text.slice(start, Math.min(end, start + LONGEST_QUOTE)).split("\n")[0];
  const problem = start < text.length ? `unexpected ${JSON.stringify(found)}` : "unexpected end of file";
  return syntaxError(text, start, problem);
}

/**
 * Runs a generated lexer and parser. SLL prediction goes first: it is much faster, and accepts only valid text. It may
 * refuse valid text too, so a refused text is parsed again with full LL prediction.
 */
export class Recognizer {
  /** How many texts went to LL prediction, the broken ones included. */
  retries = 0;
  private readonly simulators: readonly (antlr.LexerATNSimulator | antlr.ParserATNSimulator)[];
  private readonly startMethod: string;
  private readonly vocabulary: antlr.Vocabulary;
  private countedStates = 0;

  constructor(
    private readonly generated: Generated,
    private readonly grammar: AntlrGrammar,
    private readonly cacheLimit: number = MOST_CACHED_CONFIGURATIONS,
  ) {
    const { runtime, Lexer, Parser } = generated;
    const lexer = new Lexer(new TextStream(""));
    this.vocabulary = lexer.vocabulary;
    const parser = new Parser(new runtime.CommonTokenStream(lexer));
    // All instances of a generated class share one cache.
    this.simulators = [lexer.interpreter, parser.interpreter];
    const startRule = grammar.startRule ?? parser.ruleNames[0];
    // The method for a rule that is named like a TypeScript keyword has a trailing underscore.
    this.startMethod = Object.hasOwn(Parser.prototype as object, startRule) ? startRule : `${startRule}_`;
  }

  /** Throws a SkipError unless the start rule matches the whole text within `seconds`. */
  recognize(text: string, seconds?: number | null): Recognized {
    try {
      return withinLimits(seconds, () => this.parseInTwoStages(text));
    } catch (error) {
      // Any other error may have interrupted an update of the prediction cache.
      if (!(error instanceof SkipError && error.reason === "syntax error")) this.clearCache();
      throw error;
    }
  }

  private parseInTwoStages(text: string): Recognized {
    if (this.isCacheFull()) this.clearCache();
    const { PredictionMode } = this.generated.runtime;
    const stream = this.tokenize(text);
    let outcome = this.parse(stream, PredictionMode.SLL);
    if ("obstacle" in outcome) {
      this.retries++;
      outcome = this.parse(stream, PredictionMode.LL);
    }
    if ("obstacle" in outcome) throw this.refusal(text, outcome.obstacle);
    return { root: outcome.root, tokens: stream.getTokens() };
  }

  clearCache(): void {
    for (const simulator of this.simulators) simulator.clearDFA();
    this.countedStates = 0;
  }

  /** A token that has no text, such as an indent, goes by its name. */
  private refusal(text: string, { type, start, stop }: antlr.Token): SkipError {
    if (stop >= start || start >= text.length) return unexpected(text, start, stop + 1);
    return syntaxError(text, start, `unexpected ${this.vocabulary.getDisplayName(type)}`);
  }

  private isCacheFull(): boolean {
    const automata = this.simulators.flatMap((simulator) => simulator.decisionToDFA);
    const states = automata.reduce((sum, automaton) => sum + automaton.length, 0);
    // Counting configurations visits every state, so it waits until there are a tenth more.
    if (states <= this.countedStates * 1.1) return false;
    this.countedStates = states;
    let configurations = 0;
    for (const automaton of automata) for (const state of automaton) configurations += state.configs.length;
    return configurations > this.cacheLimit;
  }

  private tokenize(text: string): antlr.CommonTokenStream {
    const { runtime, Lexer } = this.generated;
    const lexer = new Lexer(new TextStream(text));
    lexer.notifyListeners = () => {
      const { tokenStartCharIndex: start, inputStream } = lexer;
      throw unexpected(text, start, start + inputStream.getTextFromRange(start, inputStream.index).length);
    };
    const stream = new runtime.CommonTokenStream(this.laidOut(text, lexer));
    stream.fill();
    return stream;
  }

  private laidOut(text: string, lexer: antlr.Lexer): antlr.TokenSource {
    if (!this.grammar.layOut) return lexer;
    const { CommonToken, ListTokenSource, Token } = this.generated.runtime;
    const emptyToken = (type: number, offset: number): antlr.Token =>
      CommonToken.fromSource(CommonToken.EMPTY_SOURCE, type, Token.DEFAULT_CHANNEL, offset, offset - 1);
    const typeOf = (name: string): number => lexer.getTokenType(name);
    const tokens = this.grammar.layOut({ text, tokens: lexer.getAllTokens(), typeOf, emptyToken });
    tokens.push(emptyToken(Token.EOF, text.length));
    return new ListTokenSource(tokens);
  }

  private parse(
    stream: antlr.CommonTokenStream,
    predictionMode: number,
  ): { root: antlr.ParserRuleContext } | { obstacle: antlr.Token } {
    const { runtime, Parser } = this.generated;
    stream.seek(0);
    const parser = new Parser(stream);
    parser.removeErrorListeners();
    parser.errorHandler = new runtime.BailErrorStrategy();
    parser.interpreter.predictionMode = predictionMode;
    try {
      const root = (parser as unknown as Record<string, () => antlr.ParserRuleContext>)[this.startMethod]();
      // A start rule that does not end in EOF stops at the first token that it has no use for.
      const next = parser.getCurrentToken();
      return next.type === runtime.Token.EOF ? { root } : { obstacle: next };
    } catch (error) {
      if (!(error instanceof runtime.ParseCancellationException)) throw error;
      return { obstacle: (error.cause as antlr.RecognitionException).offendingToken ?? parser.getCurrentToken() };
    }
  }
}
