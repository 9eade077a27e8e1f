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

const OTHER = 0;
const COMMA = 1;
const SEMICOLON = 2;
const COLON = 3;
const OPENING = 4;
const CLOSING = 5;
const CLOSING_BRACE = 6;
const KINDS = new Uint8Array(128);
const SIGNS = { ",": COMMA, ";": SEMICOLON, ":": COLON, "([{": OPENING, ")]": CLOSING, "}": CLOSING_BRACE };
for (const [signs, kind] of Object.entries(SIGNS)) for (const sign of signs) KINDS[sign.charCodeAt(0)] = kind;
const UNTOLD = 255;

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

/** Judges the delimiters of one tree. */
export class DelimiterRule {
  /** By node: the kind of separator that stands between its children. */
  private readonly separators: Uint8Array;
  private readonly untold: number[] = [];
  private readonly untoldBrackets: number[] = [];

  constructor(
    private readonly tree: Tree,
    private readonly actions: Uint8Array,
    private readonly roles: DelimiterRoles,
  ) {
    this.separators = new Uint8Array(tree.nodeCount);
  }

  /** Takes each delimiter that is marked to go, in order. */
  judge(node: number): void {
    const kind = kindOf(this.tree, node);
    if (kind === OPENING) {
      this.judgeBrackets(node);
    } else if (isSeparator(kind) && !this.isSeparatorTold(node, kind)) {
      const parent = this.tree.parent[node];
      if (this.separators[parent] !== UNTOLD) this.untold.push(parent);
      this.separators[parent] = UNTOLD;
    }
  }

  /** A node that needs one of its separators keeps them all, so that they can be counted. */
  finish(): void {
    for (const bracket of this.untoldBrackets) this.actions[bracket] = KEEP;
    for (const parent of this.untold) {
      for (const child of this.tree.childrenOf(parent)) {
        if (isSeparator(this.delimiterKind(child))) this.actions[child] = KEEP;
      }
    }
  }

  private judgeBrackets(opening: number): void {
    const { tree } = this;
    const closing = this.siblingAfter(opening);
    if (closing < 0 || this.delimiterKind(closing) < CLOSING) return;
    // Empty brackets that are all of a node are told by its type.
    if (this.siblingAfter(closing) < 0 && this.leafBefore(opening) === tree.parent[opening]) return;
    if (!this.roles.isToldByParent(tree, opening)) this.untoldBrackets.push(opening, closing);
  }

  private isSeparatorTold(node: number, kind: number): boolean {
    const { tree, roles, separators } = this;
    const parent = tree.parent[node];
    const before = this.leafBefore(node);
    const after = this.siblingAfter(node);
    if (before === parent) return after < 0 || roles.isToldByParent(tree, node);
    const previous = this.delimiterKind(before);
    // The child before may hold its own separator, as the declaration in `for (int i = 0;; i++)` does.
    if (previous === kind) return false;
    if (tree.parent[before] === parent && (previous === OPENING || isSeparator(previous))) return false;
    // A separator other than a comma may end a statement.
    if ((after < 0 && kind !== COMMA) || roles.isToldByParent(tree, node)) return true;
    // A comma may end a list of several.
    if (kind === COMMA && this.endsList(after)) return separators[parent] === COMMA;
    const next = this.delimiterKind(after);
    if (next >= CLOSING) return next === CLOSING_BRACE;
    separators[parent] ||= kind;
    return separators[parent] === kind;
  }

  private endsList(node: number): boolean {
    if (node < 0) return true;
    if (!this.roles.isPunctuation(this.tree, node)) return false;
    const kind = kindOf(this.tree, node);
    return kind === OTHER ? this.siblingAfter(node) < 0 : kind !== OPENING;
  }

  private delimiterKind(node: number): number {
    return this.roles.isPunctuation(this.tree, node) ? kindOf(this.tree, node) : OTHER;
  }

  /** The last leaf before a node within its parent, or else the parent. Comments do not count, here and below. */
  private leafBefore(node: number): number {
    const { tree, roles } = this;
    const { parent } = tree;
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
  }

  /** -1 if there is none. */
  private siblingAfter(node: number): number {
    const { parent, size } = this.tree;
    const last = parent[node] + size[parent[node]];
    let after = node + size[node];
    while (after < last && this.roles.isComment(this.tree, after)) after += size[after];
    return after < last ? after : -1;
  }
}
