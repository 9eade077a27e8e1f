import { NONE } from "../digraph.js";
import { IF_FALSE, IF_TRUE, NEXT } from "../points.js";
import type { Branch, Case, Logical, Switch } from "../roles.js";
import type { Frame, Loose, OpenSwitch, Walk, Walker } from "../walker.js";

/** For its value. As a condition, it is walked by `test`. */
export function* logical(walker: Walker, node: number, { role, operands }: Logical): Walk {
  const all = walker.file.parts(node, operands ?? "!@operator");
  const end = walker.point();
  for (const operand of all.slice(0, -1)) {
    const next = walker.point();
    if (role === "and") yield walker.test(operand, next, end);
    else yield walker.test(operand, end, next);
    walker.at = next;
  }
  for (const operand of all.slice(-1)) yield walker.statement(operand, true);
  walker.advance(end);
}

/** Where a syntax error has taken the condition, both ways are open. */
export function* decide(walker: Walker, condition: number | undefined, ifTrue: number, ifFalse: number): Walk {
  if (condition !== undefined) yield walker.test(condition, ifTrue, ifFalse);
  else for (const point of [ifTrue, ifFalse]) walker.points.link(walker.at, point);
}

export function* branch(walker: Walker, node: number, role: Branch): Walk {
  const { file } = walker;
  const arm = role.isExpression ? "operands" : "statements";
  if (role.before) yield walker.operands(node, role.before);
  const end = walker.point();
  for (const clause of [node, ...file.parts(node, role.others)]) {
    const taken = walker.point();
    const passed = walker.point();
    const condition = file.parts(clause, role.condition).at(0);
    yield role.isNegated ? decide(walker, condition, passed, taken) : decide(walker, condition, taken, passed);
    walker.at = taken;
    yield walker[arm](clause, role.then);
    walker.advance(end);
    walker.at = passed;
  }
  yield walker[arm](node, role.otherwise);
  walker.advance(end);
}

export function* switchOf(walker: Walker, node: number, role: Switch): Walk {
  const { file, points, frame } = walker;
  if (role.before) yield walker.operands(node, role.before);
  const subjects = file.parts(node, role.subject);
  const subject = subjects.length > 0 ? walker.unwrap(subjects[0]) : role.waits ? node : NONE;
  const readBefore = walker.reads.length;
  yield walker.values(subjects, subject);
  const sources = subjects.length > 0 ? walker.readSince(readBefore, subjects[0]) : [];
  yield walker.values(file.parts(node, role.targets), subject, sources);
  if (subject !== NONE) walker.endStep(subject, role.waits ? file.parts(node, role.body).at(0) : NONE);

  const end = walker.point();
  const untried: Loose[] = [[walker.at, NEXT]];
  const open: OpenSwitch = { node, subject, sources, end, untried, starts: new Map(), hasDefault: false };
  const targets = (role.endsAt ?? []).map((jump) => [jump, { point: end, node, outer: frame[jump] }]);
  walker.at = walker.point();
  const changes = { ...(Object.fromEntries(targets) as Partial<Frame>), switch: open };
  yield walker.within(changes, walker.statements(node, role.body));
  walker.advance(end);
  if (open.hasDefault || !role.isExhaustive)
    for (const [from, kind] of open.untried) points.link(from, open.hasDefault ? startOf(walker, open, "") : end, kind);
}

export function startOf(walker: Walker, { starts }: OpenSwitch, value: string): number {
  const start = starts.get(value) ?? walker.point();
  starts.set(value, start);
  return start;
}

export function* caseOf(walker: Walker, node: number, role: Case): Walk {
  const open = walker.frame.switch;
  if (open) {
    const fallingIn = walker.at;
    const start = walker.point();
    if (role.isDefault) {
      open.hasDefault = true;
      walker.points.link(startOf(walker, open, ""), start);
    } else {
      yield tryCase(walker, node, role, open, start);
    }
    if (open.nextCase !== undefined) walker.points.link(open.nextCase, start);
    open.nextCase = undefined;
    walker.at = fallingIn;
    walker.advance(start);
  }
  if (role.fallsThrough) yield walker.statements(node, role.body);
  else for (const part of walker.file.statements(node, role.body)) yield walker.statement(part, true);
  if (open && !role.fallsThrough) walker.goTo(open.end);
}

/** Leads from the cases before this one to its `start`, or on to the next. */
function* tryCase(walker: Walker, node: number, role: Case, open: OpenSwitch, start: number): Walk {
  const { file, points } = walker;
  const values = file.parts(node, role.values);
  const patterns = file.parts(node, role.pattern);
  walker.at = walker.point(open.subject);
  for (const [from, kind] of open.untried) points.link(from, walker.at, kind);
  if (patterns.length > 0) {
    // A pattern that does not fit binds nothing.
    const step = walker.endStep(patterns[0]);
    const isIrrefutable = patterns.length === 1 && role.irrefutable?.test(file.tree.textOf(patterns[0]));
    open.untried = isIrrefutable ? [] : [[step, IF_FALSE]];
    walker.advance(walker.point(), IF_TRUE);
    yield walker.values(patterns, patterns[0], open.sources);
  } else if (open.subject === NONE) {
    for (const value of values) {
      const next = walker.point();
      yield walker.test(value, start, next);
      walker.at = next;
    }
    open.untried = [[walker.at, NEXT]];
    return;
  } else {
    yield walker.values(values, open.subject);
    open.untried = [[walker.advance(walker.point(open.subject)), NEXT]];
  }
  for (const value of [...values, ...patterns]) points.link(startOf(walker, open, file.tree.textOf(value)), start);
  const guard = file.parts(node, role.guard).at(0);
  if (guard === undefined) return points.link(walker.at, start);
  const refused = walker.point();
  yield walker.test(guard, start, refused);
  open.untried.push([refused, NEXT]);
}
