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
  return (from, to) => {
    let count = 0;
    for (let high = places.length; count < high;) {
      const middle = (count + high) >> 1;
      if (start[places[middle]] <= to) count = middle + 1;
      else high = middle;
    }
    return count > 0 && reach[count - 1] >= from;
  };
}
