// What can be told of copies from samples that are read back. It comes as near to a split's `stored` view as each storage allows.
import { DEFAULT_NEAR, type NearOptions } from "../similarity/near-test.js";
import { EMPTY_TOKEN } from "../tree/tree.js";
import type { ContextList, DecodedSample } from "./storage.js";

// Path contexts do not say how often a token occurs. Code of 20 tokens nearly always has this many distinct ones.
const NEAR_BY_CONTEXTS: NearOptions = { ...DEFAULT_NEAR, minTokens: 6 };

// Nearly all code has these, so they say nothing of copies.
const DELIMITER = /^(?:[()[\]{};.,]|::?|%2C)$/;

export function nearOptionsFor({ tokens, ast }: DecodedSample): NearOptions {
  return (tokens ?? ast) ? DEFAULT_NEAR : NEAR_BY_CONTEXTS;
}

/** `otherTokens` are those of the sample's metadata. */
export function comparedTokens(
  { tokens, ast, contexts = [] }: DecodedSample,
  otherTokens?: readonly string[],
): string[] {
  const all = tokens ?? ast?.map(({ token }) => token) ?? distinctTokens(contexts, otherTokens);
  return all.filter((token) => token !== EMPTY_TOKEN && !DELIMITER.test(token));
}

/** Sorted, since a cap draws contexts in another order for each sample. */
function distinctTokens(contexts: ContextList, otherTokens?: readonly string[]): string[] {
  const found = new Set(otherTokens);
  for (let at = 0; at < contexts.length; at++) {
    const context = contexts.at(at);
    if (context) found.add(context.start).add(context.end);
  }
  return [...found].sort();
}
