// A delimiter may go when its place can be told from what stays. A node's type tells which brackets and which separator
// it has, and its other children tell where they stand: brackets around them, and one separator between each two. That
// fails where a delimiter has nothing to delimit, as in `for (;c;)`, `[,x]`, `(x,)` and `int[][]`, and where a node has
// two kinds of separator, as in `for (a, b; c; d)`. There the delimiters stay.
import { KEEP } from "../tree/projection.js";
import { SOURCE_TOKEN, type Tree } from "../tree/tree.js";

/** What the rule needs to know of a parser's node types. */
export interface DelimiterRoles {
  isComment(tree: Tree, node: number): boolean;
  isPunctuation(tree: Tree, node: number): boolean;
  /** The table says that the parent's type tells this delimiter. Only after an empty place does it stay. */
  isToldByParent(tree: Tree, node: number): boolean;
}

const [OTHER, COMMA, SEMICOLON, COLON, OPENING, CLOSING, CLOSING_BRACE] = [0, 1, 2, 3, 4, 5, 6];
const KINDS = new Uint8Array(128);
for (const [kind, signs] of [",", ";", ":", "([{", ")]", "}"].entries()) {
  for (const sign of signs) KINDS[sign.charCodeAt(0)] = COMMA + kind;
}
const NEEDS_SEPARATORS = 255;

const isSeparator = (kind: number): boolean => kind >= COMMA && kind <= COLON;

/** Goes by the sign itself, since each parser has its own names for the types. */
function kindOf(tree: Tree, node: number): number {
  const { text, token, start, end } = tree;
  if (token[node] === SOURCE_TOKEN) return end[node] - start[node] === 1 ? kindOfSign(text, start[node]) : OTHER;
  const sign = tree.tokenOf(node);
  return sign?.length === 1 ? kindOfSign(sign, 0) : OTHER;
}

function kindOfSign(text: string, at: number): number {
  const code = text.charCodeAt(at);
  return code < KINDS.length ? KINDS[code] : OTHER;
}

/** Of `delimiters`, which are ascending and marked to go in `actions`, keeps those whose place could not be told. */
export function keepUntold(
  tree: Tree,
  delimiters: readonly number[],
  actions: Uint8Array,
  roles: DelimiterRoles,
): void {
  const { parent, size } = tree;
  /** By node: the kind of separator that stands between its children. */
  const separators = new Uint8Array(tree.nodeCount);
  let needsSeparators = false;

  /** The last leaf before a node within its parent, or the parent. */
  const leafBefore = (node: number): number => {
    let before = node - 1;
    while (before > parent[node]) {
      // Some grammars give a comment children, though never deeper than two levels.
      const above = parent[before];
      if (roles.isComment(tree, before)) before--;
      else if (roles.isComment(tree, above)) before = above - 1;
      else if (above > 0 && roles.isComment(tree, parent[above])) before = parent[above] - 1;
      else break;
    }
    return Math.max(before, parent[node]);
  };
  /** -1 if there is none. */
  const siblingAfter = (node: number): number => {
    const last = parent[node] + size[parent[node]];
    let after = node + size[node];
    while (after < last && roles.isComment(tree, after)) after += size[after];
    return after < last ? after : -1;
  };
  const delimiterKind = (node: number): number => (roles.isPunctuation(tree, node) ? kindOf(tree, node) : OTHER);
  const endsList = (node: number): boolean => {
    if (node < 0) return true;
    if (!roles.isPunctuation(tree, node)) return false;
    const kind = kindOf(tree, node);
    return kind === OTHER ? siblingAfter(node) < 0 : kind !== OPENING;
  };

  const isSeparatorTold = (node: number, kind: number): boolean => {
    const [before, after] = [leafBefore(node), siblingAfter(node)];
    if (before === parent[node]) return after < 0 || roles.isToldByParent(tree, node);
    const previous = delimiterKind(before);
    // The child before may hold its own separator, as the declaration in `for (int i = 0;; i++)` does.
    const isBeside = parent[before] === parent[node];
    if (previous === kind || (isBeside && (previous === OPENING || isSeparator(previous)))) return false;
    if (roles.isToldByParent(tree, node)) return true;
    const usual = separators[parent[node]];
    // A comma may end a list of several. Another separator may end a statement, but not what stands in parentheses.
    if (kind === COMMA && endsList(after)) return usual === COMMA;
    const next = after < 0 ? CLOSING_BRACE : delimiterKind(after);
    if (next >= CLOSING) return next === CLOSING_BRACE;
    separators[parent[node]] ||= kind;
    return usual === OTHER || usual === kind;
  };

  for (const node of delimiters) {
    const kind = kindOf(tree, node);
    if (kind === OPENING) {
      const after = siblingAfter(node);
      if (after < 0 || delimiterKind(after) < CLOSING || roles.isToldByParent(tree, node)) continue;
      // Empty brackets that are all of a node are told by its type.
      if (siblingAfter(after) >= 0 || leafBefore(node) !== parent[node]) actions[node] = actions[after] = KEEP;
    } else if (isSeparator(kind) && !isSeparatorTold(node, kind)) {
      separators[parent[node]] = NEEDS_SEPARATORS;
      needsSeparators = true;
    }
  }
  if (!needsSeparators) return;
  for (const node of delimiters) {
    if (separators[parent[node]] === NEEDS_SEPARATORS && isSeparator(kindOf(tree, node))) actions[node] = KEEP;
  }
}
