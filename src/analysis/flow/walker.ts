// The state of the walk that builds the points, and the small moves that every form is made of.
import type { Paths } from "../../parsers/syntax-table.js";
import type { Variable } from "../variables.js";
import { NONE } from "./digraph.js";
import type { FlowEdges } from "./edges.js";
import type { FileRoles } from "./file-roles.js";
import { ENTRY, MAY_THROW, NEXT, NOTHING, READ, STEP, WRITE, type Closure, type Points } from "./points.js";

/** A form does not call the walk of a part, but yields it, so that deep code needs no deep stack. */
export type Walk = Generator<Walk, void, undefined>;

export function run(walk: Walk): void {
  for (const stack = [walk]; stack.length > 0;) {
    const part = stack[stack.length - 1].next().value;
    if (part) stack.push(part);
    else stack.pop();
  }
}

/** Where a jump goes. It runs each `finally` whose `try` does not hold `node`. */
export interface Target {
  readonly point: number;
  readonly node: number;
  /** That of the same jump, one loop further out. */
  readonly outer?: Target;
}

export interface Label {
  readonly name: string;
  readonly break: Target;
  continue?: Target;
  readonly outer?: Label;
}

/** An edge that waits for its end. */
export type Loose = readonly [from: number, kind: number];

export interface OpenSwitch {
  readonly node: number;
  /** Its step. NONE if the cases' values are conditions. */
  readonly subject: number;
  readonly sources: readonly number[];
  readonly end: number;
  /** What goes on to the next case's test. */
  untried: Loose[];
  /** Where cases start, by the text of their value. That of the default is "". */
  readonly starts: Map<string, number>;
  hasDefault: boolean;
  /** Leads into the next case's body. */
  nextCase?: number;
}

export interface Handler {
  readonly point: number;
  hasThrowStatement: boolean;
}

/** The jumps that wait for a `finally`, by the point that they go to. */
export interface Cleanup {
  readonly node: number;
  readonly jumps: Map<number, { readonly start: number; readonly target: Target }>;
}

export interface OpenFunction extends Closure {
  exit: number;
  /** What leads to the exit. A point with the kind NEXT is one that has returned. */
  readonly endings: Loose[];
  /** The point of each `defer`, and that of its call. */
  readonly deferred: Map<number, number>;
  /** The last point of what is hoisted. */
  hoisted: number;
  /** The points of labels by their nodes, and their nodes by their names. */
  readonly labelPoints: Map<number, number>;
  labelNodes?: ReadonlyMap<string, number>;
}

/** What surrounds the code that is being walked. */
export interface Frame {
  readonly function: OpenFunction;
  readonly break?: Target;
  readonly continue?: Target;
  readonly yield?: Target;
  readonly redo?: Target;
  readonly retry?: Target;
  readonly labels?: Label;
  readonly switch?: OpenSwitch;
  readonly handler?: Handler;
  readonly cleanup?: Cleanup;
}

/** Names every key, so that all frames have one shape and V8 compiles their readers once. */
export function frameOf(own: OpenFunction): Frame {
  return {
    function: own,
    break: undefined,
    continue: undefined,
    yield: undefined,
    redo: undefined,
    retry: undefined,
    labels: undefined,
    switch: undefined,
    handler: undefined,
    cleanup: undefined,
  };
}

export abstract class Walker {
  /** The point that the next one follows. */
  at = NONE;
  /** The step that is being evaluated. */
  owner = ENTRY;
  frame!: Frame;
  /** Every name that has been read so far, and those that the names now written are computed from. */
  readonly reads: number[] = [];
  sources: readonly number[] = [];
  /** Every step, and the offset at which its own text ends. */
  readonly steps = new Map<number, number>();
  /** The scope of the variable of each of `reads`. */
  private readonly readScopes: number[] = [];
  private lastThrow = NONE;

  constructor(
    readonly file: FileRoles,
    readonly root: number,
    readonly points: Points,
    readonly edges: FlowEdges,
  ) {}

  /** Evaluates the nodes from `first` up to `end`, which are whole subtrees. */
  abstract range(first: number, end: number): Walk;
  /** `isOperand` says that it is an expression, such as a branch of `?:`. */
  abstract statement(node: number, isOperand?: boolean): Walk;
  abstract statements(node: number, paths: Paths | undefined): Walk;
  /** What is inside its parentheses. */
  abstract unwrap(node: number): number;
  /** Ends at one of the two points. */
  abstract test(node: number, ifTrue: number, ifFalse: number): Walk;

