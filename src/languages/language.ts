export interface Language {
  /** astminer's spelling, and the name of the language's folder in a dataset. */
  readonly name: string;
  /** Lower case, with the dot. */
  readonly extensions: readonly string[];
}
