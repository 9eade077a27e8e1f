import { NO_PARENT, NO_PLACE } from "../../tree/assemble.js";
import { NO_TOKEN, type NodeNames, type Tree } from "../../tree/tree.js";
import { assembleOrRefuse, malformed } from "./answers.js";
import { offsetMap, type OffsetUnit } from "./offsets.js";

interface ListedNode {
  readonly token?: unknown;
  readonly nodeType?: unknown;
  readonly children?: unknown;
  readonly range?: { readonly start?: unknown; readonly end?: unknown } | null;
}

/** Reads astminer's `{"tree": [...]}`. Children keep the order that they are listed in. */
export function readNodeList(answer: Record<string, unknown>, text: string, names: NodeNames, unit: OffsetUnit): Tree {
  if (!Array.isArray(answer.tree) || answer.tree.length === 0)
    throw malformed('"tree" is not a list with a root in it');
  const listed = answer.tree as (ListedNode | null)[];
  const offsetOf = positionReader(text, unit);
  const nodes = {
    type: [] as number[],
    parent: [NO_PARENT],
    start: [] as number[],
    end: [] as number[],
    token: [] as (number | string)[],
  };
  const order = [0];
  const seen = new Set(order);
  // The list grows while it is read.
  for (const [place, index] of order.entries()) {
    const { token = null, nodeType, children = [], range } = listed[index] ?? {};
    if (typeof nodeType !== "string" || nodeType === "") throw malformed(`node ${index} has no nodeType`);
    if (token !== null && typeof token !== "string") throw malformed(`the token of node ${index} is not a string`);
    if (!Array.isArray(children)) throw malformed(`the children of node ${index} are not a list`);
    const [start, end] = range ? [offsetOf(range.start, index), offsetOf(range.end, index)] : [NO_PLACE, NO_PLACE];
    if (end < start) throw malformed(`node ${index} ends before it starts`);
    nodes.type.push(names.types.intern(nodeType));
    nodes.token.push(token ?? NO_TOKEN);
    nodes.start.push(start);
    nodes.end.push(end);
    for (const child of children as number[]) {
      if (!Number.isInteger(child) || child < 0 || child >= listed.length) {
        throw malformed(`node ${index} has the child ${JSON.stringify(child)}, outside 0 to ${listed.length - 1}`);
      }
      if (seen.has(child)) throw malformed(`it has a cycle, or two parents for node ${child}`);
      seen.add(child);
      order.push(child);
      nodes.parent.push(place);
    }
  }
  if (order.length < listed.length) throw malformed("it has a cycle, or a node that is not below the root");
  return assembleOrRefuse(text, names, { ...nodes, field: new Int32Array(order.length) }, false).tree;
}

/** A position just outside its line or the text is moved to the edge, since parsers differ on where things end. */
function positionReader(text: string, unit: OffsetUnit): (position: unknown, node: number) => number {
  let next = 0;
  const lines = text.split("\n").map((line) => {
    const start = next;
    next += line.length + 1;
    return { start, length: line.length, map: offsetMap(line, unit) };
  });
  return (position, node) => {
    const { l, c } = (position ?? {}) as { l?: number; c?: number };
    if (l === undefined || c === undefined || !Number.isInteger(l) || !Number.isInteger(c)) {
      throw malformed(`the range of node ${node} lacks an "l" or a "c"`);
    }
    if (l > lines.length) return text.length;
    const { start, length, map } = lines[Math.max(l, 1) - 1];
    const column = Math.min(Math.max(c, 1) - 1, map ? map.length - 1 : length);
    return start + (map ? map[column] : column);
  };
}
