// A program that is being reduced is a list of what is left of it: tokens or characters, each with the gap before it.
import type { Code } from "../../transform/code.js";
import { collapses } from "../../tree/projection.js";

export interface Unit {
  readonly text: string;
  readonly gap: string;
  /** In the original text. */
  readonly start: number;
  /** For a token: it is its own type, as a keyword is. */
  readonly isFixed?: boolean;
}

export interface Tokens {
  readonly units: readonly Unit[];
  /** The node of each. */
  readonly nodes: readonly number[];
  /** By node, and one past the last: how many tokens come before it. */
  readonly before: Int32Array;
}

/** A string or a comment is one token. */
export function tokensOf({ tree, syntax }: Code): Tokens {
  const actions = syntax.actions(tree, { punctuation: "keep", comments: "keep" });
  const [units, nodes] = [[] as Unit[], [] as number[]];
  const before = new Int32Array(tree.nodeCount + 1);
  for (let node = 1, end = 0, next = 1; node <= tree.nodeCount; node++) {
    before[node] = units.length;
    if (node < next || node === tree.nodeCount || (tree.size[node] > 1 && !collapses(actions[node]))) continue;
    next = node + tree.size[node];
    const [text, start] = [tree.textOf(node), tree.start[node]];
    if (text.trim() === "") continue;
    units.push({ text, start, gap: tree.text.slice(end, start), isFixed: text === tree.typeOf(node) });
    nodes.push(node);
    end = tree.end[node];
  }
  return { units, nodes, before };
}

export function charactersOf(text: string): Unit[] {
  return Array.from(text.matchAll(/./gsu), ({ 0: character, index }) => ({ text: character, gap: "", start: index }));
}

export function textOf(units: readonly Unit[]): string {
  return units.map(({ gap, text }) => gap + text).join("");
}

const IS_WORD = /[\p{L}\p{N}_$]/u;

/**
 * Removes a range. Of the white space on its two sides, the one that preserves lines and indentation stays. With
 * `movesUp`, the next unit takes the removed range's place.
 */
export function without(units: readonly Unit[], from: number, to: number, movesUp = false): Unit[] {
  if (from === to || to === units.length) return units.toSpliced(from, to - from);
  const [first, next] = [units[from], units[to]];
  const startsLine = (unit: Unit): boolean => unit.gap.includes("\n");
  const keepsFirst =
    movesUp || from === 0 || (!startsLine(next) && (startsLine(first) || first.gap.length < next.gap.length));
  const gap = keepsFirst ? first.gap : next.gap;
  const isToken = next.isFixed !== undefined;
  const wouldJoin =
    isToken && gap === "" && IS_WORD.test(units[from - 1]?.text.slice(-1) ?? "") && IS_WORD.test(next.text[0]);
  return units.toSpliced(from, to - from + 1, { ...next, gap: wouldJoin ? " " : gap });
}
