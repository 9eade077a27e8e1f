// Where each value comes from, as in "GraphCodeBERT: Pre-training Code Representations with Data Flow", by Guo et al.
// It imitates the published metric, and is unsound as an analysis: it knows no scopes, jumps or exceptions, and takes the
// first mention of any name, a field's or a method's too, for its definition. Use it for nothing but CodeBLEU.
import { selectorFor } from "../../parsers/selector.js";
import type { Tree } from "../../tree/tree.js";
import type { AssignmentRule, CodeBleuRules } from "./flow-rules.js";

export interface Flow {
  /** A name or a literal. */
  readonly node: number;
  /** `copied`: a use, from the definitions that reach it, or a variable's first value. `computed`: an assignment. */
  readonly relation: "copied" | "computed";
  /** Ascending. */
  readonly sources: readonly number[];
  /** Its sources count as they stand in the code, and not as a set of names. */
  readonly keepsRepeats: boolean;
}

/** Literals that count as one value, though they have children. */
const ATOMS = ["string_literal", "string", "character_literal"];

/** Every name or literal that has a source or is one, in order. */
export function findFlows(tree: Tree, rules: CodeBleuRules): Flow[] {
  const walker = new FlowWalker(tree, rules);
  const stack = [walker.visit(0)];
  while (stack.length > 0) {
    const next = (stack.at(-1) as Walk).next();
    if (next.done) stack.pop();
    else stack.push(walker.visit(next.value));
  }
  const ascending = (nodes: Iterable<number>): number[] => [...nodes].sort((one, other) => one - other);
  const flows = Array.from(walker.flows, ([node, own]) => ({ ...own, node, sources: ascending(own.sources) }));
  const used = new Set(flows.flatMap(({ sources }) => sources));
  return flows.filter(({ node, sources }) => sources.length > 0 || used.has(node)).sort((a, b) => a.node - b.node);
}

/** Yields the nodes to visit, so that a deep tree needs no deep stack. */
type Walk = Generator<number, void>;

/** The definitions that reach a point, by their spelling. */
type Reaching = Map<string, readonly number[]>;

class FlowWalker {
  readonly flows = new Map<number, { relation: Flow["relation"]; sources: Set<number>; keepsRepeats: boolean }>();
  private reaching: Reaching = new Map();
  private isRepeating = false;

  constructor(
    private readonly tree: Tree,
    private readonly rules: CodeBleuRules,
  ) {}

  *visit(node: number): Walk {
    const { tree, rules } = this;
    const type = tree.typeOf(node);
    const assignment = Object.hasOwn(rules.assignments, type) ? rules.assignments[type] : undefined;
    if (this.isAtom(node)) return this.use(node);
    const children = tree.childrenOf(node);
    if (rules.loops.includes(type)) yield* this.twice(() => this.iterate(node, children, assignment));
    else if (assignment) yield* this.assign(node, assignment);
    else if (rules.updates?.includes(type)) this.define(node, node, {});
    else if (type === "if_statement") yield* this.branch(children);
    else if (type === "for_statement") {
      const once = children.findIndex((child) => tree.typeOf(child) === rules.forInitializer) + 1 || children.length;
      yield* children.slice(0, once);
      yield* this.twice(() => children.slice(once));
    } else {
      const runsFirst = (child: number): number => Number(rules.runFirst?.includes(tree.typeOf(child)) ?? false);
      yield* children.sort((one, other) => runsFirst(other) - runsFirst(one));
    }
  }

  /** So that a loop's body sees its own definitions. The second pass walks inner loops only once. */
  private *twice(pass: () => Iterable<number>): Walk {
    const wasRepeating = this.isRepeating;
    for (const isRepeating of wasRepeating ? [true] : [false, true]) {
      this.isRepeating = isRepeating;
      yield* pass();
    }
    this.isRepeating = wasRepeating;
  }

