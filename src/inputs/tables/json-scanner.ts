import { COMMA, NEWLINE } from "../../core/bytes.js";
import type { RowScanner } from "./raw-rows.js";

const [QUOTE, BACKSLASH, OPEN_BRACKET, CLOSE_BRACKET, OPEN_BRACE, CLOSE_BRACE] = Buffer.from('"\\[]{}');

/** Cuts out the items of an array, or objects that follow one another over many lines each, as jq prints them. */
export class JsonScanner implements RowScanner {
  private isInArray = false;
  private isInString = false;
  private isEscaped = false;
  /** Within the row. */
  private depth = 0;

  get isInsideValue(): boolean {
    return this.isInArray || this.isInString || this.depth !== 0;
  }

  findEnd(bytes: Buffer, from: number): number {
    for (let at = from; at < bytes.length; at++) {
      const byte = bytes[at];
      if (this.isInString) {
        // No string has a line end, so the row is broken. Ending it here lets the parser say where.
        if (byte === NEWLINE) return at;
        this.isInString = this.isEscaped || byte !== QUOTE;
        this.isEscaped = !this.isEscaped && byte === BACKSLASH;
      } else if (byte === QUOTE) this.isInString = true;
      else if (this.depth === 0 && this.partsRows(byte)) return at;
      else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) this.depth++;
      else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) this.depth--;
    }
    return -1;
  }

  private partsRows(byte: number): boolean {
    if (byte !== (this.isInArray ? CLOSE_BRACKET : OPEN_BRACKET)) return byte === (this.isInArray ? COMMA : NEWLINE);
    this.isInArray = !this.isInArray;
    return true;
  }
}
