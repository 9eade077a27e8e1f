// One walk over a function builds its points, whatever its language. It keeps the point that was reached last. A plain
// expression adds its reads in source order, and a node with a role has the walk of that role.
import type { Paths } from "../../parsers/syntax-table.js";
import { assignment, deletion } from "./forms/assignments.js";
import { branch, caseOf, logical, switchOf } from "./forms/branches.js";
import { tryOf } from "./forms/exceptions.js";
import { defer, innerFunction, outermost } from "./forms/functions.js";
import { jump, labelled } from "./forms/jumps.js";
import { comprehension, loop } from "./forms/loops.js";
import { sequence } from "./forms/statements.js";
import { NONE } from "./digraph.js";
import { IF_FALSE, IF_TRUE, READ, WRITE } from "./points.js";
import type { Logical, Role } from "./roles.js";
import { run, Walker, type Walk } from "./walker.js";

type RoleName = Role["role"];

/** In an expression, these are no different from a node with no role. */
const PLAIN = new Set<RoleName>(["group", "not", "true", "false", "catch"]);
/** These are made of steps, and so are none themselves. */
const COMPOUND = new Set<RoleName>(["block", "and", "or", "orElse", "branch", "loop", "switch", "case", "try"]);

export class PointBuilder extends Walker {
  /** The statements that the rules do not know. */
  readonly unknown = new Set<number>();

  build(): void {
    run(outermost(this));
  }

  *range(first: number, end: number): Walk {
    // A call throws after its operands have been evaluated.
    const throwsAt: number[] = [];
    for (let node = this.plainFrom(first, first, end, throwsAt); node < end;) {
      const role = this.file.roleOf(node);
      if (role && !PLAIN.has(role.role)) yield this.form(node, role, node);
      else yield this.value(this.file.displaced.get(node) as number);
      node = this.plainFrom(node + this.file.tree.size[node], first, end, throwsAt);
    }
  }

  /** Evaluates a range from `start` up to the next node that has a walk of its own, and returns that node or `end`. */
  private plainFrom(start: number, first: number, end: number, throwsAt: number[]): number {
    const { file } = this;
    const { size } = file.tree;
    const hasImplied = file.variables.implied.size > 0;
    const hasDisplaced = file.displaced.size > 0;
    for (let node = start; ;) {
      for (; throwsAt.length > 0 && throwsAt[throwsAt.length - 1] <= node; throwsAt.pop()) this.mayThrow();
      if (node >= end) return end;
      const role = file.roleOf(node);
      const variable = role ? undefined : this.variableAt(node);
      const isSkipped = file.isOutside[node] > 0 && !(node === first && node + size[node] === end);
      if (isSkipped) {
        node += size[node];
      } else if (role && !PLAIN.has(role.role)) {
        return node;
      } else if (variable) {
        this.access(variable, node, file.isWritten[node] ? WRITE : READ);
        node += size[node];
      } else if (hasDisplaced && file.displaced.has(node)) {
        if (file.contains(this.root, file.displaced.get(node) as number)) return node;
        node += size[node];
      } else {
        if (hasImplied) this.accessImplied(node);
        if (file.mayThrow[node] === 1 && this.frame.handler !== undefined) throwsAt.push(node + size[node]);
        node++;
      }
    }
  }

  *statement(node: number, isOperand = false): Walk {
    const { file } = this;
    const inner = this.unwrap(node);
    const role = file.roleOf(inner);
    if (role && (COMPOUND.has(role.role) || role.role === "jump" || (role.role === "assignment" && role.otherwise))) {
      yield this.form(inner, role, node);
      return;
    }
    const isKnown = isOperand || file.roleOf(node) || file.isKnownStatement[node];
    if (!isKnown && (!file.rules.hasExpressionsAsStatements || file.tree.typeOf(node) === "ERROR"))
      this.unknown.add(node);
    yield this.values([node], node);
    this.endStep(node, role?.role === "function" ? file.parts(inner, role.body).at(0) : NONE);
  }

  statements(node: number, paths: Paths | undefined): Walk {
    return sequence(this, this.file.statements(node, paths));
  }

  *test(outer: number, ifTrue: number, ifFalse: number): Walk {
    const { file, points } = this;
    const node = this.unwrap(outer);
    // `!x` is one condition, but `!(x && y)` is two.
    let operand = node;
    let isNegated = false;
    for (let own = this.onlyPart(operand, "not"); own !== NONE; own = this.onlyPart(operand, "not")) {
      operand = this.unwrap(own);
      isNegated = !isNegated;
    }
    const role = file.roleOf(operand);
    if (role?.role === "and" || role?.role === "or") {
      yield isNegated ? this.testEach(operand, role, ifFalse, ifTrue) : this.testEach(operand, role, ifTrue, ifFalse);
      return;
    }
    yield this.values([node], node);
    const step = this.endStep(node);
    if (role?.role !== (isNegated ? "true" : "false")) points.link(step, ifTrue, IF_TRUE);
    if (role?.role !== (isNegated ? "false" : "true")) points.link(step, ifFalse, IF_FALSE);
  }

  private *testEach(node: number, role: Logical, ifTrue: number, ifFalse: number): Walk {
    const operands = this.file.parts(node, role.operands ?? "!@operator");
    for (let at = 0; at < operands.length - 1; at++) {
      const next = this.point();
      yield role.role === "and" ? this.test(operands[at], next, ifFalse) : this.test(operands[at], ifTrue, next);
      this.at = next;
    }
    if (operands.length > 0) yield this.test(operands[operands.length - 1], ifTrue, ifFalse);
  }

  /** `step` is the node, or what wraps it. */
  private form(node: number, role: Role, step: number): Walk {
    const walk = this.walkOf(node, role, step);
    const name = role.label && this.file.textAt(node, role.label);
    return name ? labelled(this, node, name, walk) : walk;
  }

  private walkOf(node: number, role: Role, step: number): Walk {
    switch (role.role) {
      case "block":
        return this.statements(node, role.parts ?? "*");
      case "and":
      case "or":
      case "orElse":
        return logical(this, node, role);
      case "branch":
        return branch(this, node, role);
      case "loop":
        return loop(this, node, role);
      case "comprehension":
        return comprehension(this, node, role);
      case "switch":
        return switchOf(this, node, role);
      case "case":
        return caseOf(this, node, role);
      case "try":
        return tryOf(this, node, role);
      case "jump":
        return jump(this, node, role, step);
      case "defer":
        return defer(this, node, role.call);
      case "assignment":
        return assignment(this, node, role);
      case "deletion":
        return deletion(this, node);
      case "function":
        return innerFunction(this, node, role);
      default:
        return this.range(node, node);
    }
  }

  unwrap(outer: number): number {
    let node = outer;
    for (let inner = node; inner !== NONE; inner = this.onlyPart(node, "group")) node = inner;
    return node;
  }

  private onlyPart(node: number, name: "group" | "not"): number {
    const role = this.file.roleOf(node);
    if (role?.role !== name) return NONE;
    const parts = this.file.parts(node, role.parts ?? "*");
    return parts.length === 1 ? parts[0] : NONE;
  }
}
