import { memoized } from "../../../core/memo.js";
import type { Paths } from "../../../parsers/syntax-table.js";
import { NONE } from "../digraph.js";
import { ENTRY, EXIT, MAKES, NEXT, NOTHING, STEP, type Closure } from "../points.js";
import type { FunctionRole } from "../roles.js";
import { frameOf, type OpenFunction, type Walk, type Walker } from "../walker.js";

/** The walker's root: a function, or a file or snippet whose statements are taken for a function's. Its entry is point 0. */
export function* outermost(walker: Walker): Walk {
  const { root, points, file } = walker;
  const closure = openFunction(root, NONE);
  walker.at = points.add(STEP, ENTRY, ENTRY, closure);
  const role = file.roleOf(root);
  closure.exit = points.add(STEP, EXIT, EXIT, closure);
  if (role?.role === "function") yield inFunction(walker, closure, call(walker, root, role));
  else yield inFunction(walker, closure, root === 0 ? walker.statements(root, "*") : walker.statement(root));
}

/** Its exit is still to be set, since a point needs its function first. */
function openFunction(node: number, made: number, around?: Closure, copies?: Closure["copies"]): OpenFunction {
  return {
    node,
    around,
    made,
    copies,
    exit: NONE,
    endings: [],
    deferred: new Map(),
    labelPoints: new Map(),
    hoisted: NONE,
  };
}

export function* innerFunction(walker: Walker, node: number, role: FunctionRole): Walk {
  const { points, frame } = walker;
  const around = frame.function;
  const reached = walker.at;
  points.hasInnerFunctions = true;
  if (role.isHoisted) walker.at = around.hoisted;
  const outside = walker.values(walker.file.parts(node, role.outside));
  yield role.isHoisted ? walker.within({ handler: undefined }, outside) : outside;
  const made = walker.advance(walker.point());
  const { copies } = role;
  const closure = openFunction(
    node,
    made,
    around,
    copies && memoized((name: string) => copies(walker.file.tree.node(node), name)),
  );
  walker.advance(points.add(NOTHING, NONE, NONE, closure), MAKES);
  closure.exit = points.add(NOTHING, NONE, NONE, closure);
  yield inFunction(walker, closure, call(walker, node, role));
  walker.frame = frame;
  walker.at = role.isHoisted ? reached : made;
  if (role.isHoisted) around.hoisted = made;
}

function* call(walker: Walker, node: number, role: FunctionRole): Walk {
  const { file, sources } = walker;
  const body = file.parts(node, role.body).at(0);
  walker.sources = [];
  walker.accessImplied(node);
  yield walker.range(node + 1, body ?? node + file.tree.size[node]);
  yield walker.operands(node, role.body);
  walker.sources = sources;
}

function* inFunction(walker: Walker, own: OpenFunction, body: Walk): Walk {
  own.hoisted = walker.at;
  walker.frame = frameOf(own);
  const entry = walker.at;
  const start = (walker.at = walker.point());
  yield body;
  walker.points.link(own.hoisted, start);
  own.endings.push([walker.at, NEXT]);
  if (own.deferred.size > 0) linkDeferred(walker, own, entry);
  else for (const [from, kind] of own.endings) walker.points.link(from, own.exit, kind);
}

export function* defer(walker: Walker, node: number, paths: Paths): Walk {
  yield walker.children(node);
  const { tree } = walker.file;
  for (const call of walker.file.parts(node, paths)) {
    walker.steps.set(call, tree.end[call]);
    walker.frame.function.deferred.set(walker.advance(walker.point()), walker.point(call, STEP, call));
  }
}

/** An ending goes to the call that was deferred last on the way to it, and that call to the one before. */
function linkDeferred({ points }: Walker, { deferred, endings, exit }: OpenFunction, entry: number): void {
  const kinds = new Map(endings);
  const links: [number, number, number][] = [];
  for (const [start, next] of [[entry, exit], ...deferred]) {
    const seen = new Set<number>();
    const enter = (point: number, kind: number): boolean => {
      if (kind === MAKES || seen.has(point)) return false;
      seen.add(point);
      const later = deferred.get(point);
      if (later !== undefined || kinds.has(point)) links.push([later ?? point, next, kinds.get(point) ?? NEXT]);
      return later === undefined;
    };
    points.explore(start, enter);
    points.budget.work(seen.size);
  }
  for (const link of links) points.link(...link);
}
