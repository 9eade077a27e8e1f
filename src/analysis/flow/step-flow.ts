// The edges from each step to those that can run next. All other points are passed over.
import { filled, NONE } from "./digraph.js";
import type { Dominators } from "./dominators.js";
import type { FlowEdges, FlowKind } from "./edges.js";
import { IF_FALSE, IF_TRUE, MAKES, MAY_THROW, NEXT, STEP, THROWS, type Points } from "./points.js";

function flowKindOf(kind: number): FlowKind {
  return kind === NEXT ? "flow" : kind === IF_TRUE ? "flowTrue" : kind === IF_FALSE ? "flowFalse" : "flowException";
}

interface Successor {
  readonly node: number;
  readonly isThrown: boolean;
}

/** A step that `isShown` refuses is passed over too. */
export function addStepFlow(
  points: Points,
  dominators: Dominators,
  isShown: (node: number) => boolean,
  edges: FlowEdges,
): void {
  const { node, owner, from, to, kind } = points;
  const search = new StepSearch(points, isShown);
  let lastThrower = NONE;
  let lastHandler = NONE;
  for (let edge = 0; edge < from.length; edge++) {
    const point = from[edge];
    const source = kind[edge] === MAY_THROW || search.isStep(point) ? owner[point] : NONE;
    if (kind[edge] === MAKES || source === NONE || !dominators.reaches(point) || (source >= 0 && !isShown(source)))
      continue;
    if (kind[edge] === MAY_THROW) {
      if (source === lastThrower && to[edge] === lastHandler) continue;
      lastThrower = source;
      lastHandler = to[edge];
    }
    const name = flowKindOf(kind[edge]);
    const next = search.settle(to[edge]);
    if (search.isStep(next)) edges.add(name, source, node[next]);
    else
      for (const own of search.successorsFrom(next))
        edges.add(own.isThrown && name === "flow" ? "flowException" : name, source, own.node);
  }
}

/** Finds the steps that a point leads to. */
class StepSearch {
  /** By point. */
  private readonly steps: number[];
  private readonly settled: number[];
  private readonly known = new Map<number, Successor[]>();

  constructor(
    private readonly points: Points,
    isShown: (node: number) => boolean,
  ) {
    this.steps = filled(points.size, 0);
    this.settled = filled(points.size, NONE);
    for (let point = 0; point < points.size; point++)
      if (points.action[point] === STEP && (points.node[point] < 0 || isShown(points.node[point])))
        this.steps[point] = 1;
  }

  isStep(point: number): boolean {
    return this.steps[point] === 1;
  }

  /** Follows the points with one way on, and remembers where they lead, so that no long run is walked twice. */
  settle(start: number): number {
    const { settled } = this;
    const passed: number[] = [];
    let point = start;
    while (settled[point] === NONE) {
      settled[point] = point;
      const next = this.isStep(point) ? NONE : this.onlyNext(point);
      if (next === NONE) break;
      passed.push(point);
      point = next;
    }
    const end = settled[point];
    for (let at = 0; at < passed.length; at++) settled[passed[at]] = end;
    return end;
  }

  successorsFrom(start: number): readonly Successor[] {
    const known = this.known.get(start);
    if (known) return known;
    const { node, to, kind, firstOut, nextOut, budget } = this.points;
    const found: Successor[] = [];
    // A point, and whether an exception led to it.
    const seen = new Set<number>().add(2 * start);
    for (const state of seen) {
      const point = state >> 1;
      const isThrown = state % 2 === 1;
      if (this.isStep(point)) found.push({ node: node[point], isThrown });
      for (let edge = this.isStep(point) ? NONE : firstOut[point]; edge !== NONE; edge = nextOut[edge])
        if (this.isFollowed(edge)) seen.add(2 * this.settle(to[edge]) + Number(isThrown || kind[edge] >= THROWS));
    }
    budget.work(seen.size);
    this.known.set(start, found);
    return found;
  }

  /** NONE unless the point has one way on, and that is a plain one. */
  private onlyNext(point: number): number {
    const { to, kind, firstOut, nextOut } = this.points;
    let next = NONE;
    for (let edge = firstOut[point]; edge !== NONE; edge = nextOut[edge]) {
      if (!this.isFollowed(edge)) continue;
      if (next !== NONE || kind[edge] !== NEXT) return NONE;
      next = to[edge];
    }
    return next;
  }

  /** An exception that a step may throw is that step's own edge. One that no step owns is on its way already. */
  private isFollowed(edge: number): boolean {
    const { kind, owner, from } = this.points;
    return kind[edge] !== MAKES && (kind[edge] !== MAY_THROW || owner[from[edge]] === NONE);
  }
}
