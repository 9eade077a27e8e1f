import { countBelow } from "../../../../core/int-arrays.js";
import type { ParseResult } from "../../../../parsers/parser.js";

/** Whether the text from one offset to another touches a syntax error. */
export type ErrorTest = (start: number, end: number) => boolean;

/** A longer error mostly holds sound statements or declarations, so only its own tokens count. */
const LONGEST_ERROR = 200;

export function errorTest({ tree, problems }: ParseResult): ErrorTest {
  const { start, end, size } = tree;
  const places = problems
    .flatMap(({ node }) =>
      end[node] - start[node] <= LONGEST_ERROR ? [node] : tree.childrenOf(node).filter((child) => size[child] === 1),
    )
    .sort((one, other) => start[one] - start[other]);
  let furthest = -1;
  const reach = places.map((node) => (furthest = Math.max(furthest, end[node])));
  const starts = places.map((node) => start[node]);
  return (from, to) => {
    const count = countBelow(starts, to, true);
    return count > 0 && reach[count - 1] >= from;
  };
}
