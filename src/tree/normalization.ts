import { escapeToken } from "./escape.js";
import { EMPTY_TOKEN } from "./tree.js";

export const normalizations = ["subtokens", "astminer", "raw"] as const;
export type Normalization = (typeof normalizations)[number];

// Combining marks and modifier letters stay with the letter before them.
const MARKS = String.raw`[\p{M}\p{Lm}]*`;
const UPPER = String.raw`(?:[\p{Lu}\p{Lt}]${MARKS})`;
const LOWER = String.raw`(?:\p{Ll}${MARKS})`;
const CASELESS = String.raw`(?:[\p{Lo}\p{Lm}]\p{M}*)`;
const WORD = new RegExp(String.raw`${UPPER}?${LOWER}+|(?:${UPPER}(?!${MARKS}\p{Ll}))+|${CASELESS}+|\p{N}+`, "gu");

// The same rule for ASCII text, several times faster.
const ASCII_WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+/g;
const NOT_ASCII = /[\u0080-\uffff]/;

/** `parseHTTPUrl2` is `parse`, `http`, `url`, `2`. A token of symbols alone has no subtokens. */
export function splitSubtokens(token: string): string[] {
  const words = token.match(NOT_ASCII.test(token) ? WORD : ASCII_WORD);
  return words ? words.map((word) => word.toLowerCase()) : [];
}

const ASTMINER_BOUNDARY = /[\d_\t-\r ]|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/;

function splitAsAstminer(token: string): string[] {
  return token
    .trim()
    .split(ASTMINER_BOUNDARY)
    .map((part) => {
      // astminer also loses "//s", where it meant to match white space. Published scores include that.
      const printable = part
        .toLowerCase()
        .replaceAll("\\n", "")
        .replace(/\/\/s+/g, "")
        .replace(/["',]|[^ -~]/g, "");
      return printable.replace(/[^a-z]/g, "") || escapeToken(printable);
    })
    .filter((word) => word !== "");
}

/** A token as datasets hold it: never empty, and safe in a line that is read with `split`. */
export function normalizeToken(token: string, normalization: Normalization): string {
  if (normalization === "astminer") return splitAsAstminer(token).join("|") || EMPTY_TOKEN;
  const words = normalization === "subtokens" ? splitSubtokens(token).join("|") : "";
  return words || escapeToken(token) || EMPTY_TOKEN;
}

/** The number of words in a token. `raw` splits nothing, so it counts as `subtokens` does. */
export function countWords(token: string, normalization: Normalization): number {
  return (normalization === "astminer" ? splitAsAstminer(token) : splitSubtokens(token)).length;
}
