// Which statements can reach their own end, and where each `break` and `continue` goes. A rewrite needs both.
import { PointBuilder } from "./build-points.js";
import { Budget } from "./budget.js";
import { NONE } from "./digraph.js";
import { FlowEdges } from "./edges.js";
import type { FileRoles } from "./file-roles.js";
import { targetOf } from "./forms/jumps.js";
import { IF_FALSE, Points } from "./points.js";
import type { Walk } from "./walker.js";

export const [NO, UNSURE, YES] = [0, 1, 2];

/** Only `finally` within `finally`, whose points are copied for each way out, comes near it. */
const EDGES_A_NODE = 20;

export interface Completions {
  /** NO, UNSURE or YES, by statement. */
  readonly completes: ReadonlyMap<number, number>;
  /** The statement that each `break` leaves, and the loop that each `continue` goes on with. */
  readonly targets: ReadonlyMap<number, number>;
  /** By statement: what a plain `break` in its place would leave. */
  readonly breakables: ReadonlyMap<number, number>;
}

class StatementBuilder extends PointBuilder {
  readonly statementPoints: { readonly node: number; readonly start: number; readonly end: number }[] = [];
  readonly targets = new Map<number, number>();
  readonly breakables = new Map<number, number>();

  override *statement(node: number, isOperand?: boolean): Walk {
    const role = this.file.roleOf(node);
    if (role?.role === "jump" && (role.to === "break" || role.to === "continue"))
      this.targets.set(node, targetOf(this, role.to, this.file.textAt(node, role.target))?.node ?? NONE);
    this.breakables.set(node, this.frame.break?.node ?? NONE);
    const start = this.advance(this.point());
    yield super.statement(node, isOperand);
    this.statementPoints.push({ node, start, end: this.at });
  }
}

/** `mayNeverFail` is asked about each condition. A statement that ends only if such a one fails is UNSURE. */
export function findCompletions(file: FileRoles, mayNeverFail: (condition: number) => boolean): Completions {
  const budget = new Budget(EDGES_A_NODE * file.tree.nodeCount);
  const points = new Points(budget);
  const builder = new StatementBuilder(file, 0, points, new FlowEdges([], budget));
  builder.build();
  const { statementPoints, targets, breakables } = builder;

  const levels = new Uint8Array(points.size);
  const spread = (start: number, level: number, isOpen: (kind: number, from: number) => boolean): void => {
    levels[start] = level;
    points.explore(start, (point, kind, from) => {
      if (levels[point] >= level || !isOpen(kind, from)) return false;
      levels[point] = level;
      return true;
    });
  };
  spread(0, UNSURE, () => true);
  // A doubt ends where the next statement starts, since the code compiles. A `finally` starts however its `try` ends.
  const isInFinally = new Uint8Array(points.size);
  for (const { first, end } of points.finallyCopies) isInFinally.fill(1, first, end);
  for (const { start } of statementPoints) {
    if (levels[start] === UNSURE && !isInFinally[start])
      spread(start, YES, (kind, from) => kind !== IF_FALSE || !mayNeverFail(points.node[from]));
  }
  const completes = new Map<number, number>();
  for (const { node, end } of statementPoints) completes.set(node, Math.max(completes.get(node) ?? NO, levels[end]));
  return { completes, targets, breakables };
}
