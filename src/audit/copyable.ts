// Whether an answer can be read off its input, as "Sets the user name" can off `setUserName`.
import type { Copying } from "./report/types.js";
import { holdsWords } from "../mine/copyable.js";
import { splitSubtokens } from "../tree/normalization.js";

const LEAST_SHARE_IN_ORDER = 0.8;
/** Words that a sentence has and a name lacks. */
const FILLERS = new Set(
  "a an the this that of to for in on at by with from and or is are be it its given specified".split(" "),
);

/** For the answer that is easiest to copy. */
export function copyingOf(input: string, answers: readonly string[]): Copying | undefined {
  const wanted = answers.map((answer) => splitSubtokens(answer));
  if (wanted.some((words) => holdsWords(input, words))) return "verbatim";
  const given = stemsOf(splitSubtokens(input));
  const isInOrder = (stems: string[]): boolean =>
    longestCommonSubsequence(given, stems) / stems.length >= LEAST_SHARE_IN_ORDER;
  return wanted.map(stemsOf).some(isInOrder) ? "in order" : undefined;
}

function stemsOf(words: readonly string[]): string[] {
  return words.filter((word) => !FILLERS.has(word)).map((word) => word.replace(/(?<=..)(?:es|e|s)$/, ""));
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
