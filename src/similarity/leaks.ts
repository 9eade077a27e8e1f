// Copies of test texts among training texts. Only the test texts are indexed, so copies within training cost nothing.
import { NearIndex } from "./near-index.js";
import { DEFAULT_NEAR } from "./near-test.js";
import { sketchesOf, sketchTokens, type CopyKind } from "./sketch.js";

export interface Leak {
  readonly kind: CopyKind;
  /** The index of the first training text that is such a copy. */
  readonly train: number;
}

const TOKEN = /[\p{L}\p{M}\p{N}_$]+|\S/gu;
/** As in mining, a delimiter counts for exact copies only. */
const NO_DELIMITER = /[\p{L}\p{M}\p{N}_$]+|[^\s()[\]{};,.]/gu;

/** For text that no parser has read. */
export function sketchText(text: string): Int32Array {
  return sketchTokens(text.match(NO_DELIMITER) ?? []);
}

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

/** An exact copy where there is one, else a near one. */
export function findLeaks(train: readonly string[], test: readonly string[]): (Leak | undefined)[] {
  const leaks = findExactLeaks(train, test);
  const sketches = sketchesOf(test.concat(train).map(sketchText));
  const index = new NearIndex(sketches, DEFAULT_NEAR, (at) => !leaks[at]);
  for (const at of test.keys()) index.add(at);
  for (const at of train.keys())
    for (const copy of index.take(test.length + at)) leaks[copy] = { kind: "near", train: at };
  return leaks;
}
