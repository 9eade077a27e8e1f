// The tokens of text that no parser has read, cut as most parsers would cut code.
import { sketchTokens } from "./sketch.js";

const WORD = String.raw`[\p{L}\p{M}\p{N}_$]+`;
// A quote after a letter is an apostrophe. The length is bounded, or each quote that is never closed would scan its line.
const STRING = String.raw`"(?:\\.|[^"\\\n]){0,500}"|(?<![\p{L}\p{N}])'(?:\\.|[^'\\\n]){0,500}'(?![\p{L}\p{N}])`;
const OPERATOR = String.raw`[-+*/%&|^<>=!]==?|&&|\|\||\+\+|--|<<|[-=]>`;
/** As in mining, delimiters are left out. */
const TOKEN = new RegExp(String.raw`${WORD}|${STRING}|${OPERATOR}|[^\s()[\]{};:,.]`, "gu");

export function textTokens(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

export function sketchText(text: string): Int32Array {
  return sketchTokens(textTokens(text));
}
