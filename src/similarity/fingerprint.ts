import { mix } from "./sketch.js";

const LAST_BLANK = 0x20;
const HEX_DIGITS = Array.from("0123456789abcdef", (digit) => digit.charCodeAt(0));
const digits = Array<number>(16).fill(0);

/**
 * A 64-bit hash, in hex, of `text` from `start` to `end`, without its white space and the ascending stretches in `gaps`.
 * It needs no parser, so a function has one fingerprint in a file and in a table. Datasets and models store these, so the
 * hash must never change.
 */
export function fingerprintOf(
  text: string,
  start = 0,
  end = text.length,
  gaps: readonly (readonly [number, number])[] = [],
): string {
  let high = 0x3c6ef372;
  let low = 0x110e527f;
  for (let gap = 0, at = start; gap <= gaps.length; gap++) {
    const stop = gap < gaps.length ? Math.min(gaps[gap][0], end) : end;
    for (; at < stop; at++) {
      const unit = text.charCodeAt(at);
      // All ones unless it is blank, which then changes nothing. A branch here is too often mispredicted.
      const counts = (LAST_BLANK - unit) >> 31;
      high = Math.imul(high ^ (unit & counts), 1 + (0x2c1b3c6c & counts));
      low = Math.imul(low + (unit & counts), 1 + (0x297a2d3a & counts));
    }
    if (gap < gaps.length) at = Math.max(at, gaps[gap][1]);
  }
  high = mix(high);
  low = mix(low);
  for (let at = 0; at < 8; at++) {
    digits[at] = HEX_DIGITS[(high >>> (4 * at)) & 15];
    digits[at + 8] = HEX_DIGITS[(low >>> (4 * at)) & 15];
  }
  return String.fromCharCode(...digits);
}
