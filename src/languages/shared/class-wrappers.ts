// Snippet wrappers for the languages whose methods must stand in a class.
import { NO_WRAPPER, type Wrapper } from "../../parsers/source-language.js";

// An unclosed comment runs to the end, which keeps the search linear.
const COMMENT_OR_STRING = /\/\*[^]*?(?:\*\/|$)|\/\/.*|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])'/g;
const DECLARES_TYPE = /(?<!\.\s?)\b(?:class|interface|enum|record|struct|module)\s+[\p{L}_$]/u;
const BEFORE_PARENTHESIS = /(?<![\p{L}\p{N}_$]|[@.[]\s?)[\p{L}_$][\p{L}\p{N}_$]*(?=\s?\()/u;
const EXPRESSION_BODY = /^[^=]*\) ?=>/;
// As a statement, `List<V> values();` would be two comparisons.
const GENERIC_HEAD = /^[^=;(<]*<[^=;(]*> ?[\p{L}_$][\p{L}\p{N}_$]* ?\(/u;
const NAMES_NO_CLASS = /^(?:record|var|yield|sealed|permits|public|private|protected|internal|static|async|operator)$/;

export interface ClassWrappers {
  /** A line that only a whole file has, such as an import. */
  readonly heading: RegExp;
  readonly members: (className: string) => readonly Wrapper[];
  readonly statements: Wrapper;
}

function bareCode(text: string): string {
  return text.replace(COMMENT_OR_STRING, " ").replace(/\s+/g, " ").trim();
}

/** The name that a class around the snippet must have, should the snippet be a constructor. */
export function classNameFor(text: string): string {
  const [name = "Snippet"] = BEFORE_PARENTHESIS.exec(bareCode(text)) ?? [];
  return NAMES_NO_CLASS.test(name) ? "Snippet" : name;
}

/** A lone variable declaration could be a field or a statement. It is taken for a statement. */
export function* memberWrappers(text: string, { heading, members, statements }: ClassWrappers): Generator<Wrapper> {
  // A valid file parses at the first try, and so never pays for the tests below.
  const isLikeFile = heading.test(text);
  if (isLikeFile) yield NO_WRAPPER;
  const code = bareCode(text);
  if (isLikeFile && heading.test(code)) return;
  const isFirstAsItIs = !isLikeFile && (code === "" || DECLARES_TYPE.test(outsideBrackets(code)));
  if (isFirstAsItIs) yield NO_WRAPPER;
  const asMembers = members(classNameFor(code));
  const isLikeMember = code.endsWith("}") || EXPRESSION_BODY.test(code) || GENERIC_HEAD.test(code);
  yield* isLikeMember ? [...asMembers, statements] : [statements, ...asMembers];
  if (!isLikeFile && !isFirstAsItIs) yield NO_WRAPPER;
}

function outsideBrackets(code: string): string {
  let depth = 0;
  return code.replace(/[([{]|[)\]}]|[^()[\]{}]+/g, (part) => {
    if ("([{".includes(part)) depth++;
    else if (")]}".includes(part)) depth--;
    else if (depth === 0) return part;
    return ";";
  });
}
