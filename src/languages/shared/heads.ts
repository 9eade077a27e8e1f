// The two ways to know a function by its text: a keyword before its name, or a parameter list and then a body.
import type { FunctionHead, HeadRules } from "../../parsers/function-heads.js";

export const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;

/** `before` matches what comes before the name. */
export function afterKeyword(before: RegExp, name = NAME): HeadRules["find"] {
  const pattern = new RegExp(`${before.source}(${name})`, "gmu");
  return (code) =>
    Array.from(code.matchAll(pattern), ({ index, 0: whole, 1: { length } }) => ({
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
  const [head, tail] = [new RegExp(`(?<=${before})`, "duy"), new RegExp(after, "uy")];
  return function* (code): Generator<FunctionHead> {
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

export const STATEMENTS = "if|else|for|while|switch|catch|return";
export const WORD_START = String.raw`(?<![\p{L}\p{N}_$])`;
export const TYPE_ARGUMENTS = "(?:<[^;{}()]{0,200}>)?";

const MACRO = String.raw`[A-Z_][A-Z\d_]{2,200}\b`;

/** For Java, C, C++ and C#, where a type comes before the name. A constructor has none, but a capital. */
function typedHeads(keywords: string, qualifiers: string): HeadRules {
  const type = String.raw`(?<!\b(?:new|else|do|return|record|class|struct|operator|case|is))(?<=[\p{L}\p{N}_$*&\]?]|[^-=]>|\b${MACRO}\([\w *]{1,100}\))`;
  const place = String.raw`(?:${type}\s*|::\s*~?|(?:^|[;{}]|\b(?:public|protected|private):)\s*~?(?!${MACRO})(?=\p{Lu}))`;
  const name = String.raw`${WORD_START}(?<!\boperator [\w:]{0,50})(?!(?:${STATEMENTS}|${keywords})\b)(${NAME})`;
  return {
    find: aroundParameters(String.raw`${place}${name}(?:<[^;{}()=]{0,200}>)?\s*`, String.raw`\s*(?:${qualifiers})?\{`),
    notNames: new RegExp(`^(?:${STATEMENTS}|${keywords})$`),
  };
}

const WITH_PREPROCESSOR = {
  // The functions of a branch that was parsed apart are in the tree. Any other head there is a second one of a function.
  opaque: ["preproc_branch"],
  directives: /^[ \t]*#(?:.*\\\n)*.*/gm,
  classHeading: /^(?:\w+ ){0,5}(?:class|struct|interface) [^(]*$|^(?:public|protected|private):/,
};
const INITIALIZERS = String.raw`:(?!:)\s*\w{1,100}\s*[(<:]`;

export const javaHeads = typedHeads("try|finally|do|new|synchronized", String.raw`throws\b[^;{}()]{0,500}`);

export const csharpHeads: HeadRules = {
  ...typedHeads(
    "try|finally|do|new|foreach|using|lock|fixed|delegate",
    String.raw`(?:where\b|${INITIALIZERS})[^;{}]{0,1000}`,
  ),
  ...WITH_PREPROCESSOR,
};

/** For C and C++. A name in capitals is taken for a macro's, as in `TEST(a, b) { }`. */
export const cHeads: HeadRules = {
  ...typedHeads(
    `${MACRO}|sizeof|decltype|noexcept|throw|constexpr|requires|__attribute__`,
    String.raw`(?:(?:const|noexcept|override|final)\b|${MACRO}|->|${INITIALIZERS})[^;{}]{0,1000}`,
  ),
  ...WITH_PREPROCESSOR,
  notNames: new RegExp(`^(?:${STATEMENTS})$`),
};
