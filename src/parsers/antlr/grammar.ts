import type { SyntaxTable } from "../syntax-table.js";

/** An ANTLR grammar, bundled or the user's, and how to read its trees. */
export interface AntlrGrammar {
  /** Absolute paths: a combined grammar, or a lexer grammar and a parser grammar. */
  readonly files: readonly string[];
  /** Null for the first parser rule. */
  readonly startRule: string | null;
  readonly table: SyntaxTable;
  /** Rules that stand for one token which the lexer leaves in pieces. Each becomes a leaf, and its pieces must touch. */
  readonly joinedRules?: readonly string[];
  /** Rewrites the lexer's tokens for the parser, where the layout of the text has a meaning. */
  readonly layOut?: <Token extends LexedToken>(lexed: Lexed<Token>) => Token[];
}

/** What a layout reads of ANTLR's token. The library's types cannot name ANTLR's, which is not installed with it. */
export interface LexedToken {
  readonly type: number;
  readonly start: number;
  /** The offset of its last character. */
  stop: number;
}

export interface Lexed<Token> {
  readonly text: string;
  /** The tokens of every channel, without EOF. */
  readonly tokens: readonly Token[];
  readonly typeOf: (name: string) => number;
  /** Makes a token that has no text. */
  readonly emptyToken: (type: number, offset: number) => Token;
}

/** What a grammar calls things. */
export interface GrammarNames {
  /** By rule index. */
  readonly rules: readonly string[];
  /** By token type. Type 0 is no token's, and is the empty string. */
  readonly tokens: readonly string[];
}
