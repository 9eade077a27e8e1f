// The macros that stand for a file. They mostly spell its name, and often its folder's too.
import { basename } from "node:path";
import { splitSubtokens } from "../../tree/normalization.js";
import type { MentionRules } from "../mention-rules.js";
import { captured, findWord, type Span } from "./spans.js";

/** Each is searched for in all of the text. */
const MOST_GUARDS = 20;

/** Each use of the include guard, however that is spelled, and of a marker such as `stack_c` in `stack.c`. */
export function findGuards(text: string, { guards }: MentionRules, file: string): Span[] {
  if (!guards) return [];
  const namesOf = (pattern: RegExp): string[] =>
    captured(pattern, text).map(({ start, end }) => text.slice(start, end));
  const name = splitSubtokens(basename(file)).join("");
  const markers = name === "" ? [] : namesOf(guards.macros).filter((macro) => spells(macro, name));
  const names = new Set([...namesOf(guards.guard), ...markers]);
  return [...names].slice(0, MOST_GUARDS).flatMap((macro) => findWord(macro, text));
}

/** Whether some of its words in a row make up `name`, as those of `MY_USER_STORE_H_` do `userstoreh`. */
function spells(macro: string, name: string): boolean {
  const words = splitSubtokens(macro);
  const edges = new Set([0]);
  let length = 0;
  for (const word of words) edges.add((length += word.length));
  const joined = words.join("");
  return [...edges].some((edge) => joined.startsWith(name, edge) && edges.has(edge + name.length));
}