  private *iterate(loop: number, children: readonly number[], assignment: AssignmentRule | undefined): Walk {
    if (!assignment) return yield* children;
    yield* this.assign(loop, assignment);
    // With an `else` after it, the body is passed over.
    yield* this.pick(loop, "@body").filter((body) => body === children.at(-1));
  }

  private *branch(children: readonly number[]): Walk {
    const { tree, rules, reaching: before } = this;
    const first = children.findIndex((child) => rules.branches.includes(tree.typeOf(child)));
    const ways = first < 0 ? [children] : [children.slice(0, first), ...children.slice(first).map((child) => [child])];
    const mayPass = rules.mayPassElse ?? !children.some((child) => tree.typeOf(child).startsWith("else"));
    const after: Reaching = new Map(mayPass ? before : []);
    for (const way of ways) {
      this.reaching = new Map(before);
      yield* way;
      for (const [key, definitions] of this.reaching) {
        const others = after.get(key) ?? definitions;
        after.set(key, others === definitions ? others : [...new Set([...others, ...definitions])]);
      }
    }
    this.reaching = after;
  }

  private *assign(node: number, rule: AssignmentRule): Walk {
    const target = this.pick(node, rule.target).at(0);
    const value = this.pick(node, rule.value).at(-1);
    if (value === undefined) {
      if (target !== undefined && rule.initializes) this.define(target, undefined, rule);
      return;
    }
    const [targets, values] = [target, value].map((side) => (rule.unpacks ? this.partsOf(side) : []));
    if (targets.length > 0 && targets.length === values.length) {
      yield* values;
      targets.forEach((part, at) => this.define(part, values[at], rule));
    } else {
      yield value;
      if (target !== undefined) this.define(target, value, rule);
    }
  }

  private pick(node: number, path: string | undefined): number[] {
    return path ? selectorFor(path, this.tree).all(this.tree, node) : [];
  }

  private partsOf(node: number | undefined): number[] {
    const { tree } = this;
    return node === undefined ? [] : tree.childrenOf(node).filter((child) => tree.typeOf(child) !== ",");
  }

  private use(node: number): void {
    if (!this.isValue(node)) return;
    const text = this.tree.textOf(node);
    const definitions = this.reaching.get(text);
    this.record(node, "copied", definitions ?? []);
    if (!definitions && this.tree.typeOf(node) === "identifier") this.reaching.set(text, [node]);
  }

  private define(target: number, value: number | undefined, rule: Partial<AssignmentRule>): void {
    const sources = value === undefined ? [] : this.valuesIn(value);
    // A name that is given only keywords, as in `a = true`, has no flow of its own.
    const hasFlow = sources.length > 0 || value === undefined || rule.keepsRepeats;
    for (const node of this.valuesIn(target)) {
      if (hasFlow) this.record(node, rule.initializes ? "copied" : "computed", sources, rule.keepsRepeats);
      this.reaching.set(this.tree.textOf(node), [node]);
    }
  }

  private record(node: number, relation: Flow["relation"], sources: readonly number[], keepsRepeats = false): void {
    const earlier = this.flows.get(node);
    const flow = earlier ?? { relation, sources: new Set(), keepsRepeats };
    if (earlier) earlier.keepsRepeats = false;
    for (const source of sources) flow.sources.add(source);
    this.flows.set(node, flow);
  }

  private valuesIn(root: number): number[] {
    const { size } = this.tree;
    const values: number[] = [];
    for (let node = root; node < root + size[root]; node += this.isAtom(node) ? size[node] : 1)
      if (this.isAtom(node) && this.isValue(node)) values.push(node);
    return values;
  }

  private isAtom(node: number): boolean {
    return this.tree.size[node] === 1 || ATOMS.includes(this.tree.typeOf(node));
  }

  /** Not a keyword or an operator, whose text is its type, and not a comment that was left in. */
  private isValue(node: number): boolean {
    const type = this.tree.typeOf(node);
    return type !== "comment" && type !== this.tree.textOf(node);
  }
}