  value(node: number): Walk {
    return this.range(node, node + this.file.tree.size[node]);
  }

  children(node: number): Walk {
    return this.range(node + 1, node + this.file.tree.size[node]);
  }

  /** For parts that may be expressions, such as a loop's update. */
  *operands(node: number, paths: Paths | undefined): Walk {
    for (const part of this.file.parts(node, paths))
      if (this.file.roleOf(part)?.role !== "ignored") yield this.statement(part, true);
  }

  /** Evaluates the nodes as a part of the step `owner`. The names that they write are computed from `sources`. */
  *values(nodes: readonly number[], owner = this.owner, sources: readonly number[] = []): Walk {
    const { owner: outerOwner, sources: outerSources } = this;
    this.owner = owner;
    this.sources = sources;
    for (let at = 0; at < nodes.length; at++) yield this.value(nodes[at]);
    this.owner = outerOwner;
    this.sources = outerSources;
  }

  /** The names that were read since `reads` had this length, without the variables that `node` keeps to itself. */
  readSince(length: number, node: number): number[] {
    if (!this.edges.wants("computedFrom")) return [];
    const { file } = this;
    this.points.budget.work(this.reads.length - length);
    const names: number[] = [];
    for (let at = length; at < this.reads.length; at++)
      if (!file.contains(node, this.readScopes[at])) names.push(this.reads[at]);
    return names;
  }

  /** A point that nothing leads to yet. */
  point(owner = this.owner, action = NOTHING, node = NONE): number {
    return this.points.add(action, node, owner, this.frame.function);
  }

  advance(point: number, kind = NEXT): number {
    this.points.link(this.at, point, kind);
    return (this.at = point);
  }

  /** What follows is reached only if something else leads to it. */
  goTo(point: number, kind = NEXT): void {
    this.points.link(this.at, point, kind);
    this.at = this.point();
  }

  /** Ends a step. Its text ends where its `body` starts. */
  endStep(node: number, body = NONE): number {
    const { start, end } = this.file.tree;
    this.steps.set(node, body === NONE ? end[node] : start[body]);
    return this.advance(this.point(node, STEP, node));
  }

  variableAt(node: number): Variable | undefined {
    const variable = this.file.isVariable[node] ? this.file.variables.byLeaf.get(node) : undefined;
    return variable && this.isOwn(variable) ? variable : undefined;
  }

  /** Only a local or a parameter of the code that is analysed has data flow. */
  private isOwn({ kind, scope }: Variable): boolean {
    return kind !== "field" && this.file.contains(this.root, scope);
  }

  /** Reads or writes the variables that the node stands for, and that have no leaf there. */
  accessImplied(node: number, action = this.file.isWritten[node] ? WRITE : READ, owner = this.owner): void {
    const variables = this.file.variables.implied.get(node);
    if (!variables) return;
    for (const variable of variables) if (this.isOwn(variable)) this.access(variable, node, action, owner);
  }

  access(variable: Variable, name: number, action: number, owner = this.owner): void {
    const { accesses } = this.points;
    const point = this.advance(this.point(owner, action, name));
    if (!accesses.get(variable)?.push(point)) accesses.set(variable, [point]);
    if (action === READ) {
      this.reads.push(name);
      this.readScopes.push(variable.scope);
    }
    if (action === WRITE)
      for (let at = 0; at < this.sources.length; at++) this.edges.add("computedFrom", name, this.sources[at]);
  }

  /** Outside any `try`, this adds no edge: nearly every statement would have one. */
  mayThrow(owner = this.owner): void {
    const { handler } = this.frame;
    if (!handler || (this.at === this.lastThrow && this.points.owner[this.at] === owner)) return;
    this.lastThrow = this.advance(this.point(owner));
    this.points.link(this.at, handler.point, MAY_THROW);
  }

  *within(changes: Partial<Frame>, walk: Walk): Walk {
    const outer = this.frame;
    this.frame = { ...outer, ...changes };
    yield walk;
    this.frame = outer;
  }
}
