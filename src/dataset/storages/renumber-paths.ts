import { COMMA, DIGIT_ZERO, putDecimal, type ByteWriter } from "../../core/bytes.js";
import type { Chunk } from "../storage.js";
import type { Renumbering } from "../vocabulary.js";

// At worst, a number of one digit and its separator become eight digits and a separator.
const MOST_GROWTH = 5;

/** Copies lines of code2seq with other numbers for their node types. `ids` counts from 0, and the lines from 1. */
export function renumberPaths({ bytes, ends }: Chunk, ids: Renumbering, out: ByteWriter): void {
  ends.forEach((end, line) => renumberLine(bytes, ends[line - 1] ?? 0, end, ids, out));
}

/** Labels and tokens hold no comma, so a path is whatever lies between an odd comma and the next. */
function renumberLine(line: Uint8Array, from: number, end: number, ids: Renumbering, out: ByteWriter): void {
  out.reserve(MOST_GROWTH * (end - from));
  const { view } = out;
  let to = out.length;
  for (let at = from; at < end;) {
    let byte = line[at++];
    view.setUint8(to++, byte);
    if (byte !== COMMA) continue;
    do {
      let id = line[at++] - DIGIT_ZERO;
      for (byte = line[at++]; byte >> 4 === DIGIT_ZERO >> 4; byte = line[at++]) id = id * 10 + byte - DIGIT_ZERO;
      to = putDecimal(view, to, ids.of(id - 1) + 1);
      view.setUint8(to++, byte);
    } while (byte !== COMMA);
  }
  out.length = to;
}
