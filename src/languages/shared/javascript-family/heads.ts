import type { HeadRules } from "../../../parsers/function-heads.js";
import { afterKeyword, anyOf, aroundParameters, beforeBodies, NAME, STATEMENTS, withOneParenthesis } from "../heads.js";

const TYPE_ARGUMENTS = "(?:<[^;{}()]{0,200}?>)?";
const RETURN_TYPE = String.raw`(?:\s*:[^;{}()=\n]{1,200})?`;
const MODIFIERS = String.raw`(?:(?:@\w{1,100}|static|async|get|set|public|protected|private|override|readonly) )*`;
const STARTS_MEMBER = String.raw`(?:^|[\n},;]|(?<!\w=)\{)[ \t]*${MODIFIERS}`;
const DECLARED = String.raw`\b(?:const|let|var)\s+(${NAME})(?::[^;{}()=\n]{1,200})?\s*=\s*(?:async\s*)?`;
const ASSIGNED = String.raw`${STARTS_MEMBER}(?:export +|[\w$.]{1,100}\.)?(?<!module\.)(#?${NAME}|\d+) ?[=:]\s*(?:async\s*)?`;

const BLOCK = String.raw`${RETURN_TYPE}\s*\{`;
/** The body's brace is missing, and a statement follows that is indented further. */
const NO_BRACE = String.raw`(?<=\n([ \t]*)\S.{0,300}) *\n\1[ \t]+(?!as\b|satisfies\b)\w`;
const EXPRESSION = String.raw`function\b[ *]{0,3}${TYPE_ARGUMENTS}`;
const METHOD = String.raw`${STARTS_MEMBER}\*?(?!(?:${STATEMENTS}|function|with|async|typeof|super)\b)(#?${NAME}|\d+|\[[\w.]{1,100}\]|["'][^\n]{0,200}?["'])`;

// What follows the name of an arrow function that has lost a parenthesis, its arrow, or the `=` or `:` before it.
const ARROW_START = ` +(?:async )?${TYPE_ARGUMENTS}`;
const WITHOUT_SIGN = String.raw`${ARROW_START}\([^()]{0,500}\)${RETURN_TYPE} =>`;
const BROKEN_CONSTANT = String.raw`${WITHOUT_SIGN}| =${ARROW_START}(?:[^();{?]{0,500}\)${RETURN_TYPE} =>|\([^()\n]*(?:=>|\)) +[({]\n)`;
/** Type parameters, which no tag of JSX or type assertion looks like. */
const GENERIC = String.raw`(?: =)? +<[A-Z](?:, [A-Z]\w*)*> ?(?:\(?\n|\((?: ?:|\w+:))`;
const WITHOUT_PARENTHESIS = String.raw`(?::| =)${ARROW_START}(?:[^()\n]{0,200}\)|\([\w$, ]{0,200}) =>`;
/** One that ends in a semicolon is a type. */
const BROKEN_MEMBER = String.raw`(?:${WITHOUT_SIGN}|${WITHOUT_PARENTHESIS}| +${NAME} =>)(?!.*;)`;

const PATTERN_OPENING = /(?:\b(?:const|let|var) |\(|\w: )\{$/;
const IN_PATTERN = /(?:\b(?:const|let|var) |\()\{[^{}]*$|\([^(){}]*, $/;

const finders = [
  afterKeyword(/(?<=^[ \t]*)/, String.raw`(?:"[^\n]{0,200}?"|'[^\n]{0,200}?')(?=: (?:async )?${NAME} =>)`),
  // Its type takes several lines, as a list of overloads does.
  afterKeyword(
    /\b(?<=\bconst )/,
    String.raw`${NAME}(?=: [^=\n]{0,200}[{(]\n(?:[ \t].*\n){1,200}(?:\}|\}?\) =>.{1,200}) = [<(])`,
  ),
  afterKeyword(/(?<=\bconst )/, String.raw`${NAME}(?=${BROKEN_CONSTANT}|${GENERIC})|(?= *= \((?:.*=>|\{\n))`),
  // It has lost its only parameter, or a bracket after `function`.
  afterKeyword(
    /\b(?<=\b(?:const|let|var) |^[ \t]*(?:[\w$.]{1,100}\.)?)(?<!module\.)/,
    String.raw`${NAME}(?= = +=>| = function(?: ?\([^(){]*\) *\n| [\w$, ]*\)))`,
  ),
  // A method that takes a pattern, and has lost its opening parenthesis.
  afterKeyword(/(?<=^[ \t]+)/, String.raw`(?!(?:${STATEMENTS})\b)${NAME}(?= [\w$, ]*\{[\w$, ]+\}\) \{)`),
  afterKeyword(
    /(?<=^[ \t]+(?:(?:public|protected|private|static) )?)/,
    String.raw`(?!(?:async|return|yield|await|new|extends|public|protected|private|static)\b)${NAME}(?=${BROKEN_MEMBER})`,
  ),
  aroundParameters(`${METHOD}${TYPE_ARGUMENTS} ?`, `${BLOCK}|${NO_BRACE}`),
  withOneParenthesis(METHOD),
  aroundParameters(DECLARED + EXPRESSION, BLOCK),
  aroundParameters(ASSIGNED + EXPRESSION, BLOCK),
  aroundParameters(DECLARED + TYPE_ARGUMENTS, String.raw`${RETURN_TYPE}\s*=>`),
  afterKeyword(
    /\b(?<=\b(?:const|let|var) |^[ \t]*(?:[\w$.]{1,100}\.)?)(?<!module\.)/,
    String.raw`${NAME}(?= ?[=:] ?\(?(?:async )?${NAME} ?=>)`,
  ),
  afterKeyword(/(?<![.\w$])function\b\s*(?:\*\s*)?/, String.raw`${NAME}(?=\s*[(<]| [\w$, ]{0,200}\))`),
];

function headsWith(arrow: string): HeadRules {
  return {
    find: anyOf(aroundParameters(ASSIGNED + TYPE_ARGUMENTS, arrow), ...finders),
    findBroken: beforeBodies(),
    // A default value, in a pattern or among parameters.
    isMisplaced: ({ heading, before, after }) =>
      after.startsWith(" =") && (before === "" ? PATTERN_OPENING.test(heading) : IN_PATTERN.test(before)),
    classHeading: /^(?:\w+ ){0,3}class /,
    // `key: function f() {}`, outside its object.
    isStrayMember: ({ node }) => node.parent?.type === "labeled_statement",
    expressions: ["function_expression", "generator_function"],
    notNames: /^(?:if|else|for|while|switch|let|const|var)$/,
  };
}

export const javascriptHeads = headsWith(String.raw`\s*=>`);
/** An arrow may be a type, as in `f: () => T`. None of these can be. */
export const typescriptHeads = headsWith(
  [
    // A block, a call or a member of `this` follows.
    String.raw`${RETURN_TYPE}\s*=>(?: ?\{(?=\n)|(?=\s*(?:(?!import\b|typeof import\b)[\w$.]{1,200}(?: [a-z]\w{0,100})?\(|this\.|new [\w$])))`,
    // The parameters have no types.
    String.raw`(?<=\([\w$,{} ]{1,200}\)) =>`,
    String.raw`(?<=(?:=|\basync) ?\([^()]{0,500}\))${RETURN_TYPE}\s*=>`,
  ].join("|"),
);
