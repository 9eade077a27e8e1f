// A step depends on the branches in its frontier of post-dominance ("The Program Dependence Graph and Its Use in
// Optimization", by Ferrante, Ottenstein and Warren). A call that may throw is no branch here, or each would decide all
// that follows it.
import { Digraph, filled, NONE } from "./digraph.js";
import { Dominators } from "./dominators.js";
import type { FlowEdges } from "./edges.js";
import { MAY_THROW, STEP, type FinallyCopy, type Points } from "./points.js";

export function addControlDependence(points: Points, forward: Dominators, edges: FlowEdges): void {
  const { from, kind } = points;
  const counted: number[] = [];
  const ways = filled(points.size, 0);
  let hasBranch = false;
  for (let edge = 0; edge < from.length; edge++) {
    if (kind[edge] >= MAY_THROW || !forward.reaches(from[edge])) continue;
    counted.push(edge);
    if (++ways[from[edge]] > 1) hasBranch = true;
  }
  if (!hasBranch) return;
  const { frontiers } = new Dominators(reversed(points, forward, counted, ways), points.size);
  const copies = finallyCopiesByPoint(points);
  for (let step = 0; step < points.size; step++) {
    if (points.action[step] === STEP && frontiers[step] && points.node[step] >= 0)
      addControlsOf(step, points, frontiers, ways, copies, edges);
  }
}

function addControlsOf(
  step: number,
  { owner, node }: Points,
  frontiers: Dominators["frontiers"],
  ways: readonly number[],
  copies: readonly (FinallyCopy | undefined)[],
  edges: FlowEdges,
): void {
  const dependents = new Set<number>().add(step);
  for (const point of dependents) {
    const copy = copies[point];
    const branches = frontiers[point];
    for (let at = 0; branches && at < branches.length; at++) {
      const branch = branches[at];
      // A `finally` runs if its `try` does, whichever branch chose this copy of it.
      if (copy && (branch < copy.first || branch >= copy.end)) dependents.add(copy.startOfTry);
      // No step chooses among the handlers of a `try`, or ends an endless loop.
      else if (owner[branch] === NONE || ways[branch] < 2) dependents.add(branch);
      else edges.add("controls", owner[branch], node[step]);
    }
  }
}

/** The innermost copy that holds each point. */
function finallyCopiesByPoint({ finallyCopies, size }: Points): (FinallyCopy | undefined)[] {
  const copies = new Array<FinallyCopy | undefined>(size);
  for (const copy of finallyCopies) for (let point = copy.first; point < copy.end; point++) copies[point] ??= copy;
  return copies;
}

/** With one more vertex, its root, from which all can be reached. `ways` counts each point's `edges`. */
function reversed(
  { from, to, size }: Points,
  forward: Dominators,
  edges: readonly number[],
  ways: readonly number[],
): Digraph {
  const graph = new Digraph();
  for (let vertex = 0; vertex <= size; vertex++) graph.addVertex();
  for (let at = 0; at < edges.length; at++) graph.link(to[edges[at]], from[edges[at]]);
  const isReached = filled(size, 0);
  const addEnd = (point: number): void => {
    if (isReached[point] || !forward.reaches(point)) return;
    graph.link(size, point);
    isReached[point] = 1;
    graph.explore(point, (vertex) => isReached[vertex]++ === 0);
  };
  for (let point = 0; point < size; point++) if (ways[point] === 0) addEnd(point);
  // What is left never ends. A loop is taken to end where it starts again.
  for (let at = edges.length - 1; at >= 0; at--)
    if (forward.dominates(to[edges[at]], from[edges[at]])) addEnd(to[edges[at]]);
  for (let point = size - 1; point >= 0; point--) addEnd(point);
  return graph;
}
