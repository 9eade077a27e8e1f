import { NONE } from "../digraph.js";
import { IF_FALSE, IF_TRUE, NEXT, THROWS } from "../points.js";
import type { Jump } from "../roles.js";
import type { Target, Walk, Walker } from "../walker.js";
import { assignment } from "./assignments.js";
import { startOf } from "./branches.js";

export function* labelled(walker: Walker, node: number, name: string, walk: Walk): Walk {
  const end = walker.point();
  walker.advance(pointOfLabel(walker, node));
  yield walker.within({ labels: { name, break: { point: end, node }, outer: walker.frame.labels } }, walk);
  walker.advance(end);
}

export function* jump(walker: Walker, node: number, role: Jump, step: number): Walk {
  const outer = walker.owner;
  walker.owner = step;
  const { targets, values } = role;
  yield targets ? assignment(walker, node, { role: "assignment", targets, values }) : walker.children(node);
  walker.owner = outer;
  const point = walker.endStep(step);
  if (role.isConditional) walker.advance(walker.point(), IF_FALSE);
  if (role.to === "throw") throwFrom(walker, true);
  else if (role.to === "halt") walker.goTo(walker.frame.function.exit);
  else leave(walker, targetOf(walker, role.to, walker.file.textAt(node, role.target)) ?? returnTarget(walker));
  if (!role.isConditional) return;
  walker.at = point;
  walker.advance(walker.point(), IF_TRUE);
}

export function throwFrom(walker: Walker, isStatement: boolean): void {
  const { handler, function: own } = walker.frame;
  if (handler) {
    handler.hasThrowStatement ||= isStatement;
    return walker.goTo(handler.point, THROWS);
  }
  own.endings.push([walker.at, THROWS]);
  walker.at = walker.point();
}

/** Goes to the target, or waits for the nearest `finally` on the way. */
export function leave(walker: Walker, target: Target): void {
  const { cleanup, function: own } = walker.frame;
  if (cleanup && !walker.file.contains(cleanup.node, target.node)) {
    const waiting = cleanup.jumps.get(target.point) ?? { start: walker.point(), target };
    cleanup.jumps.set(target.point, waiting);
    return walker.goTo(waiting.start);
  }
  if (target.point !== own.exit) return walker.goTo(target.point);
  own.endings.push([walker.at, NEXT]);
  walker.at = walker.point();
}

/** Also for a jump whose target is not in the code, as in a snippet from a loop's body. */
function returnTarget({ frame }: Walker): Target {
  return { point: frame.function.exit, node: NONE };
}

export function targetOf(walker: Walker, to: Jump["to"], name: string | undefined): Target | undefined {
  const { frame } = walker;
  if (to === "yield" || to === "redo" || to === "retry") return frame[to];
  if (to === "goto") {
    const node = (frame.function.labelNodes ??= findLabels(walker)).get(name ?? "");
    return node === undefined ? undefined : { point: pointOfLabel(walker, node), node };
  }
  if (frame.switch && (to === "case" || to === "nextCase")) {
    const open = frame.switch;
    const point = to === "case" ? startOf(walker, open, name ?? "") : (open.nextCase ??= walker.point());
    return { point, node: open.node };
  }
  if (to !== "break" && to !== "continue") return undefined;
  if (name === undefined || Number(name) > 0) {
    let target = frame[to];
    for (let levels = Number(name ?? 1); levels > 1 && target; levels--) target = target.outer;
    return target;
  }
  let label = frame.labels;
  while (label && label.name !== name) label = label.outer;
  return label?.[to];
}

function pointOfLabel(walker: Walker, node: number): number {
  const { labelPoints } = walker.frame.function;
  const point = labelPoints.get(node) ?? walker.point();
  labelPoints.set(node, point);
  return point;
}

function findLabels({ file, frame }: Walker): Map<string, number> {
  const { size } = file.tree;
  const root = frame.function.node;
  const labels = new Map<string, number>();
  for (let node = root + 1; node < root + size[root]; node += file.roleOf(node)?.role === "function" ? size[node] : 1) {
    const name = file.textAt(node, file.roleOf(node)?.label);
    if (name !== undefined) labels.set(name, node);
  }
  return labels;
}
