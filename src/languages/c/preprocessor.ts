// Reads a C file's directives and words from its text, so that it serves files that do not parse, and text that was
// blanked to make one parse.
import { firstWhere } from "../../core/first-where.js";
import type { TextSpan } from "../../transform/edits.js";

// An unclosed literal or comment matches to its end, which keeps the search linear.
const TOKEN =
  /\/\*[^]*?(?:\*\/|$)|\/\/(?:\\\r?\n|.)*|"(?:\\\r\n|\\[^]|[^"\\\r\n])*"?|'(?:\\.|[^'\\\r\n])*'?|\\\r?\n|[\p{L}\p{N}_$]+|##|->|\.\.\.|[\r\n]|\S/gu;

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
  for (const line of linesOf(text)) {
    const directive = line[0].text === "#" ? (line.at(1)?.text ?? "") : "";
    const { at } = line[0];
    if (/^(?:el|endif)/.test(directive) && open.length > 1) Object.assign(open.pop() ?? {}, { to: at });
    if (/^(?:if|el)/.test(directive)) open.push({ from: at, to: text.length });
    if (directive !== "") changes.push({ at, branch: open[open.length - 1] });
    if (directive === "include") {
      const named = line
        .slice(2)
        .map((token) => token.text)
        .join("");
      includes.push({ text: named.replace(/["<>]/g, "").split("/").at(-1) as string, at });
    } else if (directive === "define" && line.length > 2) macros.push(macroOf(line));
    else for (const token of directive === "" ? line : line.slice(2)) tokens.push(token);
  }
  const branchAt = (offset: number): TextSpan => changes[firstWhere(changes, ({ at }) => at > offset) - 1].branch;
  return { tokens, macros, includes, branchAt };
}

/** A backslash or a comment joins lines. */
function* linesOf(text: string): Generator<Token[]> {
  let line: Token[] = [];
  for (const { 0: token, index } of `${text}\n`.matchAll(TOKEN)) {
    if (token === "\n" || token === "\r") {
      if (line.length > 0) yield line;
      line = [];
    } else if (!/^(?:\/[/*]|\\)/.test(token)) line.push({ text: token, at: index });
  }
  if (line.length > 0) yield line;
}

function macroOf([, , name, ...rest]: readonly Token[]): Macro {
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
