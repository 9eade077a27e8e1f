import { NONE } from "../digraph.js";
import { MAY_THROW, STEP } from "../points.js";
import type { Catch, Try } from "../roles.js";
import type { Cleanup, Handler, Walk, Walker } from "../walker.js";
import { leave, throwFrom } from "./jumps.js";

export function* tryOf(walker: Walker, node: number, role: Try): Walk {
  if (role.before) yield walker.operands(node, role.before);
  const guarded = withCatches(walker, node, role);
  if (walker.file.parts(node, role.finally).length === 0) yield guarded;
  else yield withCleanup(walker, node, guarded, () => walker.statements(node, role.finally), true);
}

const newHandler = (walker: Walker): Handler => ({ point: walker.point(NONE), hasThrowStatement: false });

/** Each way out of the body gets its own copy of the cleanup, so that a value from one way does not leave by another. */
function* withCleanup(walker: Walker, node: number, body: Walk, cleanUp: () => Walk, isOnThrow: boolean): Walk {
  const { points } = walker;
  const startOfTry = walker.advance(walker.point());
  const cleanup: Cleanup = { node, jumps: new Map() };
  const handler = isOnThrow ? newHandler(walker) : walker.frame.handler;
  yield walker.within({ cleanup, handler }, body);
  function* copy(start: number): Walk {
    const first = points.size;
    walker.at = start;
    yield cleanUp();
    points.finallyCopies.push({ first, end: points.size, startOfTry });
  }
  const end = walker.at;
  for (const { start, target } of cleanup.jumps.values()) {
    yield copy(start);
    leave(walker, target);
  }
  if (isOnThrow && handler && points.firstIn[handler.point] !== NONE) {
    yield copy(handler.point);
    throwFrom(walker, handler.hasThrowStatement);
  }
  yield copy(end);
}

function* withCatches(walker: Walker, node: number, role: Try): Walk {
  const { file, points, frame } = walker;
  const catches = file.parts(node, role.catches);
  const handler = catches.length > 0 || role.swallows ? newHandler(walker) : undefined;
  const start = walker.advance(walker.point());
  yield walker.within({ handler: handler ?? frame.handler }, guardedBody(walker, node, role));
  // No handler is taken for dead code, whatever the rules say may throw.
  if (handler && catches.length > 0 && points.firstIn[handler.point] === NONE) {
    let first = start;
    while (first < points.size && (points.action[first] !== STEP || points.closure[first] !== frame.function)) first++;
    if (first < points.size) points.owner[start] = points.node[first];
    points.link(start, handler.point, MAY_THROW);
  }
  if (role.otherwise) yield walker.statements(node, role.otherwise);
  if (!handler) return;

  const end = walker.advance(walker.point());
  let isAllCaught = false;
  // What a guard refuses goes on to the later handlers.
  let refused = walker.point(NONE);
  for (const clause of catches) {
    const own = file.roleOf(clause);
    walker.at = handler.point;
    points.link(refused, walker.advance(walker.point()));
    points.link(refused, (refused = walker.point(NONE)));
    const walk = own?.role === "catch" ? catchOf(walker, clause, own, refused) : walker.statement(clause, true);
    yield walker.within({ retry: { point: start, node } }, walk);
    walker.advance(end);
    isAllCaught ||= own?.role === "catch" && own.catchesAll === true && file.parts(clause, own.guard).length === 0;
  }
  if (role.swallows) points.link(handler.point, end, MAY_THROW);
  if (!isAllCaught && (frame.handler || handler.hasThrowStatement)) {
    walker.at = handler.point;
    // Control dependence follows the likelier way: into a `catch`, but out of a `with`.
    walker.advance(walker.point(NONE), role.swallows ? undefined : MAY_THROW);
    throwFrom(walker, handler.hasThrowStatement);
  }
  walker.at = refused;
  if (!isAllCaught) throwFrom(walker, false);
  walker.at = end;
}

function* guardedBody(walker: Walker, node: number, role: Try): Walk {
  const last = walker.file.parts(node, role.resources).at(-1);
  if (last === undefined) return yield walker.statements(node, role.body);
  yield walker.operands(node, role.resources);
  // eslint-disable-next-line require-yield -- a cleanup is a walk, though this one has no parts
  function* close(): Walk {
    walker.mayThrow(last);
  }
  const [body] = walker.file.parts(node, role.body);
  yield withCleanup(walker, body, walker.statements(node, role.body), close, false);
}

function* catchOf(walker: Walker, node: number, role: Catch, refused: number): Walk {
  const { file } = walker;
  const guard = file.parts(node, role.guard).at(0);
  const body = file.parts(node, role.body).at(0);
  const head = file.tree
    .childrenOf(node)
    .filter((child) => child + file.tree.size[child] <= (guard ?? body ?? Infinity));
  // The head holds only names, and an exception from those is not worth its edges.
  yield walker.within({ handler: undefined }, walker.values(head, node));
  walker.endStep(node, guard === undefined ? body : file.tree.parent[guard]);
  if (guard !== undefined) {
    const taken = walker.point();
    yield walker.test(guard, taken, refused);
    walker.at = taken;
  }
  yield walker.statements(node, role.body);
}
