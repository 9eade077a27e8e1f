// The ways to know a function by its text: a keyword before its name, or a parameter list and then a body.
// The patterns are made at first use: each `\p` takes V8 a while, and only files with errors need them.
import { lazily } from "../../core/memo.js";
import type { FunctionHead, HeadRules } from "../../parsers/function-heads.js";
import type { Span } from "../../parsers/mentions/spans.js";

export const STATEMENTS = "if|else|for|while|switch|catch|return";
export const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;

/** `before` matches what comes before the name. */
export function afterKeyword(before: RegExp, name = NAME): HeadRules["find"] {
  const pattern = lazily(() => new RegExp(`${before.source}(${name})`, "gmu"));
  return (code) =>
    Array.from(code.matchAll(pattern()), ({ index, 0: whole, 1: { length } }) => ({
      start: index + whole.length - length,
      end: index + whole.length,
      keyword: index,
    }));
}

/**
 * `before` matches up to a parameter list, and has the name as its group. `after` matches from the end of that list
 * through what opens the body.
 */
export function aroundParameters(before: string, after: string): HeadRules["find"] {
  const patterns = lazily(() => [new RegExp(`(?<=${before})`, "duy"), new RegExp(after, "uy")]);
  return function* (code): Generator<FunctionHead> {
    const [head, tail] = patterns();
    const open: number[] = [];
    for (const { index, 0: bracket } of code.matchAll(/[()]/g)) {
      if (bracket === "(") open.push(index);
      if (bracket === "(" || open.length === 0) continue;
      head.lastIndex = open.pop() as number;
      tail.lastIndex = index + 1;
      const name = tail.test(code) ? head.exec(code)?.indices?.[1] : undefined;
      if (name) yield { start: name[0], end: name[1], body: tail.lastIndex - 1 };
    }
  };
}

const PARAMETERS = String.raw`[\w\s$<>[\],.*&:?@]`;
const LINE_WITHOUT_OPENING = new RegExp(
  String.raw`(?<=(?<![^}],\n)^[ \t]*(?!(?:${STATEMENTS}|foreach|using|lock|try|synchronized)\b)(\w(?:(?!\n|&&)${PARAMETERS}){0,300}))\)\s*(?:throws [\w, .]{1,200}|const |: [\w<>[\]]{1,100} )?\{`,
  "dmy",
);
const LIST_WITHOUT_CLOSING = new RegExp(
  String.raw`\((?!\s*(?:(?:new|class|function)\b|\[))${PARAMETERS}{0,500}(?<!(?:[,:?(]|&&|\bin)\s{1,100})(?<=\s)\{\n`,
  "y",
);

/** Heads that lack one of their parentheses. Without the opening one, all of the line before the other is the name. */
export function withOneParenthesis(before: string): HeadRules["find"] {
  const head = lazily(() => new RegExp(`(?<=${before})`, "duy"));
  const matchAt = (pattern: RegExp, code: string, index: number): RegExpExecArray | null => {
    pattern.lastIndex = index;
    return pattern.exec(code);
  };
  return function* (code): Generator<FunctionHead> {
    const open: string[] = [];
    for (const { index, 0: bracket } of code.matchAll(/[(){}]/g)) {
      let match: RegExpExecArray | null = null;
      if (bracket === "(" && matchAt(LIST_WITHOUT_CLOSING, code, index)) match = matchAt(head(), code, index);
      if (bracket === "(" || bracket === "{") open.push(bracket);
      else if (bracket === "}" || open.at(-1) === "(") open.pop();
      else match = matchAt(LINE_WITHOUT_OPENING, code, index);
      const name = match?.indices?.[1];
      if (name) yield { start: name[0], end: name[1] };
    }
  };
}

/** Annotations, attributes and type parameters, whose words and parentheses say nothing of what is declared. */
const DECORATION =
  /@[\w.]+(?:\([^()]*\))?|#?\[[^[\]]*\]|<[^<>()]*>|\b(?:pub|__\w+)\(+[^()]*\)+|\b(?:public|protected|private):/g;
const OTHER_BLOCKS = `${STATEMENTS}|foreach|using|lock|try|synchronized|match|class|record|interface|enum|impl|trait|type|typedef|namespace|import`;
const NO_FUNCTION = new RegExp(
  String.raw`^[^(]*\b(?:${OTHER_BLOCKS}|new(?= )|(?:struct|union)(?! \w+ \*))\b(?![,)])|^let |=>|[(,:=]$(?<!\w\()`,
);
const WORDS = String.raw`(?:[\w\s$<>,.*&:?~"]|[=!]=)*`;
const HEAD_SHAPE = new RegExp(
  [
    String.raw`^${WORDS}\((?:[^()]|\([^()]*\))*\)(?!\s*[,.])`,
    String.raw`^[\w~][^()]*\)`,
    // Without its closing parenthesis, only a type or an empty list tells it from a call.
    String.raw`^(?:\w${WORDS}[\s*&][\w:]+ ?\(${PARAMETERS}*|${WORDS}\()\s+$`,
  ].join("|"),
);
/** Initializers or the first statement follow the parameters, and the name is no macro's. */
const LACKS_BRACE = /^[^(]*\w(?<!\b[A-Z\d_]{3,}) ?\((?!\*)[^()]*\)\s+(?::|\W*\w+\W+\w|return\b)/;
const LONGEST_HEAD = 1000;

/**
 * Finds the declarations that have a parenthesis and a body, and no sign of being a type, a statement or a value.
 * `opening` matches what opens a body.
 */
export function beforeBodies(opening = /\{/): (code: string) => Iterable<Span> {
  const marks = new RegExp(String.raw`(${opening.source})|[;}]|\n\n`, "g");
  return function* (code): Generator<Span> {
    let from = 0;
    for (const { index, 0: mark, 1: opens } of code.matchAll(marks)) {
      const written = code.slice(from, index).trimStart();
      from = index + mark.length;
      if (written.length > LONGEST_HEAD) continue;
      const text = written.replace(DECORATION, ({ length }) => " ".repeat(length));
      const hasBody = opens || (mark === ";" && LACKS_BRACE.test(text));
      if (!hasBody || !HEAD_SHAPE.test(text.trimStart()) || NO_FUNCTION.test(text.trimEnd())) continue;
      // The name is on the line of the opening parenthesis, if that is left.
      yield { start: index - text.length + text.search(text.includes("(") ? /\S.*\(|\(/ : /\S/), end: from };
    }
  };
}

/** The heads that any of these finds, each once. */
export function anyOf(...finders: HeadRules["find"][]): HeadRules["find"] {
  return (code) => new Map(finders.flatMap((find) => [...find(code)].map((head) => [head.start, head]))).values();
}
