import { NameTable } from "../core/name-table.js";

export const EMPTY_TOKEN = "<E>";
export const MASK_TOKEN = "METHOD_NAME";

/** The values of a tree's `token` column. */
export const NO_TOKEN = 0;
/** The token is the text from the node's start to its end. */
export const SOURCE_TOKEN = 1;
export const MASKED_TOKEN = 2;
/** From here on, the value is a position in `sideTokens`, plus this. */
export const FIRST_SIDE_TOKEN = 3;

export const COLUMN_COUNT = 7;

/** The node types and fields that the trees of one parser share. Field 0 is "no field". */
export class NodeNames {
  readonly types: NameTable;
  readonly fields: NameTable;
  /** How many types the parser declared. They have the same number in every worker; later ones do not. */
  readonly declaredTypes: number;

  constructor(types: Iterable<string> = [], fields: Iterable<string> = []) {
    this.types = new NameTable(types);
    this.fields = new NameTable(["", ...fields]);
    this.declaredTypes = this.types.names.length;
  }
}

/**
 * A syntax tree as parallel arrays in pre-order. A node is its index: the root is 0, a first child follows its
 * parent, and the next sibling of `node` is `node + size[node]`. Treat the arrays as read-only.
 */
export class Tree {
  readonly type: Int32Array;
  /** The node's field, or role, in its parent. */
  readonly field: Int32Array;
  /** -1 for the root. */
  readonly parent: Int32Array;
  /** The nodes in the subtree, its root included: 1 for a leaf. */
  readonly size: Int32Array;
  /** Offsets into `text` in UTF-16 units; the end is exclusive. */
  readonly start: Int32Array;
  readonly end: Int32Array;
  readonly token: Int32Array;

  /** `cells` holds the columns one after another, in the order above. Each may be longer than `nodeCount`. */
  constructor(
    readonly text: string,
    readonly names: NodeNames,
    cells: Int32Array,
    readonly nodeCount: number = cells.length / COLUMN_COUNT,
    readonly sideTokens: readonly string[] = [],
    /** The values of `token` that stand for verbatim literals. Each is a side token. */
    private readonly verbatimTokens?: ReadonlySet<number>,
  ) {
    const { buffer, byteOffset } = cells;
    const stride = cells.byteLength / COLUMN_COUNT;
    this.type = new Int32Array(buffer, byteOffset, nodeCount);
    this.field = new Int32Array(buffer, byteOffset + stride, nodeCount);
    this.parent = new Int32Array(buffer, byteOffset + 2 * stride, nodeCount);
    this.size = new Int32Array(buffer, byteOffset + 3 * stride, nodeCount);
    this.start = new Int32Array(buffer, byteOffset + 4 * stride, nodeCount);
    this.end = new Int32Array(buffer, byteOffset + 5 * stride, nodeCount);
    this.token = new Int32Array(buffer, byteOffset + 6 * stride, nodeCount);
  }

  get root(): TreeNode {
    return new TreeNode(this, 0);
  }

  node(index: number): TreeNode {
    return new TreeNode(this, index);
  }

  typeOf(node: number): string {
    return this.names.types.names[this.type[node]];
  }

  /** The token as it is spelled, or null for a node that has none. */
  tokenOf(node: number): string | null {
    const token = this.token[node];
    if (token === NO_TOKEN) return null;
    if (token === SOURCE_TOKEN) return this.textOf(node);
    return token === MASKED_TOKEN ? MASK_TOKEN : this.sideTokens[token - FIRST_SIDE_TOKEN];
  }

  /** Whether the node's token is a literal whose signs are code, as a regular expression's are. */
  isVerbatim(node: number): boolean {
    return this.verbatimTokens?.has(this.token[node]) ?? false;
  }

  /** The source that the node spans, unmasked. */
  textOf(node: number): string {
    return this.text.slice(this.start[node], this.end[node]);
  }

  childrenOf(node: number): number[] {
    const children: number[] = [];
    const end = node + this.size[node];
    for (let child = node + 1; child < end; child += this.size[child]) children.push(child);
    return children;
  }
}

/** A readable view of one node, for code where speed does not matter. */
export class TreeNode {
  constructor(
    readonly tree: Tree,
    readonly index: number,
  ) {}

  get type(): string {
    return this.tree.typeOf(this.index);
  }

  get field(): string | null {
    return this.tree.names.fields.names[this.tree.field[this.index]] || null;
  }

  get token(): string | null {
    return this.tree.tokenOf(this.index);
  }

  /** The source that the node spans, unmasked. */
  get text(): string {
    return this.tree.textOf(this.index);
  }

  get isLeaf(): boolean {
    return this.tree.size[this.index] === 1;
  }

  get parent(): TreeNode | null {
    return this.index === 0 ? null : this.tree.node(this.tree.parent[this.index]);
  }

  get children(): TreeNode[] {
    return this.tree.childrenOf(this.index).map((child) => this.tree.node(child));
  }

  /** The first child that has this field. */
  child(field: string): TreeNode | undefined {
    return this.children.find((child) => child.field === field);
  }

  /** This node and all below it, in pre-order. */
  subtree(): TreeNode[] {
    return Array.from({ length: this.tree.size[this.index] }, (_, offset) => this.tree.node(this.index + offset));
  }

  leaves(): TreeNode[] {
    return this.subtree().filter((node) => node.isLeaf);
  }
}
