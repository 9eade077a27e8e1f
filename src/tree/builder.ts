import { COLUMN_COUNT, FIRST_SIDE_TOKEN, Tree, type NodeNames } from "./tree.js";

// Small trees share a buffer, since allocating one costs more than filling it.
const SLAB_CELLS = 1 << 16;
let slab = new Int32Array(0);
let slabUsed = 0;

function allocate(cellCount: number): Int32Array {
  if (slabUsed + cellCount > slab.length) {
    slab = new Int32Array(Math.max(SLAB_CELLS, cellCount));
    slabUsed = 0;
  }
  slabUsed += cellCount;
  return new Int32Array(slab.buffer, (slabUsed - cellCount) * 4, cellCount);
}

/** Builds a Tree from nodes given in pre-order. */
export class TreeBuilder {
  nodeCount = 0;
  private cells: Int32Array;
  private readonly sideTokens: string[] = [];
  private verbatimTokens?: Set<number>;

  constructor(
    private readonly text: string,
    private readonly names: NodeNames,
    private capacity: number,
  ) {
    this.cells = allocate(capacity * COLUMN_COUNT);
  }

  /** Adds a node under `parent` (-1 for the root) and returns its index. `token` is a value of the token column. */
  add(parent: number, type: number, field: number, start: number, end: number, token: number): number {
    if (this.nodeCount === this.capacity) this.grow();
    const { cells, capacity } = this;
    const node = this.nodeCount++;
    cells[node] = type;
    cells[node + capacity] = field;
    cells[node + 2 * capacity] = parent;
    cells[node + 3 * capacity] = 1;
    cells[node + 4 * capacity] = start;
    cells[node + 5 * capacity] = end;
    cells[node + 6 * capacity] = token;
    return node;
  }

  /** The value to pass to `add` for a token that is not the node's own slice of the text. */
  sideToken(token: string, isVerbatim = false): number {
    const value = FIRST_SIDE_TOKEN + this.sideTokens.push(token) - 1;
    if (isVerbatim) (this.verbatimTokens ??= new Set()).add(value);
    return value;
  }

  /** The value to pass to `add` for a node that has the same place and token as `node` of another tree. */
  sameToken(tree: Tree, node: number): number {
    const token = tree.token[node];
    if (token < FIRST_SIDE_TOKEN) return token;
    return this.sideToken(tree.sideTokens[token - FIRST_SIDE_TOKEN], tree.isVerbatim(node));
  }

  finish(): Tree {
    const tree = new Tree(this.text, this.names, this.cells, this.nodeCount, this.sideTokens, this.verbatimTokens);
    const { parent, size } = tree;
    for (let node = this.nodeCount - 1; node > 0; node--) size[parent[node]] += size[node];
    return tree;
  }

  private grow(): void {
    const { cells, capacity } = this;
    this.capacity = 2 * capacity + 1;
    this.cells = allocate(this.capacity * COLUMN_COUNT);
    for (let column = 0; column < COLUMN_COUNT; column++) {
      this.cells.set(cells.subarray(column * capacity, (column + 1) * capacity), column * this.capacity);
    }
  }
}
