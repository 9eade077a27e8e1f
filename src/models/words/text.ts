// Text as the models on tokens read and write it.
import { unescape } from "node:querystring";
import type { DecodedSample } from "../../dataset/storage.js";
import { labelText } from "../../metrics/label-text.js";
import { escapeToken } from "../../tree/escape.js";
import { splitSubtokens } from "../../tree/normalization.js";

const WORD_OR_SIGN = /[\p{L}\p{M}\p{N}]+|\S/gu;
// A subtoken or a sign, with the space before it; or else a run of other white space.
const PIECE = / ?(?:\p{Lu}*\p{Ll}+|\p{N}+|\p{Lu}+|\S)|\s+?(?= ?\S|$)/gu;
const SPACE = escapeToken(" ");

/** Subtokens in lower case, and each sign, spelled as in a dataset. */
export function inputTokens(text: string): string[] {
  return (text.match(WORD_OR_SIGN) ?? []).flatMap((word) => {
    const subtokens = splitSubtokens(word);
    return subtokens.length > 0 ? subtokens : escapeToken(word);
  });
}

/** Cuts a text into words that keep their case and spacing, so that `labelAsText` gives the text back. */
export function textAsLabel(text: string): string {
  return wordsOfText(text).join("|");
}

function wordsOfText(text: string): string[] {
  return (text.trim().match(PIECE) ?? []).map(escapeToken);
}

/** A word of a text without the space before it, or with one if it had none. */
export function respaced(word: string): string {
  return word.startsWith(SPACE) ? word.slice(SPACE.length) : word && SPACE + word;
}

export function labelAsText(label: string): string {
  return unescape(label.replaceAll("|", ""));
}

export function pairSample(input: string, answer: string): DecodedSample {
  return { tokens: inputTokens(input), label: textAsLabel(answer), text: input };
}

/** A pair as one text, for telling copies. It is the same whichever comes first. */
export function joinPair(text: string, second: string | undefined): string {
  const key = (own: string): string => own.replace(/\s+/g, "");
  return second === undefined ? text : key(text) <= key(second) ? `${text}\n${second}` : `${second}\n${text}`;
}

/** Makes the label the input, and the code the answer. A sample without code, as one already reversed, is unchanged. */
export function reversed(sample: DecodedSample): DecodedSample {
  return sample.code === undefined ? sample : pairSample(sample.writtenLabel ?? labelText(sample.label), sample.code);
}

/** The keys of a config that decide how a text is read. */
export type Reading = Readonly<Record<string, unknown>>;

/** A model that copies from a text reads it in the words that it writes, with their case and spacing. */
export function copiesText({ text }: DecodedSample, { copy, task }: Reading): boolean {
  return text !== undefined && copy === true && task === "generation";
}

/** Splits each token into subtokens at `|`, but not the operator `||`, which a dataset with `asWritten` has. */
export function wordsOfTokens(sample: DecodedSample, reading: Reading): string[][] {
  if (copiesText(sample, reading)) return wordsOfText(sample.text as string).map((word) => [word]);
  return (sample.tokens ?? []).map((token) => token.split(/(?<=[^|])\|(?=[^|])/));
}

export function inputWords(sample: DecodedSample, reading: Reading = {}): string[] {
  return wordsOfTokens(sample, reading).flat();
}

/** Whether a network reads only the start of a sample's text. */
export function isCutShort(sample: DecodedSample, reading: Reading): boolean {
  const most = reading.maxInputWords as number | undefined;
  return sample.text !== undefined && most !== undefined && inputWords(sample, reading).length > most;
}
