// Reads a C file's directives and words from its text, so that it serves files that do not parse, and text that was
// blanked to make one parse.
import { firstWhere } from "../../../../core/first-where.js";
import { withLineFeeds } from "../../../../transform/code.js";
import type { TextSpan } from "../../../../transform/edits.js";
import { C_LEXICON, directiveName, lex, type Lexeme } from "../respelling/lexer.js";

export interface Token {
  readonly text: string;
  readonly at: number;
}

export interface Macro {
  readonly name: string;
  readonly parameters: ReadonlySet<string>;
  readonly body: readonly Token[];
}

export interface Preprocessed {
  /** Without comments, and without the definitions of macros. */
  readonly tokens: readonly Token[];
  readonly macros: readonly Macro[];
  /** The file of each `#include`, without its folders, and where the directive is. */
  readonly includes: readonly Token[];
  /** The innermost branch of an `#if` that holds an offset. */
  readonly branchAt: (offset: number) => TextSpan;
}

export const isWord = ({ text }: Token): boolean => /^[\p{L}\p{N}_$]/u.test(text);

/** Whether the word at this place follows `.` or `->`, or is a tag or a label, and so names no variable or function. */
export const isMemberAt = (tokens: readonly Token[], at: number): boolean =>
  at > 0 && /^(?:\.|->|struct|union|enum|goto)$/.test(tokens[at - 1].text);

export function preprocess(text: string): Preprocessed {
  const [tokens, macros, includes]: [Token[], Macro[], Token[]] = [[], [], []];
  const open = [{ from: 0, to: text.length }];
  const changes = [{ at: 0, branch: open[0] }];
  for (const lexeme of lex(withLineFeeds(text), C_LEXICON)) {
    const { kind, start: at } = lexeme;
    if (kind !== "directive") {
      if (kind !== "comment") tokens.push({ text: lexeme.text, at });
      continue;
    }
    const directive = directiveName(lexeme);
    const rest = operandsOf(lexeme, directive);
    if (/^(?:el|endif)/.test(directive) && open.length > 1) Object.assign(open.pop() ?? {}, { to: at });
    if (/^(?:if|el)/.test(directive)) open.push({ from: at, to: text.length });
    changes.push({ at, branch: open[open.length - 1] });
    if (directive === "include") {
      const path = rest.map((token) => token.text).join("");
      includes.push({ text: path.replace(/["<>]/g, "").split("/").at(-1) as string, at });
    } else if (directive === "define" && rest.length > 0) macros.push(macroOf(rest));
    else for (const token of rest) tokens.push(token);
  }
  const branchAt = (offset: number): TextSpan => changes[firstWhere(changes, ({ at }) => at > offset) - 1].branch;
  return { tokens, macros, includes, branchAt };
}

function operandsOf({ text, start }: Lexeme, directive: string): Token[] {
  // On one line, a `#` in a macro's body does not start a directive.
  const line = text.replace(/\\?\r?\n/g, (lineEnd) => " ".repeat(lineEnd.length));
  const lexemes = lex(line, C_LEXICON, text.indexOf(directive) + Math.max(directive.length, 1));
  return lexemes.flatMap((own) => (own.kind === "comment" ? [] : { text: own.text, at: start + own.start }));
}

function macroOf([name, ...rest]: readonly Token[]): Macro {
  const takesArguments = rest.at(0)?.text === "(" && rest[0].at === name.at + name.text.length;
  const end = takesArguments ? rest.findIndex(({ text }) => text === ")") + 1 : 0;
  const parameters = new Set([
    "__VA_ARGS__",
    ...rest
      .slice(0, end)
      .filter(isWord)
      .map(({ text }) => text),
  ]);
  return { name: name.text, parameters, body: rest.slice(end) };
}
