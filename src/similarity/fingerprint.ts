import { mix } from "./sketch.js";

const LAST_BLANK = 0x20;
const BYTE_ORDER_MARK = 0xfeff;
const HEX_BYTES = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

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
  let [high, low] = [0x3c6ef372, 0x510e527f];
  for (let gap = 0, at = start; gap <= gaps.length; gap++) {
    const stop = gap < gaps.length ? Math.min(gaps[gap][0], end) : end;
    for (; at < stop; at++) {
      const unit = text.charCodeAt(at);
      if (unit <= LAST_BLANK || unit === BYTE_ORDER_MARK) continue;
      high = Math.imul(high ^ unit, 0x2c1b3c6d);
      low = Math.imul((low << 13) | (low >>> 19), 0x297a2d39) ^ high;
    }
    if (gap < gaps.length) at = Math.max(at, gaps[gap][1]);
  }
  return hex(mix(high ^ mix(low))) + hex(mix(low));
}

function hex(word: number): string {
  return (
    HEX_BYTES[word >>> 24] + HEX_BYTES[(word >>> 16) & 255] + HEX_BYTES[(word >>> 8) & 255] + HEX_BYTES[word & 255]
  );
}
