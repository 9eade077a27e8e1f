// The heads of functions in Java, C, C++ and C#, where a type comes before the name.
import type { Branching, HeadRules } from "../../parsers/function-heads.js";
import { afterKeyword, anyOf, aroundParameters, beforeBodies, NAME, STATEMENTS, withOneParenthesis } from "./heads.js";

const MACRO = String.raw`[A-Z_][A-Z\d_]{2,200}\b`;
const END_OF_TYPE = String.raw`(?<=[\p{L}\p{N}_$*&\]]|\S\?|[^-=]>|\)\)(?=\n)|\b${MACRO}\([\w *]{1,100}\))`;
const AFTER_TYPE = String.raw`(?<!\b(?:new|else|do|return|record|class|struct|operator|case|is))${END_OF_TYPE}\s*`;
const ACCESS = String.raw`\b(?:public|protected|private):`;
/** A constructor has no type, but it has a capital. */
const STARTS_MEMBER = String.raw`(?:^|[;{}]|${ACCESS})\s*~?(?!${MACRO})(?=\p{Lu})`;
const WORD_START = String.raw`(?<![\p{L}\p{N}_$]|\boperator [\w: ]{0,50})`;
const INITIALIZERS = String.raw`:(?!:)\s*\w{1,100}(?:\s*[(<:]|(?=\{))`;

const STATEMENT = String.raw`(?!throws\b|where\b|const\b|noexcept|override|final\b|requires|__|${MACRO})\w`;
/** A macro may be a declaration's attribute, but not if a body's end follows. */
const MACRO_STATEMENT = String.raw`${MACRO}.*;\n(?:[ \t].*\n|\n){0,200}\}(?!;)`;
/** The body's brace is missing, and its first statement follows on the next line. */
const NO_BRACE = String.raw`|[ \t]*\n(?=\s*(?:${STATEMENT}|${MACRO_STATEMENT}))`;

const NO_OWNER = "(?!)";

/** `owner` matches what may stand between the type and the name. */
function named(notNames: string, owner: string): string {
  const name = String.raw`${WORD_START}(?!(?:${STATEMENTS}|${notNames})\b)(${NAME})`;
  return String.raw`(?:${AFTER_TYPE}|${STARTS_MEMBER}|${owner})${name}(?:<[^;{}()=]{0,200}?>)?(?<!operator\W{1,3})\s*`;
}

function anyWord(...alternatives: string[]): RegExp {
  return new RegExp(`^(?:${[STATEMENTS, ...alternatives].join("|")})$`);
}

