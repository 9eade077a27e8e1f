// A Map holds at most 2 ** 24 entries, and a heap fills sooner with whole paths.
const LEAST_CAPACITY = 4_000_000;
const GREATEST_CAPACITY = 16_000_000;

/** Counts words for a vocabulary. When it is full it forgets the rarest, so counts near its limit may be low. */
export class WordCounter {
  private readonly counts = new Map<string, number>();
  private forgottenUpTo = 0;

  /** `limit` is the size of the vocabulary; null for any. */
  constructor(
    private readonly limit: number | null,
    private readonly capacity = Math.min(GREATEST_CAPACITY, Math.max(LEAST_CAPACITY, 3 * (limit ?? Infinity))),
  ) {}

  add(word: string, times = 1): void {
    const count = this.counts.get(word);
    // V8 keeps a slice as a pointer into its source, which would keep the dataset's line alive.
    this.counts.set(count === undefined ? Buffer.from(word).toString() : word, (count ?? 0) + times);
    while (this.counts.size > this.capacity) this.forgetRarest();
  }

  /** With their counts, the commonest first. Of words that tie, the one seen first wins. */
  commonest(leastCount = 1): Map<string, number> {
    const entries = [...this.counts].filter(([, count]) => count >= leastCount);
    return new Map(entries.sort(([, one], [, other]) => other - one).slice(0, this.limit ?? undefined));
  }

  private forgetRarest(): void {
    this.forgottenUpTo++;
    for (const [word, count] of this.counts) if (count <= this.forgottenUpTo) this.counts.delete(word);
  }
}
