// Python's lines and indentation, as tokens. NEWLINE, INDENT and DEDENT are given no width, and the two that end
// something stand at its last token or comment, so that no node reaches into the line after it.
import type { Lexed, LexedToken } from "../../parsers/antlr/grammar.js";
import { syntaxError } from "../../parsers/antlr/recognizer.js";
import { indentationAt } from "../../parsers/code-layout.js";

interface Comment {
  readonly indent: number;
  readonly end: number;
}

export function layOutPython<Token extends LexedToken>({ text, tokens, typeOf, emptyToken }: Lexed<Token>): Token[] {
  const [NEWLINE, INDENT, DEDENT, COMMENT, TEXT] = ["NEWLINE", "INDENT", "DEDENT", "COMMENT", "FSTRING_TEXT"].map(
    typeOf,
  );
  const depthChange: number[] = [];
  for (const bracket of ["PAREN", "BRACKET", "BRACE"]) {
    depthChange[typeOf(`LEFT_${bracket}`)] = 1;
    depthChange[typeOf(`RIGHT_${bracket}`)] = -1;
  }

  const laidOut: Token[] = [];
  const indents = [0];
  /** The comments on lines of their own since the last statement. */
  const comments: Comment[] = [];
  let depth = 0;
  let lineStart = 0;
  let isInStatement = false;
  let reached = 0;

  /** As under tree-sitter, the comments after a block belong to it for as long as they are indented as far. */
  function closeBlocks(indent: number): void {
    let owned = 0;
    while (indent < indents[indents.length - 1]) {
      const closed = indents.pop() as number;
      while (owned < comments.length && comments[owned].indent >= closed) reached = comments[owned++].end;
      laidOut.push(emptyToken(DEDENT, reached));
    }
  }

  function startStatement({ start }: Token): void {
    const indent = indentationAt(text, lineStart);
    if (indent > indents[indents.length - 1]) {
      indents.push(indent);
      laidOut.push(emptyToken(INDENT, start));
    }
    closeBlocks(indent);
    if (indent !== indents[indents.length - 1]) throw syntaxError(text, start, "no outer block is indented this far");
    comments.length = 0;
    isInStatement = true;
  }

  for (const token of tokens) {
    const { type, stop } = token;
    if (type === NEWLINE) {
      if (depth > 0) continue;
      if (isInStatement) laidOut.push(emptyToken(NEWLINE, reached));
      isInStatement = false;
      for (lineStart = stop + 1; !"\r\n".includes(text[lineStart - 1]);) lineStart--;
      continue;
    }
    if (!isInStatement && type === COMMENT) comments.push({ indent: indentationAt(text, lineStart), end: stop + 1 });
    else if (!isInStatement) startStatement(token);
    if (isInStatement) reached = stop + 1;
    depth += depthChange[type] ?? 0;
    const last = laidOut.at(-1);
    if (type === TEXT && last?.type === TEXT) last.stop = stop;
    else laidOut.push(token);
  }
  // With a bracket still open, the parser should report the end of the file and not a NEWLINE.
  if (depth > 0) return laidOut;
  if (isInStatement) laidOut.push(emptyToken(NEWLINE, reached));
  closeBlocks(0);
  return laidOut;
}
