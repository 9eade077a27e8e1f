// Respellings as a list of rules, each for one valid form that a grammar rejects. A rule edits only lines that have an
// error, and its edits stay only if the tree gets better. So sound code is read as written, and no rule undoes another.
import { countBelow } from "../../core/int-arrays.js";
import type { Tree } from "../../tree/tree.js";
import type { ParseResult } from "../parser.js";
import type { Edit, RestoredNode } from "./edits.js";
import type { Respelling } from "./grammar.js";
import { damage } from "./respelling.js";

/** Gets the best result so far, whose text is always as written. */
export type RespellingRule = (result: ParseResult) => Iterable<Edit>;

/** One error may hide the next, so the rules are asked again for as long as they help. */
const MOST_ROUNDS = 6;

export function byRules(rules: readonly RespellingRule[]): Respelling {
  // Two forms within one error help only together.
  const together: RespellingRule = (result) => rules.flatMap((rule) => [...rule(result)]);
  const turns = Array.from({ length: MOST_ROUNDS }, () => [...rules, together]).flat();
  return async (tree, { problems, reparse }) => {
    const first: ParseResult = { tree, problems };
    let best = first;
    let kept: Edit[] = [];
    const places = new Set<string>();
    const placeOf = ({ start, end }: Edit): string => `${start} ${end}`;
    /** The result that each rule was last asked about. */
    const asked = new Map<RespellingRule, ParseResult>();
    for (const rule of turns) {
      if (best.problems.length === 0 || asked.get(rule) === best) break;
      asked.set(rule, best);
      const edits = [...rule(best)].filter((edit) => !places.has(placeOf(edit)));
      const due = edits.length > 0 ? onFaultyLines(edits, best) : [];
      if (due.length === 0) continue;
      const result = await reparse(kept.concat(due));
      if (damage(result) >= damage(best)) continue;
      [best, kept] = [result, kept.concat(due)];
      for (const edit of due) places.add(placeOf(edit));
    }
    return best === first ? undefined : best;
  };
}

/** An error often shows on the line before or after its cause. */
function onFaultyLines(edits: readonly Edit[], { tree, problems }: ParseResult): Edit[] {
  const breaks = Array.from(tree.text.matchAll(/\n/g), ({ index }) => index);
  const isFaulty = new Uint8Array(breaks.length + 2);
  let done = 0;
  for (const { node } of problems) {
    const to = countBelow(breaks, tree.end[node]) + 2;
    isFaulty.fill(1, Math.max(countBelow(breaks, tree.start[node]) - 1, done), to);
    done = Math.max(done, to);
  }
  return edits.filter(({ start, end }) => isFaulty[countBelow(breaks, start)] || isFaulty[countBelow(breaks, end)]);
}

/** `edit` makes the edits for each match of a global pattern. */
export function atMatches(
  pattern: RegExp,
  edit: (start: number, end: number, tree: Tree, match: RegExpExecArray) => Edit | Edit[],
): RespellingRule {
  return ({ tree }) =>
    [...tree.text.matchAll(pattern)].flatMap((match) => edit(match.index, match.index + match[0].length, tree, match));
}

/** The grammar reads `standIn` in place of each match. That becomes a leaf of this type, or else of its own text. */
export function readAs(pattern: RegExp, standIn: string, type?: string, parentType?: string): RespellingRule {
  return atMatches(pattern, (start, end, { text }) => ({
    start,
    end,
    standIn,
    nodes: [{ type: type ?? text.slice(start, end), parent: -1, start, end }],
    parentType,
  }));
}

/** Each match is a name, or a part of one, which the grammar takes for a keyword or cannot read. */
export function readAsName(pattern: RegExp): RespellingRule {
  return atMatches(pattern, (start, end, { text }) => {
    // With the rest of a word left as it is, the grammar decides what kind of name it is.
    const stop = /^\w\w/.test(text.slice(start, end)) ? start + 1 : end;
    const nodes = [{ type: "identifier", parent: -1, start, end: stop }];
    return { start, end: stop, standIn: "_".repeat(stop - start), nodes };
  });
}

/** The grammar reads `standIn` before each match. The tree has no trace of it, but for a new type of its parent. */
export function insert(pattern: RegExp, standIn: string, parentType?: string): RespellingRule {
  return atMatches(pattern, (start) => ({ start, end: start, standIn, nodes: [], parentType }));
}

/** The grammar does not see the matches. Their tokens come back as leaves, under a node of `type` if one is given. */
export function hide(
  pattern: RegExp,
  { type, startsNext }: { type?: string; startsNext?: boolean } = {},
): RespellingRule {
  return atMatches(pattern, (start, end, tree) => {
    const leaves = leavesOf(tree, start, end, type ? 0 : -1);
    return { start, end, startsNext, nodes: type ? [{ type, parent: -1, start, end }, ...leaves] : leaves };
  });
}

const TOKEN = /("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|([\p{L}\p{N}_$]+)|\S/gu;

/** A word that is all of the stretch is a keyword. As in a grammar, that and a sign are their own types. */
function leavesOf({ text }: Tree, from: number, to: number, parent: number): RestoredNode[] {
  return Array.from(text.slice(from, to).matchAll(TOKEN), ({ index, 0: token, 1: string, 2: word }) => {
    const type = string ? "string" : word && word.length < to - from ? "identifier" : token;
    return { type, parent, start: from + index, end: from + index + token.length };
  });
}
