/** What a foreign parser counts when it gives a position. */
export const offsetUnits = ["utf-16", "code points", "utf-8"] as const;
export type OffsetUnit = (typeof offsetUnits)[number];

/** Maps each offset in `unit`, the end included, to the UTF-16 offset. Null if they are the same in this text. */
export function offsetMap(text: string, unit: OffsetUnit): Int32Array | null {
  if (unit === "utf-16" || !(unit === "utf-8" ? /[\u0080-\uffff]/ : /[\ud800-\udfff]/).test(text)) return null;
  const map = new Int32Array((unit === "utf-8" ? Buffer.byteLength(text) : text.length) + 1);
  let foreign = 0;
  for (let at = 0; at < text.length;) {
    const point = text.codePointAt(at) as number;
    const bytes = point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
    for (let count = unit === "utf-8" ? bytes : 1; count > 0; count--) map[foreign++] = at;
    at += point > 0xffff ? 2 : 1;
  }
  map[foreign] = text.length;
  return map.subarray(0, foreign + 1);
}
