// Reaching definitions and last uses. An inner function starts with the values from where it is made. As it may run at
// any time after that, it also sees the later writes of the code around it, and that code's later reads see its writes.
import type { Variable } from "../variables.js";
import { NONE } from "./digraph.js";
import type { Dominators } from "./dominators.js";
import type { FlowEdges } from "./edges.js";
import type { FileRoles } from "./file-roles.js";
import { LastEvents } from "./last-events.js";
import { ERASE, MAKES, READ, WRITE, type Closure, type Points } from "./points.js";

/** An edge that exists if `point` can come after a function is made. */
type LateEdge = readonly [point: number, write: number, read: number];

// Beside one step of a search, since it takes memory too.
const LATE_COST = 25;

export function addDataFlow(file: FileRoles, points: Points, dominators: Dominators, edges: FlowEdges): void {
  const { action, node } = points;
  const late = new Map<Closure, LateEdge[]>();

  /** The outermost function around the point that does not own the variable, unless the point has only a copy. */
  function sharer(point: number, { scope, name }: Variable): Closure | undefined {
    let found: Closure | undefined;
    for (let own = points.closure[point]; own.around && !file.contains(own.node, scope); own = own.around) {
      if (action[point] !== READ && own.copies?.(name)) return undefined;
      found = own;
    }
    return found?.copies?.(name) ? undefined : found;
  }

  function addLate(closure: Closure, edge: LateEdge): void {
    points.budget.work(LATE_COST);
    if (!late.get(closure)?.push(edge)) late.set(closure, [edge]);
  }

  function addReaches(variable: Variable, reads: readonly number[], changes: readonly number[]): void {
    const last = new LastEvents(points, dominators, changes);
    for (let at = 0; at < reads.length; at++) {
      const reaching = last.before(reads[at]);
      for (let own = 0; own < reaching.length; own++)
        if (reaching[own] !== NONE && action[reaching[own]] === WRITE)
          edges.add("reaches", node[reaching[own]], node[reads[at]]);
    }
    if (points.hasInnerFunctions) addSharedReaches(variable, reads, changes, last);
  }

  function addSharedReaches(
    variable: Variable,
    reads: readonly number[],
    changes: readonly number[],
    last: LastEvents,
  ): void {
    const writes = changes.filter((point) => action[point] === WRITE);
    const shared = writes.filter((write) => sharer(write, variable));
    for (const read of reads) {
      const reaching = last.before(read);
      const closure = sharer(read, variable);
      if (!closure) {
        for (const write of shared) addLate(sharer(write, variable) as Closure, [read, write, read]);
      } else if (reaching.some((write) => write === NONE || points.closure[write] !== points.closure[read])) {
        for (const write of writes.length === 1 && reaching.includes(writes[0]) ? [] : writes) {
          if (sharer(write, variable)) edges.add("reaches", node[write], node[read]);
          else addLate(closure, [write, write, read]);
        }
      }
    }
  }

  /** Leaves out each creation whose variable has a value on every way to it. */
  function thatCanHappen(changes: number[]): number[] {
    const { creations } = points;
    if (creations.size === 0 || !changes.some((point) => creations.has(point))) return changes;
    const events = changes.map((point) => creations.get(point)?.test ?? point);
    const last = new LastEvents(points, dominators, events);
    return changes.filter((point) => {
      const creation = creations.get(point);
      if (!creation) return true;
      const canBeNew = last.before(creation.test).some((event) => event === NONE || action[event] === ERASE);
      if (canBeNew) for (const source of creation.sources) edges.add("computedFrom", node[point], source);
      return canBeNew;
    });
  }

  function addLastUses(reads: readonly number[]): void {
    const last = new LastEvents(points, dominators, reads);
    for (let at = 0; at < reads.length; at++) {
      const earlier = last.before(reads[at]);
      for (let own = 0; own < earlier.length; own++)
        if (earlier[own] !== NONE) edges.add("lastUse", node[reads[at]], node[earlier[own]]);
    }
  }

  points.accesses.forEach((accesses, variable) => {
    const reads: number[] = [];
    const changes: number[] = [];
    for (let at = 0; at < accesses.length; at++)
      if (dominators.reaches(accesses[at])) (action[accesses[at]] === READ ? reads : changes).push(accesses[at]);
    if (reads.length === 0) return;
    const possible = thatCanHappen(changes);
    if (edges.wants("reaches")) addReaches(variable, reads, possible);
    if (edges.wants("lastUse")) addLastUses(reads);
  });
  if (late.size > 0) addLateEdges(points, late, edges);
}

function addLateEdges(points: Points, late: ReadonlyMap<Closure, readonly LateEdge[]>, edges: FlowEdges): void {
  const { node } = points;
  const seenBy = new Array<Closure | undefined>(points.size);
  for (const [closure, own] of late) {
    points.explore(closure.made, (point, kind) => {
      points.budget.work(1);
      return kind !== MAKES && seenBy[point] !== closure && Boolean((seenBy[point] = closure));
    });
    for (const [point, write, read] of own)
      if (seenBy[point] === closure) edges.add("reaches", node[write], node[read]);
  }
}
