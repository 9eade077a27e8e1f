export class Histogram {
  private readonly counts = new Map<string, number>();

  add(word: string): void {
    const count = this.counts.get(word);
    // A new word is copied, since V8 would keep alive the whole line that it is a slice of.
    if (count === undefined) this.counts.set(Buffer.from(word).toString(), 1);
    else this.counts.set(word, count + 1);
  }

  /** The commonest first. Of words that tie, the one seen first wins. */
  top(limit: number): Map<string, number> {
    return new Map([...this.counts].sort(([, one], [, other]) => other - one).slice(0, limit));
  }
}
