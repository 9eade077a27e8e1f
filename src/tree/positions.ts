/** A line and a column, both from 1. Columns count UTF-16 units. */
export interface Position {
  readonly l: number;
  readonly c: number;
}

/** `end` is the position just after the last character. */
export interface Range {
  readonly start: Position;
  readonly end: Position;
}

/** Turns offsets into positions, in a text whose lines end in `\n`. */
export class LineIndex {
  private readonly starts = [0];

  constructor(text: string) {
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.starts.push(at + 1);
  }

  position(offset: number): Position {
    const l = this.lineOf(offset);
    return { l, c: offset - this.starts[l - 1] + 1 };
  }

  lineOf(offset: number): number {
    const { starts } = this;
    let low = 0;
    let high = starts.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (starts[middle] <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  /** Quick where most offsets are on the line of the one before, as those of a tree's nodes are. */
  linesOf(offsets: ArrayLike<number>): number[] {
    const { starts } = this;
    const lines: number[] = [];
    for (let at = 0, line = 1; at < offsets.length; at++) {
      if (offsets[at] < starts[line - 1] || (line < starts.length && offsets[at] >= starts[line]))
        line = this.lineOf(offsets[at]);
      lines.push(line);
    }
    return lines;
  }

  range(start: number, end: number): Range {
    return { start: this.position(start), end: this.position(end) };
  }
}
