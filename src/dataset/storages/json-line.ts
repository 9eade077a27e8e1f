/** JSON allows these as they are, but Python's `splitlines` ends a line at each. */
const RARE_LINE_ENDS = /[\x85\u2028\u2029]/g;

/** For a value that may hold source text. */
export function jsonLine(value: object | string): string {
  return JSON.stringify(value).replace(
    RARE_LINE_ENDS,
    (end) => `\\u${end.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
