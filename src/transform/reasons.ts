// The reasons to decline a renaming that hold in every language.
import type { Code } from "./code.js";
import { IN_STRING, PREFIX, SUFFIX, UNPARSED } from "./name-index.js";

export const USED_ELSEWHERE = "another file may use it";
export const IN_A_STRING = "a string has its name, as for reflection";

/** No real name has a longer fixed part. The limit keeps the time linear in a name's length. */
const LONGEST_AFFIX = 64;

export function reflectionHazard(code: Code, name: string): string | undefined {
  if (code.anywhere(IN_STRING, name)) return IN_A_STRING;
  for (let length = 1; length < name.length && length <= LONGEST_AFFIX; length++) {
    if (code.anywhere(PREFIX, name.slice(0, length)) || code.anywhere(SUFFIX, name.slice(-length)))
      return "a computed name may be its name";
  }
  return undefined;
}

export function unparsedHazard(code: Code, name: string): string | undefined {
  return code.elsewhere(UNPARSED, name) ? "a file that does not parse has its name" : undefined;
}
