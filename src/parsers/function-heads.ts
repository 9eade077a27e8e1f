/** The start of a function, as the text shows it when the tree does not. */
export interface FunctionHead {
  /** Offsets of its name. */
  readonly start: number;
  readonly end: number;
  /** The offset of the brace that opens its body, where one was seen. */
  readonly body?: number;
}

/** How to find a language's functions in a file with syntax errors. */
export interface HeadRules {
  /** `code` is the file's text, with spaces in place of its comments and literals. */
  readonly find: (code: string) => Iterable<FunctionHead>;
  /** Node types whose text holds no function, whatever it looks like, such as a macro's arguments. */
  readonly opaque?: readonly string[];
}
