import { NONE } from "../digraph.js";
import { IF_FALSE, IF_TRUE, WRITE } from "../points.js";
import type { Comprehension, Loop } from "../roles.js";
import type { Walk, Walker } from "../walker.js";

export function* loop(walker: Walker, node: number, role: Loop): Walk {
  const { file, frame } = walker;
  if (role.before) yield walker.operands(node, role.before);
  const head = walker.point();
  const done = walker.point();
  if (role.targets) yield nextItem(walker, node, role, head, done);
  const start = walker.point();
  const again = walker.point();
  const end = walker.point();
  if (role.targets) {
    walker.advance(start);
  } else {
    walker.points.link(walker.at, role.runsFirst ? start : head);
    walker.at = head;
    const condition = file.parts(node, role.condition).find((part) => file.roleOf(part)?.role !== "ignored");
    if (condition === undefined) walker.advance(start);
    else yield role.isNegated ? walker.test(condition, done, start) : walker.test(condition, start, done);
    walker.at = start;
  }
  const changes = {
    break: { point: end, node, outer: frame.break },
    continue: { point: again, node, outer: frame.continue },
    redo: { point: start, node },
  };
  for (let label = frame.labels; label && !label.continue; label = label.outer) label.continue = changes.continue;
  yield walker.within(changes, walker.statements(node, role.body));
  walker.advance(again);
  if (role.update) yield walker.operands(node, role.update);
  walker.advance(head);
  walker.at = done;
  if (role.otherwise) yield walker.statements(node, role.otherwise);
  walker.advance(end);
}

/** Evaluates the iterable once. From `head`, it goes to `done`, or assigns the targets. */
function* nextItem(walker: Walker, node: number, role: Loop, head: number, done: number): Walk {
  const { file } = walker;
  const readBefore = walker.reads.length;
  const iterable = file.parts(node, role.iterable);
  yield walker.values(iterable, node);
  const sources = iterable.length > 0 ? walker.readSince(readBefore, iterable[0]) : [];
  walker.advance(head);
  if (file.mayThrow[node]) walker.mayThrow(node);
  const step = walker.endStep(node, file.parts(node, role.body).at(0) ?? NONE);
  if (!role.isEndless) walker.points.link(step, done, IF_FALSE);
  walker.advance(walker.point(), IF_TRUE);
  walker.accessImplied(node, WRITE, node);
  yield walker.values(file.parts(node, role.targets), node, sources);
}

export function* comprehension(walker: Walker, node: number, { clauses, body }: Comprehension): Walk {
  const end = walker.point();
  let again = end;
  for (const clause of walker.file.parts(node, clauses)) {
    const role = walker.file.roleOf(clause);
    const next = walker.point();
    if (role?.role === "loop") {
      yield nextItem(walker, clause, role, next, again);
      again = next;
    } else {
      yield walker.test(clause, next, again);
      walker.at = next;
    }
  }
  yield walker.operands(node, body);
  walker.advance(again);
  walker.at = end;
}
