/** Text that goes around a snippet, so that a parser takes it for a file. */
export interface Wrapper {
  /** Whole lines, so that the columns in a parser's message stay as they are. */
  readonly before: string;
  readonly after: string;
  /** The class that it declares. A parser that resolves names may copy it into the snippet's nodes. */
  readonly className?: string;
}

export const NO_WRAPPER: Wrapper = { before: "", after: "" };

/** Give `opening` and `closing` a member or statement each, so that the node that lists them is never the snippet's. */
export function between(opening: string, closing: string): Wrapper {
  return { before: `${opening}\n`, after: `\n${closing}` };
}

/** The shift operators of C and the languages like it, for `cutOperators`. */
export const SHIFTS = [">>>=", ">>>", ">>=", "<<=", ">>", "<<"];

/** What it takes to find and parse a language's code. A user's own language has no more than this. */
export interface SourceLanguage {
  /** astminer's spelling, and the name of the language's folder in a dataset. */
  readonly name: string;
  readonly otherNames?: readonly string[];
  /** Lower case, with the dot. */
  readonly extensions: readonly string[];
  /** Operators that a tokenized dataset may have cut into their characters, as `- >`. The longest first. */
  readonly cutOperators?: readonly string[];
  /** The wrappers to try around a text, the likeliest first. By default it is parsed with none. */
  readonly wrappers?: (text: string) => Iterable<Wrapper>;
}
