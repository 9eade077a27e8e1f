// A function may have a head in each branch of an `#if`, and one body. After an error the tree may have any number of
// those heads as functions, so the text decides: the heads whose functions outlast their branches are one function's.
import { countBelow } from "../../core/int-arrays.js";
import type { FunctionHead } from "../function-heads.js";
import type { FaultyFile } from "./faulty-file.js";
import { closingOf } from "./written-end.js";

export class SharedHeads {
  private readonly groups: ReadonlyMap<number, readonly number[]>;
  private readonly inTree: ReadonlySet<number>;

  constructor(
    private readonly file: FaultyFile,
    inText: readonly FunctionHead[],
    inTree: readonly FunctionHead[],
  ) {
    this.groups = groupHeads(file, [...inText, ...inTree]);
    this.inTree = new Set(inTree.map(({ start }) => start));
  }

  /** Where the heads of its function start, ascending. */
  of({ start }: FunctionHead): readonly number[] {
    return this.groups.get(start) ?? [start];
  }

  /** Whether another head of its function lies outside `node`, or was read as a function of its own. */
  isTorn(head: FunctionHead, node: number): boolean {
    const { start, end } = this.file.tree;
    return this.of(head).some(
      (at) => at !== head.start && (at < start[node] || at >= end[node] || this.inTree.has(at)),
    );
  }
}

function groupHeads(file: FaultyFile, heads: readonly FunctionHead[]): Map<number, number[]> {
  const sorted = heads.toSorted((one, other) => one.start - other.start);
  const starts = sorted.map(({ start }) => start);
  const shared = new Map<number, number[]>();
  // `#if A` and then `#if !A` are two branches as well. A group goes by its name, and the code that follows it.
  const groups = new Map<string, number[]>();
  const keyAt = (offset: number, { start, end }: FunctionHead): string =>
    `${file.layout.code.slice(start, end)} ${file.conditionals.nextCode(offset)}`;
  for (const { start, end, branches } of file.conditionals.all) {
    const open = branches.flatMap((branch) => {
      const last = sorted[countBelow(starts, branch.end) - 1] as FunctionHead | undefined;
      return last && last.start >= branch.start && closingOf(file, last, branch.end) >= branch.end ? last : [];
    });
    if (open.length === 0) continue;
    const group = groups.get(keyAt(start, open[0])) ?? [];
    for (const head of open) {
      for (const other of shared.get(head.start) ?? [head.start]) {
        if (shared.get(other) !== group) group.push(other);
        shared.set(other, group);
      }
    }
    groups.set(keyAt(end, open[0]), group);
  }
  for (const group of new Set(shared.values())) group.sort((one, other) => one - other);
  return shared;
}
