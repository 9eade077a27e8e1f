import { countBelow } from "../../core/int-arrays.js";
import type { Budget } from "./budget.js";
import { PointBuilder } from "./build-points.js";
import { addControlDependence } from "./control-dependence.js";
import { addDataFlow } from "./data-flow.js";
import { Dominators } from "./dominators.js";
import { FlowEdges, type FlowKind } from "./edges.js";
import type { FileRoles } from "./file-roles.js";
import { Points, STEP } from "./points.js";
import { addStepFlow } from "./step-flow.js";

/** In the nodes of tree-sitter's tree, and ENTRY and EXIT. */
export interface Flow {
  readonly pairs: FlowEdges["pairs"];
  /** Every step, and the offset at which its own text ends. */
  readonly steps: ReadonlyMap<number, number>;
  /** The step that each name is a part of. */
  owners(): ReadonlyMap<number, number>;
  /** The statements that the rules do not know. */
  readonly unknown: ReadonlySet<number>;
}

export function analyse(
  file: FileRoles,
  root: number,
  kinds: readonly FlowKind[],
  budget: Budget,
  isShown: (step: number) => boolean = () => true,
): Flow {
  const points = new Points(budget);
  const edges = new FlowEdges(kinds, budget);
  const builder = new PointBuilder(file, root, points, edges);
  builder.build();
  const dominators = new Dominators(points, 0);
  addStepFlow(points, dominators, isShown, edges);
  if (edges.wants("controls")) addControlDependence(points, dominators, edges);
  addDataFlow(file, points, dominators, edges);
  const owners = (): Map<number, number> =>
    new Map(points.node.flatMap((node, point) => (points.action[point] > STEP ? [[node, points.owner[point]]] : [])));
  return { pairs: edges.pairs, steps: builder.steps, owners, unknown: builder.unknown };
}

/** The function whose text is most nearly this stretch. Parsers differ on whether decorators and the like belong to it. */
export function functionAt(file: FileRoles, from: number, to: number): number | undefined {
  const { start, end, size, parent } = file.tree;
  const first = countBelow(start, from);
  const candidates: number[] = [];
  // One that starts sooner may differ by its modifiers. If it ends later too, by more than a `;`, it lies around the stretch.
  for (let node = Math.min(first, start.length) - 1; node > 0 && candidates.length === 0; node = parent[node])
    if (end[node] > from && end[node] <= to + 1 && file.roleOf(node)?.role === "function") candidates.push(node);
  for (let at = countBelow(file.functions, first); at < file.functions.length && start[file.functions[at]] < to;) {
    const node = file.functions[at];
    candidates.push(node);
    at = countBelow(file.functions, node + size[node]);
  }
  if (candidates.length === 1) return candidates[0];
  const overlap = (node: number): number =>
    (Math.min(to, end[node]) - Math.max(from, start[node])) / (Math.max(to, end[node]) - Math.min(from, start[node]));
  return candidates.sort((one, other) => overlap(other) - overlap(one)).at(0);
}