/** In a condition or an assigned value, `&&`, `*` and `::` come before calls. */
const isMisplaced: HeadRules["isMisplaced"] = ({ before }) =>
  /^(?:\} *)?(?:else )?(?:if|while|switch) ?\([^{;]*$|\w = [\w:]*$/.test(before);

const JAVA_KEYWORDS = "try|finally|do|new|synchronized";

export const javaHeads: HeadRules = {
  find: anyOf(
    aroundParameters(named(JAVA_KEYWORDS, NO_OWNER), String.raw`\s*(?:throws\b[^;{}()]{0,500})?\{${NO_BRACE}`),
    withOneParenthesis(named(JAVA_KEYWORDS, NO_OWNER)),
    // A record's compact constructor.
    afterKeyword(/\b(?<=\b(?:public|protected|private) )/, String.raw`${NAME}(?= \{)`),
  ),
  findBroken: beforeBodies(),
  isMisplaced,
  hasTypeFirst: true,
  notNames: anyWord(JAVA_KEYWORDS),
};

function branching(directive: string): Branching | undefined {
  const name = /^\s*#\s*(\w*)/.exec(directive)?.[1] ?? "";
  if (name.startsWith("if")) return "if";
  if (name.startsWith("el")) return "else";
  return name === "endif" ? name : undefined;
}

const WITH_PREPROCESSOR = {
  // In a branch that was parsed apart and holds no whole function, a head is a second head of one function.
  opaque: ["preproc_branch"],
  directives: /^[ \t]*#(?:.*\\\n)*.*/gm,
  branching,
  classHeading: /^(?:\w+ ){0,5}(?:class|struct|interface) [^(]*$|^(?:public|protected|private):/,
};

const CSHARP_KEYWORDS = "try|finally|do|new|foreach|using|lock|fixed|delegate";
const OF_MEMBERS = /^(?:public|protected|internal|private|virtual|override)$/;
const CSHARP_BODY = String.raw`\s*(?:(?:where\b|${INITIALIZERS})[^;{}]{0,1000})?(?:\{|=>)${NO_BRACE}`;

export const csharpHeads: HeadRules = {
  find: anyOf(
    aroundParameters(named(CSHARP_KEYWORDS, String.raw`[\w>\]] I\p{Lu}[\w<>]{0,100}\.`), CSHARP_BODY),
    withOneParenthesis(named(CSHARP_KEYWORDS, NO_OWNER)),
    aroundParameters(String.raw`\boperator ?([^\w\s()]{1,3}) ?`, CSHARP_BODY),
    aroundParameters(String.raw`plicit (operator) [^;{}()]{1,100}`, CSHARP_BODY),
  ),
  findBroken: beforeBodies(/\{|=>/),
  isMisplaced,
  hasTypeFirst: true,
  notNames: anyWord(CSHARP_KEYWORDS),
  isStrayMember: ({ node, modifiers }) =>
    node.type === "local_function_statement" && modifiers.some((word) => OF_MEMBERS.test(word)),
  ...WITH_PREPROCESSOR,
};

/** A name in capitals is taken for a macro's, as in `TEST(a, b) { }`. */
const C_NOT_NAMES = `${MACRO}|operator|new(?<=::new)|sizeof|decltype|noexcept|throw|constexpr|requires|__attribute__`;
const C_BODY = String.raw`\s*(?:(?:(?:const|noexcept|override|final|try)\b|&&?(?=\s*(?:\{|noexcept\b|->))|${MACRO}|->(?![^(){};]{0,200}\(\)\))|(?=:)(?<!\?[^;{}]{0,200})${INITIALIZERS})[^;{}]{0,1000})?\{${NO_BRACE}`;

/** At the margin, a macro with a body is no loop. */
const NAMING_MACRO = String.raw`(?:^|[;{}]\s*\n|^\s*\n)(?:static )?(${MACRO}) ?`;

/** Matches the name of a class, which may have lost its keyword or its brace. */
const CLASS_NAME = new RegExp(
  String.raw`\b(?:(?:class|struct|union)\s+(?:${MACRO}\s+)?|(?=\w+\s*\{\s*${ACCESS}))(\w+)`,
  "g",
);
const untypedHeads = aroundParameters(String.raw`(?:[;{}]|${ACCESS})\s*~?(${NAME}) ?`, C_BODY);

/** Constructors and destructors with no capital, which only the name of their class tells from calls. */
const namedAsClass: HeadRules["find"] = (code) => {
  const classes = new Set(Array.from(code.matchAll(CLASS_NAME), ([, name]) => name));
  return [...untypedHeads(code)].filter(({ start, end }) => classes.has(code.slice(start, end)));
};

export const cHeads: HeadRules = {
  find: anyOf(
    aroundParameters(named(C_NOT_NAMES, String.raw`::\s*~?`), C_BODY),
    withOneParenthesis(named(C_NOT_NAMES, "::")),
    aroundParameters(NAMING_MACRO, String.raw`\s*\{|\s*\n(?=[ \t]+(?!${MACRO}[ \t]*\n)\w)`),
    withOneParenthesis(NAMING_MACRO),
    namedAsClass,
    // A constructor with no capital, whose class is not in sight.
    aroundParameters(
      String.raw`[;{}]\s*(?!(?:${STATEMENTS}|case)\b)(${NAME})`,
      String.raw`\s*${INITIALIZERS}[^;{}]{0,1000}\{`,
    ),
    aroundParameters(String.raw`\b(operator)\b(?:\(\)|[^;{}()]{1,100})`, C_BODY),
    // int (name)(int), and a function that returns a pointer to one
    aroundParameters(String.raw`\w ?\(\*?(${NAME})(?:\([^;{}]{0,200}\))?\)`, String.raw`\s*\{`),
  ),
  findBroken: beforeBodies(),
  isMisplaced,
  hasTypeFirst: true,
  notNames: anyWord(),
  ...WITH_PREPROCESSOR,
};
