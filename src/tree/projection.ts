import { withRoom } from "../core/int-arrays.js";
import { TreeBuilder } from "./builder.js";
import { LooseText } from "./loose-text.js";
import { MASKED_TOKEN, NO_TOKEN, SOURCE_TOKEN, type Tree } from "./tree.js";

/** What a projection does with a node. */
export const KEEP = 0;
/** The node and all below it go. */
export const DROP = 1;
/** The node becomes a leaf whose token is its text. */
export const COLLAPSE = 2;
/** The node's text that no child covers becomes leaves, one for each token. */
export const SPLIT = 3;
/** As `COLLAPSE`, and the token keeps its signs when it is normalized. */
export const VERBATIM = 4;

export const collapses = (action: number): boolean => action === COLLAPSE || action === VERBATIM;

let copyOf: Int32Array = new Int32Array(1024);

export interface Masks {
  /** Ascending. Each becomes a METHOD_NAME leaf. */
  readonly masked: readonly number[];
  /** Other tokens for those of them that hold more than a name, as a string does. */
  readonly tokens?: ReadonlyMap<number, string>;
  /** Other types for those of them whose own would tell something of the name. */
  readonly types?: ReadonlyMap<number, number>;
}

const NO_MASKS: Masks = { masked: [] };

/**
 * Copies the subtree at `root`, applying one action for each node of `tree`. The root is never dropped. A node that
 * loses all its children becomes a leaf with no token.
 */
export function project(tree: Tree, root: number, actions: Uint8Array, masks = NO_MASKS): Tree {
  const builder = new TreeBuilder(tree.text, tree.names, tree.size[root]);
  copyOf = withRoom(copyOf, tree.size[root]);
  copyNodes(tree, root, actions, masks, builder);
  return builder.finish();
}

function copyNodes(
  tree: Tree,
  root: number,
  actions: Uint8Array,
  { masked, tokens, types }: Masks,
  builder: TreeBuilder,
): void {
  const { type, field, parent, size, start, end } = tree;
  const copies = copyOf;
  const last = root + size[root];
  const loose = new LooseText(tree, builder);
  for (let node = root, nextMask = 0; node < last;) {
    loose.reach(node);
    if (actions[node] === DROP && node !== root) {
      node += size[node];
      continue;
    }
    while (nextMask < masked.length && masked[nextMask] < node) nextMask++;
    const isMasked = nextMask < masked.length && masked[nextMask] === node;
    const isCollapsed = collapses(actions[node]);
    const isVerbatim = actions[node] === VERBATIM;
    const respelled = isMasked ? tokens?.get(node) : undefined;
    const isSplit = actions[node] === SPLIT && (!isMasked || respelled !== undefined);
    let token: number;
    if (isSplit) token = NO_TOKEN;
    else if (isMasked) token = respelled === undefined ? MASKED_TOKEN : builder.sideToken(respelled, isVerbatim);
    else if (isVerbatim) token = builder.sideToken(tree.textOf(node), true);
    else token = isCollapsed ? SOURCE_TOKEN : builder.sameToken(tree, node);
    const above = node === root ? -1 : copies[parent[node] - root];
    const shownType = isMasked ? (types?.get(node) ?? type[node]) : type[node];
    copies[node - root] = builder.add(above, shownType, field[node], start[node], end[node], token);
    if (isSplit && respelled !== undefined) loose.addRespelled(node, copies[node - root], respelled);
    else if (isSplit) loose.enter(node, copies[node - root]);
    node += isMasked || isCollapsed ? size[node] : 1;
  }
  loose.reach(last);
}
