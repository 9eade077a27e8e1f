// Whether an answer can be read off its input, as "Sets the user name" can off `setUserName`.
import type { Copying } from "./report/types.js";
import { holdsWords } from "../mine/copyable.js";
import { splitSubtokens } from "../tree/normalization.js";

const LEAST_SHARE_IN_ORDER = 0.8;
/** Words that a sentence has and a name lacks. */
const FILLERS = new Set(
  "a an the this that of to for in on at by with from and or is are be it its given specified".split(" "),
);

export function copyingOf(input: string, answer: string): Copying | undefined {
  const [given, wanted] = [splitSubtokens(input), splitSubtokens(answer)];
  if (holdsWords(input, wanted)) return "verbatim";
  const [givenStems, wantedStems] = [given, wanted].map((words) =>
    words.filter((word) => !FILLERS.has(word)).map((word) => word.replace(/(?<=..)(?:es|e|s)$/, "")),
  );
  const share = longestCommonSubsequence(givenStems, wantedStems) / wantedStems.length;
  return share >= LEAST_SHARE_IN_ORDER ? "in order" : undefined;
}

function longestCommonSubsequence(some: readonly string[], others: readonly string[]): number {
  const row = new Int32Array(others.length + 1);
  for (const word of some) {
    for (let at = 0, diagonal = 0; at < others.length; at++) {
      const above = row[at + 1];
      row[at + 1] = word === others[at] ? diagonal + 1 : Math.max(above, row[at]);
      diagonal = above;
    }
  }
  return row[others.length];
}
