// The control-flow graph that the analyses work on. It has a point for each read and write of a variable, in the order
// of evaluation, and one for the end of each step. A step is a statement or a condition.
import type { Variable } from "../variables.js";
import type { Budget } from "./budget.js";
import { Digraph } from "./digraph.js";

/** What happens at a point. `ERASE` leaves a variable with no value. */
export const [NOTHING, STEP, READ, WRITE, ERASE] = [0, 1, 2, 3, 4];

/** Kinds of edge. `MAKES` leads from where a function is made to its start. */
export const [NEXT, IF_TRUE, IF_FALSE, THROWS, MAY_THROW, MAKES] = [0, 1, 2, 3, 4, 5];

/** These stand for nodes. */
export const [ENTRY, EXIT] = [-2, -3];

// Beside one step of a search, since a point takes memory too.
const POINT_COST = 25;

/** The function that is analysed, or one inside it. */
export interface Closure {
  readonly node: number;
  readonly around?: Closure;
  /** The point where it is made. */
  readonly made: number;
  readonly copies?: (name: string) => boolean;
}

/** The points of one copy of a `finally`. There is a copy for each way out of its `try`. */
export interface FinallyCopy {
  readonly first: number;
  readonly end: number;
  readonly startOfTry: number;
}

/** A write that happens only where its variable has no value yet. */
export interface Creation {
  /** The point before it, which both ways pass. */
  readonly test: number;
  readonly sources: readonly number[];
}

export class Points extends Digraph {
  /** By point. The owner is the step that the point is a part of. */
  readonly action: number[] = [];
  readonly node: number[] = [];
  readonly owner: number[] = [];
  readonly closure: Closure[] = [];
  /** The points at which each variable is read, written or erased. */
  readonly accesses = new Map<Variable, number[]>();
  /** By the point of the write. */
  readonly creations = new Map<number, Creation>();
  /** The inner ones first. */
  readonly finallyCopies: FinallyCopy[] = [];

  hasInnerFunctions = false;

  constructor(readonly budget: Budget) {
    super();
  }

  add(action: number, node: number, owner: number, closure: Closure): number {
    this.budget.work(POINT_COST);
    this.action.push(action);
    this.node.push(node);
    this.owner.push(owner);
    this.closure.push(closure);
    return this.addVertex();
  }
}
