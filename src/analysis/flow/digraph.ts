export const NONE = -1;

/** For a number by vertex. Most graphs are small, and then a loop is quicker than `fill` or a typed array. */
export function filled(length: number, value: number): number[] {
  const numbers = new Array<number>(length);
  for (let at = 0; at < length; at++) numbers[at] = value;
  return numbers;
}

/** A directed graph. A vertex's edges are linked lists, the latest first, which end with NONE. */
export class Digraph {
  /** By vertex. */
  readonly firstOut: number[] = [];
  readonly firstIn: number[] = [];
  /** By edge. */
  readonly from: number[] = [];
  readonly to: number[] = [];
  readonly kind: number[] = [];
  readonly nextOut: number[] = [];
  readonly nextIn: number[] = [];

  get size(): number {
    return this.firstOut.length;
  }

  addVertex(): number {
    this.firstIn.push(NONE);
    return this.firstOut.push(NONE) - 1;
  }

  link(from: number, to: number, kind = 0): void {
    const edge = this.from.push(from) - 1;
    this.to.push(to);
    this.kind.push(kind);
    this.nextOut.push(this.firstOut[from]);
    this.nextIn.push(this.firstIn[to]);
    this.firstOut[from] = this.firstIn[to] = edge;
  }

  /** Calls `enter` for the end of each edge that is met, and goes on from there if it returns true. */
  explore(start: number, enter: (vertex: number, kind: number, from: number) => boolean): void {
    for (const waiting = [start]; waiting.length > 0;) {
      for (let edge = this.firstOut[waiting.pop() as number]; edge !== NONE; edge = this.nextOut[edge])
        if (enter(this.to[edge], this.kind[edge], this.from[edge])) waiting.push(this.to[edge]);
    }
  }
}
