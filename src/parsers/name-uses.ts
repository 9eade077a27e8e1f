import { SOURCE_TOKEN, type Tree } from "../tree/tree.js";
import type { FunctionInfo } from "./splitter.js";
import type { Syntax } from "./syntax.js";

export const masks = ["declaration", "recursive", "all"] as const;
export type Mask = (typeof masks)[number];

/** Reads a label's `mask` option. Undefined if that is `none` or absent. */
export function maskOf(option: unknown): Mask | undefined {
  return masks.find((mask) => mask === option);
}

/** The nodes to mask in the file's tree, ascending. */
export function findNameUses(info: FunctionInfo, syntax: Syntax, mask: Mask): number[] {
  const { tree, index: root } = info.node;
  const declared = info.nameNode.index;
  if (mask === "declaration") return [declared];
  return findSpelled(tree, root, info.name, declared).filter(
    (node) => node === declared || mask === "all" || isOwnCall(info, syntax, node),
  );
}

/** The nodes under `root` whose token is `name`, and `declared`, which may be spelled in several tokens. */
function findSpelled(tree: Tree, root: number, name: string, declared: number): number[] {
  const { token, start, end, text } = tree;
  const initial = name.charCodeAt(0);
  const nodes: number[] = [];
  for (let node = root, last = root + tree.size[root]; node < last; node++) {
    const mayMatch =
      token[node] === SOURCE_TOKEN
        ? end[node] - start[node] === name.length && text.charCodeAt(start[node]) === initial
        : token[node] > SOURCE_TOKEN;
    if (node === declared || (mayMatch && tree.tokenOf(node) === name)) nodes.push(node);
  }
  return nodes;
}

/** Whether `name` is the callee of a call or method reference that has no receiver, or the object itself as one. */
function isOwnCall({ node: { tree, index: root }, self }: FunctionInfo, syntax: Syntax, name: number): boolean {
  for (let call = name; call >= root; call = tree.parent[call]) {
    const rule = syntax.calls[tree.type[call]];
    if (rule?.name.first(tree, call) !== name) continue;
    const receiver = rule.receiver.first(tree, call);
    if (receiver < 0) return true;
    const spelling = tree.textOf(receiver);
    return spelling === self || syntax.ownReceivers.includes(spelling) || isQualifiedThis(tree, syntax, receiver);
  }
  return false;
}

/** Matches `Outer.this`. Only keywords count, since `node.self` and `$node->parent` are other objects. */
function isQualifiedThis(tree: Tree, syntax: Syntax, receiver: number): boolean {
  const lastLeaf = receiver + tree.size[receiver] - 1;
  const token = tree.end[lastLeaf] === tree.end[receiver] ? tree.tokenOf(lastLeaf) : null;
  return (token === "this" || token === "super") && syntax.ownReceivers.includes(token);
}
