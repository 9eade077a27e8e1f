// A Map holds at most 2 ** 24 entries.
const MOST_DISTINCT_WORDS = 10_000_000;

/** Counts in how many samples each word occurs. */
export class WordCounter {
  private readonly counts = new Map<string, number>();
  private prunedUpTo = 0;

  constructor(private readonly capacity = MOST_DISTINCT_WORDS) {}

  addSample(words: ReadonlySet<string>): void {
    for (const word of words) {
      const count = this.counts.get(word);
      // V8 keeps a slice as a pointer into its source, which would keep the dataset's line alive.
      this.counts.set(count === undefined ? Buffer.from(word).toString() : word, (count ?? 0) + 1);
    }
    while (this.counts.size > this.capacity) this.forgetRarest();
  }

  countOf(word: string): number {
    return this.counts.get(word) ?? 0;
  }

  /** Words of equal count stay in the order of first use. */
  commonest(limit: number | null, leastCount = 1): string[] {
    const entries = [...this.counts].filter(([, count]) => count >= leastCount);
    entries.sort((one, other) => other[1] - one[1]);
    return entries.slice(0, limit ?? undefined).map(([word]) => word);
  }

  private forgetRarest(): void {
    this.prunedUpTo++;
    for (const [word, count] of this.counts) if (count <= this.prunedUpTo) this.counts.delete(word);
  }
}
