import { TreeBuilder } from "./builder.js";
import { NO_TOKEN, SOURCE_TOKEN, type NodeNames, type Tree } from "./tree.js";

/** The `parent` of the root, and of a leaf that is to be placed by its position, as a comment may be. */
export const NO_PARENT = -1;
/** The `start` and `end` of a node that has no place in the text. */
export const NO_PLACE = -1;

/** Nodes in any order, the root first. Every index and offset must be in range. */
export interface LooseNodes {
  readonly type: ArrayLike<number>;
  readonly field: ArrayLike<number>;
  readonly parent: ArrayLike<number>;
  readonly start: ArrayLike<number>;
  readonly end: ArrayLike<number>;
  /** NO_TOKEN, SOURCE_TOKEN, or the token itself. */
  readonly token: ArrayLike<number | string>;
}

export interface Assembled {
  readonly tree: Tree;
  /** Each loose node's index in the tree. */
  readonly indexOf: Int32Array;
}

/** The children of node N are `items[first[N]]` up to `items[first[N + 1]]`. */
interface ChildLists {
  readonly first: Int32Array;
  readonly items: Int32Array;
}

/**
 * Puts nodes in pre-order. With `sortsSiblings`, siblings go in source order, and one that has no place stays behind
 * the one it followed. Returns undefined if some node is not below the root, which means a cycle.
 */
export function assemble(
  text: string,
  names: NodeNames,
  nodes: LooseNodes,
  sortsSiblings: boolean,
): Assembled | undefined {
  const parent = new Int32Array(nodes.parent);
  const start = new Int32Array(nodes.start);
  const end = new Int32Array(nodes.end);
  let children = listChildren(parent);
  placeTheUnplaced(children, start, end);
  if (sortsSiblings) sortSiblings(children, start);
  if (children.items.length < parent.length - 1) {
    adoptOrphans(children, parent, start, end);
    children = listChildren(parent);
    sortSiblings(children, start);
  }

  const { first, items } = children;
  const builder = new TreeBuilder(text, names, parent.length);
  const indexOf = new Int32Array(parent.length);
  const pending = [0];
  while (pending.length > 0) {
    const node = pending.pop() as number;
    const token = tokenValue(nodes.token[node], text, start[node], end[node], builder);
    const above = node === 0 ? -1 : indexOf[parent[node]];
    indexOf[node] = builder.add(above, nodes.type[node], nodes.field[node], start[node], end[node], token);
    for (let at = first[node + 1] - 1; at >= first[node]; at--) pending.push(items[at]);
  }
  return builder.nodeCount === parent.length ? { tree: builder.finish(), indexOf } : undefined;
}

function tokenValue(token: number | string, text: string, start: number, end: number, builder: TreeBuilder): number {
  if (typeof token === "number") return start === end ? NO_TOKEN : token;
  if (token === "") return NO_TOKEN;
  return token.length === end - start && text.startsWith(token, start) ? SOURCE_TOKEN : builder.sideToken(token);
}

function listChildren(parent: Int32Array): ChildLists {
  const first = new Int32Array(parent.length + 2);
  for (let node = 1; node < parent.length; node++) if (parent[node] !== NO_PARENT) first[parent[node] + 2]++;
  for (let node = 2; node < first.length; node++) first[node] += first[node - 1];
  const items = new Int32Array(first[first.length - 1]);
  for (let node = 1; node < parent.length; node++)
    if (parent[node] !== NO_PARENT) items[first[parent[node] + 1]++] = node;
  return { first, items };
}

/**
 * A node with no place spans its children that have one. If none has, it is empty, and stands where the sibling before
 * it ends or its parent starts.
 */
function placeTheUnplaced({ first, items }: ChildLists, start: Int32Array, end: Int32Array): void {
  if (!start.includes(NO_PLACE)) return;
  const order = [0];
  for (const node of order) for (let at = first[node]; at < first[node + 1]; at++) order.push(items[at]);
  for (let place = order.length - 1; place >= 0; place--) {
    const node = order[place];
    if (start[node] !== NO_PLACE) continue;
    for (let at = first[node]; at < first[node + 1]; at++) {
      const child = items[at];
      if (start[child] === NO_PLACE) continue;
      start[node] = start[node] === NO_PLACE ? start[child] : Math.min(start[node], start[child]);
      end[node] = Math.max(end[node], end[child]);
    }
  }
  if (start[0] === NO_PLACE) start[0] = end[0] = 0;
  for (const node of order) {
    for (let at = first[node]; at < first[node + 1]; at++) {
      const child = items[at];
      if (start[child] === NO_PLACE) start[child] = end[child] = at > first[node] ? end[items[at - 1]] : start[node];
    }
  }
}

function sortSiblings({ first, items }: ChildLists, start: Int32Array): void {
  const inSourceOrder = (one: number, other: number): number => start[one] - start[other] || one - other;
  for (let node = 0; node < start.length; node++) {
    const from = first[node];
    const to = first[node + 1];
    let at = from + 1;
    while (at < to && start[items[at - 1]] <= start[items[at]]) at++;
    if (at < to) items.subarray(from, to).sort(inSourceOrder);
  }
}

/** Gives each orphan the smallest node around it that it can be reached in. The siblings must be sorted. */
function adoptOrphans({ first, items }: ChildLists, parent: Int32Array, start: Int32Array, end: Int32Array): void {
  // Orphans mostly come in source order, so each search starts from the last one's parent, not from the root.
  let around = 0;
  for (let orphan = 1; orphan < parent.length; orphan++) {
    if (parent[orphan] !== NO_PARENT) continue;
    if (start[orphan] === NO_PLACE) start[orphan] = end[orphan] = 0;
    const holds = (node: number): boolean => start[node] <= start[orphan] && end[orphan] <= end[node];
    while (around !== 0 && !holds(around)) around = parent[around];
    for (;;) {
      let low = first[around];
      for (let high = first[around + 1]; low < high;) {
        const middle = (low + high) >> 1;
        if (start[items[middle]] <= start[orphan]) low = middle + 1;
        else high = middle;
      }
      // Empty siblings hold nothing.
      while (low > first[around] && start[items[low - 1]] === end[items[low - 1]]) low--;
      if (low === first[around] || !holds(items[low - 1])) break;
      around = items[low - 1];
    }
    parent[orphan] = around;
  }
}
