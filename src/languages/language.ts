/** Text that goes around a snippet, so that a parser takes it for a file. */
export interface Wrapper {
  /** Whole lines, so that the columns in a parser's message stay as they are. */
  readonly before: string;
  readonly after: string;
}

export const AS_IT_IS: Wrapper = { before: "", after: "" };

/** `opening` and `closing` each hold a member or statement, so that a node that lists them is never the snippet's. */
export function between(opening: string, closing: string): Wrapper {
  return { before: `${opening}\n`, after: `\n${closing}` };
}

export interface Language {
  /** astminer's spelling, and the name of the language's folder in a dataset. */
  readonly name: string;
  readonly otherNames?: readonly string[];
  /** Lower case, with the dot. */
  readonly extensions: readonly string[];
  /** With white space between them. CodeBLEU weighs them. */
  readonly keywords?: string;
  /** Its macros look like syntax errors, so samples that have one are kept by default. */
  readonly keepsErrors?: boolean;
  /** Operators that a dataset's tokenizer may have cut into their signs. */
  readonly cutOperators?: readonly string[];
  /** The ways to parse a text, the likeliest first. By default only as it is. */
  readonly wrappers?: (text: string) => Iterable<Wrapper>;
}
