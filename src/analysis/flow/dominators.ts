// By the method of "A Simple, Fast Dominance Algorithm", by Cooper, Harvey and Kennedy.
import { filled, NONE, type Digraph } from "./digraph.js";

export class Dominators {
  /** A vertex dominates those whose `first` is from its own `first` up to its `end`. NONE if it cannot be reached. */
  readonly first: number[];
  readonly end: number[];
  /** For each vertex, the joins where its dominance ends. */
  readonly frontiers: readonly (readonly number[] | undefined)[];

  constructor(graph: Digraph, root: number) {
    const order = reversePostorder(graph, root);
    const parents = immediateDominators(graph, order);
    const sizes = filled(graph.size, 1);
    for (let at = order.length - 1; at > 0; at--) sizes[parents[order[at]]] += sizes[order[at]];
    this.first = filled(graph.size, NONE);
    this.end = filled(graph.size, NONE);
    for (let at = 0; at < order.length; at++) {
      const vertex = order[at];
      // Until all its children have their places, `end` is the next free one.
      this.first[vertex] = at === 0 ? 0 : (this.end[parents[vertex]] += sizes[vertex]) - sizes[vertex];
      this.end[vertex] = this.first[vertex] + 1;
    }
    this.frontiers = frontiersOf(graph, order, parents);
  }

  dominates(vertex: number, other: number): boolean {
    return this.first[vertex] <= this.first[other] && this.first[other] < this.end[vertex];
  }

  reaches(vertex: number): boolean {
    return this.first[vertex] !== NONE;
  }
}

function frontiersOf(graph: Digraph, order: readonly number[], parents: readonly number[]): Dominators["frontiers"] {
  const frontiers = new Array<number[] | undefined>(graph.size);
  for (let rank = 0; rank < order.length; rank++) {
    const join = order[rank];
    for (let edge = graph.firstIn[join]; edge !== NONE; edge = graph.nextIn[edge]) {
      for (let at = graph.from[edge]; parents[at] !== NONE && at !== parents[join]; at = parents[at]) {
        const frontier = frontiers[at];
        if (!frontier) frontiers[at] = [join];
        else if (frontier[frontier.length - 1] !== join) frontier.push(join);
        else break;
      }
    }
  }
  return frontiers;
}

const UNSEEN = -2;

function reversePostorder(graph: Digraph, root: number): number[] {
  const order: number[] = [];
  const path = [root];
  const nextEdges = filled(graph.size, UNSEEN);
  nextEdges[root] = graph.firstOut[root];
  while (path.length > 0) {
    const vertex = path[path.length - 1];
    const edge = nextEdges[vertex];
    if (edge === NONE) {
      order.push(path.pop() as number);
      continue;
    }
    nextEdges[vertex] = graph.nextOut[edge];
    const next = graph.to[edge];
    if (nextEdges[next] !== UNSEEN) continue;
    nextEdges[next] = graph.firstOut[next];
    path.push(next);
  }
  return order.reverse();
}

function immediateDominators(graph: Digraph, order: readonly number[]): number[] {
  const parents = filled(graph.size, NONE);
  const ranks = filled(graph.size, NONE);
  for (let rank = 0; rank < order.length; rank++) ranks[order[rank]] = rank;
  parents[order[0]] = order[0];
  // Without an edge back, one pass is enough.
  for (let hasChanged = true, hasCycle = true; hasChanged && hasCycle;) {
    hasChanged = hasCycle = false;
    for (let rank = 1; rank < order.length; rank++) {
      const vertex = order[rank];
      let common = NONE;
      // The latest edge is mostly from the deepest vertex, so a join of thousands climbs the tree only once.
      for (let edge = graph.firstIn[vertex]; edge !== NONE; edge = graph.nextIn[edge]) {
        let other = graph.from[edge];
        hasCycle ||= ranks[other] >= rank;
        if (parents[other] === NONE) continue;
        if (common === NONE) common = other;
        while (other !== common) {
          if (ranks[other] > ranks[common]) other = parents[other];
          else common = parents[common];
        }
      }
      hasChanged ||= parents[vertex] !== common;
      parents[vertex] = common;
    }
  }
  return parents;
}
