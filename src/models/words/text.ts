// Text as the models on tokens read and write it.
import { unescape } from "node:querystring";
import type { DecodedSample } from "../../dataset/storage.js";
import { labelText } from "../../metrics/label-text.js";
import { escapeToken } from "../../tree/escape.js";
import { splitSubtokens } from "../../tree/normalization.js";

const WORD_OR_SIGN = /[\p{L}\p{M}\p{N}]+|\S/gu;
// A part of a name or a sign, each with the space before it, or else other white space.
const PIECE = / ?(?:\p{Lu}*\p{Ll}+|\p{N}+|\p{Lu}+|\S)|\s+?(?= ?\S|$)/gu;

/** Subtokens in lower case, and each sign, spelled as in a dataset. */
export function inputTokens(text: string): string[] {
  return (text.match(WORD_OR_SIGN) ?? []).flatMap((word) => {
    const subtokens = splitSubtokens(word);
    return subtokens.length > 0 ? subtokens : escapeToken(word);
  });
}

/** A label whose words, put together, are the text again: so what a model writes is real code. */
export function textAsLabel(text: string): string {
  return (text.trim().match(PIECE) ?? []).map(escapeToken).join("|");
}

export function labelAsText(label: string): string {
  return unescape(label.replaceAll("|", ""));
}

export function pairSample(input: string, answer: string): DecodedSample {
  return { tokens: inputTokens(input), label: textAsLabel(answer) };
}

/** From a label to its code. A sample that has been turned has no code, and stays. */
export function reversed(sample: DecodedSample): DecodedSample {
  return sample.code === undefined ? sample : pairSample(sample.writtenLabel ?? labelText(sample.label), sample.code);
}

/** With `asWritten`, a stored token may be `||`. */
export function inputWords({ tokens = [] }: DecodedSample): string[] {
  return tokens.flatMap((token) => token.split(/(?<=[^|])\|(?=[^|])/));
}
