import { escapeToken } from "./escape.js";
import { EMPTY_TOKEN, MASK_TOKEN } from "./tree.js";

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
  const words: string[] = [];
  for (const word of token.match(NOT_ASCII.test(token) ? WORD : ASCII_WORD) ?? []) words.push(word.toLowerCase());
  return words;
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

// In these a sign is part of what is meant, so it is a subtoken too. A name may also come as a label is spelled back,
// with spaces: "is valid ?".
const NUMBER = /^(?:[+-] *)?\.?\d[\w.'+-]*$/;
const NAME_WITH_SIGN = /^:?(?:[\p{L}\p{M}\p{N}_]+|[\p{L}\p{M}\p{N} ]+ )[!?=]$|^~[\p{L}\p{M}\p{N}_ ]+$/u;
const OPERATOR = /^operator(?:\s+(?:new|delete))?[\s!%&(-\-/<->[\]^|~]+$/;

/** Subtokens, with each match of `signs` as one more. The pattern is one group. */
function splitWithSigns(token: string, signs: RegExp): string[] {
  return token
    .split(signs)
    .flatMap((part, at) => (at % 2 ? escapeToken(part.replace(/\s/g, "")) : splitSubtokens(part)));
}

function splitName(name: string): string[] {
  if (OPERATOR.test(name)) return splitWithSigns(name, /([^\w\s]\W*)/);
  const words = splitSubtokens(name);
  return words.length > 0 && /[!?=]$|^~/.test(name) && NAME_WITH_SIGN.test(name)
    ? splitWithSigns(name, /([!?=~])/)
    : words;
}

const ESCAPE = /\\(?:[abefnrtv\\]|[0-7]{1,3}|x\p{AHex}{1,2}|u\p{AHex}{4}|U\p{AHex}{8}|[uxN]\{[\w -]{1,99}\})/gu;
const REGEX_CLASS = /\\[a-z]/gi;
/** The start of a raw string or a comment, where a backslash is only a character. */
const HAS_NO_ESCAPES = /^(?:(?:[bcfltu]|u8)?r[bft]?#*["']|\$?@\$?"|\/[/*]|# )/i;

function withoutEscapes(token: string): string {
  if (!token.includes("\\") || HAS_NO_ESCAPES.test(token)) return token;
  const plain = token.replace(ESCAPE, " ");
  return token.startsWith("/") ? plain.replace(REGEX_CLASS, " ") : plain;
}

// A literal's prefix or suffix gives it another type. It keeps its quote, so that it is no word of the text.
const PREFIXED = /^([bcflrtu]{1,2}|u8r?)#*(["'][^]*["'])#*$/i;
const SUFFIXED = /^(@?"[^]*")(u8)$/i;
/** Ruby's `:@a` and `$-w`, and Rust's `r#a`, whose node types do not tell these signs. */
const WITH_SIGIL = /^(?::(?:@@?|\$)|\$-|r#)[\p{L}\p{M}\p{N}_]+$/u;

const PLAIN_WORD = /^\w+$/;
const MASK = new RegExp(String.raw`\b${MASK_TOKEN}\b`);

/** A string may hold the mask, which stays whole. */
function splitAroundMasks(text: string, split: (part: string) => string[]): string[] {
  return text.split(MASK).flatMap((part, at) => (at > 0 ? [MASK_TOKEN, ...split(part)] : split(part)));
}

function splitToken(token: string, normalization: Normalization): string[] {
  const split = normalization === "astminer" ? splitAsAstminer : splitSubtokens;
  if (PLAIN_WORD.test(token)) return split(token);
  if (normalization === "astminer") return splitAroundMasks(token, split);
  const text = withoutEscapes(token);
  const prefixed = PREFIXED.exec(text);
  if (prefixed) return splitLiteral([`${prefixed[1]}'`], prefixed[2], []);
  const suffixed = SUFFIXED.exec(text);
  if (suffixed) return splitLiteral([], suffixed[1], [`'${suffixed[2]}`]);
  if (text.includes(MASK_TOKEN)) return splitAroundMasks(text, split);
  if (WITH_SIGIL.test(text)) return splitWithSigns(text, /(@@?|\$-?|r#)/);
  return NUMBER.test(text) ? splitWithSigns(text, /([.+-])/) : splitName(text);
}

/** One that has no words keeps its spelling, as it does without a prefix. */
function splitLiteral(prefix: readonly string[], quoted: string, suffix: readonly string[]): string[] {
  const words = splitAroundMasks(quoted, splitSubtokens);
  return words.length > 0 ? [...prefix, ...words, ...suffix] : [];
}

// An escape, the mask, a word, or a run of signs.
const VERBATIM_PART = new RegExp(String.raw`\\[^]|${MASK_TOKEN}|(${WORD.source})|[^\\\p{L}\p{N}]+|[^]`, "gu");

/** A lone letter keeps its case, since `[a-z]` is not `[A-Z]`. Indentation is only layout. */
function splitVerbatim(literal: string): string[] {
  return Array.from(literal.replace(/\n\s+/g, "\n").matchAll(VERBATIM_PART), ([part, word]) =>
    word && word.length > 1 ? word.toLowerCase() : escapeToken(part),
  );
}

function joined(words: readonly string[], written: string, normalization: Normalization): string {
  return words.join("|") || (normalization === "astminer" ? "" : escapeToken(written)) || EMPTY_TOKEN;
}

// Nearly every token and label is such a name, and needs none of the rules above.
const ASCII_NAME = /^[A-Za-z]\w*$/;
const joinAscii = (name: string): string => (name.match(ASCII_WORD) as string[]).join("|").toLowerCase();

/** A token as datasets hold it: never empty, and safe in a line that is read with `split`. */
export function normalizeToken(token: string, normalization: Normalization): string {
  if (normalization === "subtokens" && ASCII_NAME.test(token)) return joinAscii(token);
  return joined(normalization === "raw" ? [] : splitToken(token, normalization), token, normalization);
}

/** As `normalizeToken`, for a literal whose signs are code. Under `subtokens` they all stay. */
export function normalizeVerbatim(literal: string, normalization: Normalization): string {
  if (normalization !== "subtokens") return normalizeToken(literal, normalization);
  return joined(splitVerbatim(literal), literal, normalization);
}

/** As `normalizeToken`, for a name or a sentence. That is no literal, so it has no escapes, and no mask. */
export function normalizeLabel(label: string, normalization: Normalization): string {
  if (normalization === "subtokens" && ASCII_NAME.test(label)) return joinAscii(label);
  const split = normalization === "astminer" ? splitAsAstminer : splitName;
  return joined(normalization === "raw" ? [] : split(label), label, normalization);
}

/** The number of subtokens in a token. `raw` splits nothing, so it counts as `subtokens` does. */
export function countWords(token: string, normalization: Normalization): number {
  return splitToken(token, normalization).length;
}
