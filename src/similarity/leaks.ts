// Copies of test texts among training texts. Only the test texts are indexed, so copies within training cost nothing.
import { findCopiesOfHeldOut, KEPT } from "./copy-finder.js";
import { DEFAULT_NEAR, type NearOptions } from "./near-test.js";
import { sketchesOf, TOKEN_COUNT, type CopyKind } from "./sketch.js";
import { sketchText } from "./text-tokens.js";

export interface Leak {
  readonly kind: CopyKind;
  /** The index of the first training text that is such a copy. */
  readonly train: number;
}

const TOKEN = /[\p{L}\p{M}\p{N}_$]+|\S/gu;

/** Finds texts with the same tokens, however they are spaced. An empty text copies nothing. */
export function findExactLeaks(train: Iterable<string>, test: readonly string[]): (Leak | undefined)[] {
  const squeeze = (text: string): string => text.replace(/\s+/g, "");
  const spell = (text: string): string => text.match(TOKEN)?.join(" ") ?? "";
  // Removing white space is cheaper than tokenizing, and rules out nearly all texts.
  const squeezed = new Set(test.map(squeeze));
  const firsts = new Map<string, Leak>();
  let at = 0;
  for (const text of train) {
    const key = squeezed.has(squeeze(text)) && spell(text);
    if (key && !firsts.has(key)) firsts.set(key, { kind: "exact", train: at });
    at++;
  }
  return test.map((text) => firsts.get(spell(text)));
}

export interface ComparedTexts {
  readonly texts: readonly string[];
  /** Where a parser has read the texts: the sketches of its tokens, and when those are near. */
  readonly parsed?: { readonly sketches: readonly Int32Array[]; readonly near: NearOptions };
}

/** An exact copy where there is one. Otherwise any text that a split would take for a copy is a near one. */
export function findLeaks(train: ComparedTexts, test: ComparedTexts): (Leak | undefined)[] {
  const sketches = [train, test].flatMap(({ texts, parsed }) => parsed?.sketches ?? texts.map(sketchText));
  const first = train.texts.length;
  const { original } = findCopiesOfHeldOut(sketchesOf(sketches), test.parsed?.near ?? DEFAULT_NEAR, first);
  return findExactLeaks(train.texts, test.texts).map((exact, at) => {
    const isCopy = original[first + at] !== KEPT && sketches[first + at][TOKEN_COUNT] > 0;
    return exact ?? (isCopy ? { kind: "near", train: original[first + at] } : undefined);
  });
}
