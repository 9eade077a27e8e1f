export const UNKNOWN = 0;

/** Each vocabulary's words by its name, the commonest first. Plain data. */
export type WordLists = Readonly<Record<string, readonly string[]>>;

/** Numbers its words from 1. */
export class Vocabulary {
  private readonly ids = new Map<string, number>();

  constructor(readonly words: readonly string[]) {
    words.forEach((word, at) => this.ids.set(word, at + 1));
  }

  /** With the unknown word. */
  get size(): number {
    return this.words.length + 1;
  }

  idOf(word: string): number {
    return this.ids.get(word) ?? UNKNOWN;
  }

  wordOf(id: number): string {
    return this.words[id - 1];
  }
}
