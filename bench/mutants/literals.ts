// What a literal holds besides its text: a prefix or suffix that gives it a type, or a regular expression's signs.
import type { WrittenToken } from "./written-tokens.js";

const PREFIX = /^(\w{1,3})(#*["']+)/;
const SUFFIX = /("+)(u8)$/i;
const SIGIL = /^(?::[@$]+|\$-)/;
/** The edits of a long pattern are spread over it. */
const MOST_PLACES = 6;

/** A regular expression, or a run of text in one. */
export const isPattern = ({ node, parent, isString }: WrittenToken): boolean =>
  isString && (node.type === "regex" || parent.type === "regex");

/** Without the letters that only say how the text is quoted, as `r` does. */
export function affixesOf(text: string): string {
  const prefix = PREFIX.exec(text)?.[1].replace(/[rf]/gi, "") ?? "";
  return `${prefix.replace("B", "b")}"${SUFFIX.exec(text)?.[2].toLowerCase() ?? ""}`;
}

export const sigilOf = ({ text, isString }: WrittenToken): string => (isString ? "" : (SIGIL.exec(text)?.[0] ?? ""));

/** Empty for a token that has nothing of the kind. */
export function formOf(token: WrittenToken): string {
  if (isPattern(token)) return "pattern";
  if (!token.isString) return sigilOf(token);
  return (PREFIX.exec(token.text)?.[1] ?? "") + (SUFFIX.exec(token.text)?.[2] ?? "");
}

/** The token with one such part changed, dropped, or moved into the text. */
export function literalsNear(token: WrittenToken): string[] {
  const { text, isString } = token;
  if (isPattern(token)) return patternsNear(text);
  const sigil = sigilOf(token);
  if (sigil) return [sigil.slice(0, -1) + text.slice(sigil.length)];
  if (!isString) return [];
  const bare = text.replace(PREFIX, "$2");
  const prefixed = /^["']/.test(bare) ? ["", "b", "L", "U"].map((prefix) => prefix + bare) : [];
  return [...prefixed, text.replace(PREFIX, "$2$1 "), text.replace(SUFFIX, " $2$1"), text.replace(SUFFIX, "$1")];
}

function patternsNear(text: string): string[] {
  const places = [...text.matchAll(/(?<=\\)[dsw]|[^\w/]/gi)];
  const step = Math.ceil(places.length / MOST_PLACES);
  const changed = places
    .filter((_, at) => at % step === 0)
    .flatMap(({ 0: sign, index }) => {
      const other = /[a-z]/.test(sign) ? sign.toUpperCase() : sign === "*" ? "+" : "*";
      return ["", other].map((put) => text.slice(0, index) + put + text.slice(index + 1));
    });
  return [...changed, text.replace(/\/[a-z]+$/, "/"), text.replace(/\/([a-z]+)$/, " $1/"), text.replace(/\/$/, "/i")];
}
