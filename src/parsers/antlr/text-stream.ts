import type { CharStream, Interval } from "antlr4ng";

const EOF = -1;

/**
 * Gives the lexer code points, as ANTLR's own stream does, but reads them straight from the string. So nothing is
 * copied, and the offsets of tokens are UTF-16 units, as a Tree's are.
 */
export class TextStream implements CharStream {
  name = "";
  index = 0;
  readonly size: number;

  constructor(private readonly text: string) {
    this.size = text.length;
  }

  LA(offset: number): number {
    if (offset === 1) return this.codePointAt(this.index);
    if (offset === 0) return 0;
    let at = this.index;
    for (let step = 1; step < offset; step++) at += this.widthAt(at);
    for (let step = 0; step > offset; step--) at -= this.widthAt(at - 2);
    return this.codePointAt(at);
  }

  consume(): void {
    if (this.index >= this.size) throw new Error("cannot consume EOF");
    this.index += this.widthAt(this.index);
  }

  seek(index: number): void {
    this.index = Math.min(index, this.size);
  }

  reset(): void {
    this.index = 0;
  }

  /** The whole text is at hand, so there is nothing to hold on to. */
  mark(): number {
    return -1;
  }

  release(): void {}

  /** `stop` is inclusive. */
  getTextFromRange(start: number, stop: number): string {
    return this.text.slice(start, stop + this.widthAt(stop));
  }

  getTextFromInterval({ start, stop }: Interval): string {
    return this.getTextFromRange(start, stop);
  }

  getSourceName(): string {
    return this.name;
  }

  toString(): string {
    return this.text;
  }

  private codePointAt(at: number): number {
    return at >= 0 && at < this.size ? (this.text.codePointAt(at) as number) : EOF;
  }

  private widthAt(at: number): number {
    return this.codePointAt(at) > 0xffff ? 2 : 1;
  }
}
