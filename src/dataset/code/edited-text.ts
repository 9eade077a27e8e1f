import { firstWhere } from "../../core/first-where.js";
import type { Span } from "../../parsers/mentions/spans.js";

export interface TextEdit extends Span {
  readonly replacement: string;
}

const isBlank = (character: string): boolean => character === " " || character === "\t" || character === "\n";
const isCut = ({ replacement }: TextEdit): boolean => replacement === "" || replacement === " ";

/** A stretch of a text with edits applied, which knows where each of the old offsets went. */
export class EditedText {
  readonly text: string;
  /** Where each edit's replacement starts in `text`. */
  private readonly places: number[] = [];

  /** `edits` must be ascending and apart, and lie within `whole`. */
  constructor(
    source: string,
    private readonly whole: Span,
    private readonly edits: readonly TextEdit[],
  ) {
    let [text, done] = ["", whole.start];
    for (const { start, end, replacement } of edits) {
      text += source.slice(done, start);
      this.places.push(text.length);
      text += replacement;
      done = end;
    }
    this.text = text + source.slice(done, whole.end);
  }

  /** An edge within a replaced word moves out to hold all of it. An edge within a cut moves in to the nearest code. */
  spanOf(oldStart: number, oldEnd: number): Span {
    const { edits, places, text } = this;
    const [from, to] = [this.clamp(oldStart), this.clamp(oldEnd)];
    const first = firstWhere(edits, ({ end }) => end > from);
    const startsInEdit = first < edits.length && edits[first].start <= from;
    let start = startsInEdit ? places[first] : this.after(first - 1, from);
    if (to <= from) return { start, end: start };

    const last = firstWhere(edits, ({ end }) => end >= to);
    const endsInEdit = last < edits.length && edits[last].start < to;
    let end = endsInEdit ? places[last] + edits[last].replacement.length : this.after(last - 1, to);
    if (endsInEdit && isCut(edits[last])) while (end > start && isBlank(text[end - 1])) end--;
    if (startsInEdit && isCut(edits[first])) while (start < end && isBlank(text[start])) start++;
    return { start, end };
  }

  private clamp(offset: number): number {
    return Math.min(Math.max(offset, this.whole.start), this.whole.end);
  }

  /** The new place of an offset that lies between this edit and the next. */
  private after(edit: number, offset: number): number {
    if (edit < 0) return offset - this.whole.start;
    const { end, replacement } = this.edits[edit];
    return this.places[edit] + replacement.length + offset - end;
  }
}
