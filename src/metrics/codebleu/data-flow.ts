// Where each value comes from, as in "GraphCodeBERT: Pre-training Code Representations with Data Flow", by Guo et al.
// It imitates the published metric, and is unsound as an analysis: it ignores jumps and exceptions, and takes the first
// mention of any name, a field's or a method's too, for its definition. Use it for nothing but CodeBLEU.
import type { ScopeRules } from "../../analysis/rules.js";
import { findVariables, type Variable, type Variables } from "../../analysis/variables.js";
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
}

export type NodeTest = (node: number) => boolean;

/** Every name or literal that has a source or is one, in order. `isIgnored` is for comments. */
export function findFlows(tree: Tree, scopes: ScopeRules, rules: CodeBleuRules, isIgnored: NodeTest): Flow[] {
  const walker = new FlowWalker(tree, scopes, rules, isIgnored);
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

/** The definitions that reach a point, by variable, or by spelling where there is none. */
type Reaching = Map<Variable | string, readonly number[]>;

class FlowWalker {
  readonly flows = new Map<number, { relation: Flow["relation"]; sources: Set<number> }>();
  private readonly variables: Variables;
  private readonly names: ReadonlySet<number>;
  private reaching: Reaching = new Map();
  private isRepeating = false;

  constructor(
    private readonly tree: Tree,
    scopes: ScopeRules,
    private readonly rules: CodeBleuRules,
    private readonly isIgnored: NodeTest,
  ) {
    this.variables = findVariables(tree, scopes);
    this.names = new Set(selectorFor(scopes.names, tree).anywhere(tree));
  }

  *visit(node: number): Walk {
    const { tree, rules } = this;
    const type = tree.typeOf(node);
    if (this.isIgnored(node)) return;
    if (this.isAtom(node)) this.use(node);
    else if (type in rules.loops) yield* this.loop(node, rules.loops[type]);
    else if (type in rules.assignments) yield* this.assign(node, rules.assignments[type]);
    else if (type === "if_statement") yield* this.branch(node);
    else if (rules.updates?.includes(type) && this.pick(node, "++|--").length > 0) this.define(node, node, "computed");
    else {
      const runsFirst = (child: number): number => Number(rules.runFirst?.includes(tree.typeOf(child)) ?? false);
      yield* tree.childrenOf(node).sort((one, other) => runsFirst(other) - runsFirst(one));
    }
  }

  /** Walks the body twice, so that it sees its own definitions. The second pass walks inner loops only once. */
  private *loop(node: number, once: string | null): Walk {
    const { tree, rules } = this;
    const children = tree.childrenOf(node);
    const assignment = rules.assignments[tree.typeOf(node)] as AssignmentRule | undefined;
    const wasRepeating = this.isRepeating;
    const notRepeated = [once, assignment?.target, assignment?.value].flatMap((path) => this.pick(node, path));
    yield* this.pick(node, once);
    for (const isRepeating of wasRepeating ? [true] : [false, true]) {
      this.isRepeating = isRepeating;
      if (assignment) yield* this.assign(node, assignment);
      yield* children.filter((child) => !notRepeated.includes(child));
    }
    this.isRepeating = wasRepeating;
  }

  private *branch(node: number): Walk {
    const { tree } = this;
    const children = tree.childrenOf(node);
    const ways = this.pick(node, "@consequence|@alternative");
    yield* children.filter((child) => !ways.includes(child));
    const before = this.reaching;
    const mayPass = ways.length < 2 || tree.typeOf(ways[ways.length - 1]) === "elif_clause";
    const after: Reaching = new Map(mayPass ? before : []);
    for (const way of ways) {
      this.reaching = new Map(before);
      yield way;
      for (const [key, definitions] of this.reaching) {
        const others = after.get(key) ?? definitions;
        after.set(key, others === definitions ? others : [...new Set([...others, ...definitions])]);
      }
    }
    this.reaching = after;
  }

  private *assign(node: number, assignment: AssignmentRule): Walk {
    const { tree } = this;
    const children = tree.childrenOf(node);
    const target = this.pick(node, assignment.target).at(0);
    const value =
      this.pick(node, assignment.value).at(0) ??
      children.find((_, at) => at > 0 && tree.typeOf(children[at - 1]) === "=");
    if (value !== undefined) yield value;
    if (target === undefined) return;
    const relation = assignment.initializes ? "copied" : "computed";
    const [targets, values] = [this.partsOf(target), this.partsOf(value)];
    if (targets.length !== values.length) this.define(target, value, relation);
    else targets.forEach((part, at) => this.define(part, values[at], relation));
  }

  private pick(node: number, path: string | null | undefined): number[] {
    return path ? selectorFor(path, this.tree).all(this.tree, node) : [];
  }

  private partsOf(node: number | undefined): number[] {
    const { tree } = this;
    if (node === undefined) return [];
    if (!this.rules.tuples?.includes(tree.typeOf(node))) return [node];
    return tree.childrenOf(node).filter((child) => !"(,)".includes(tree.typeOf(child)));
  }

  private use(node: number): void {
    if (!this.isValue(node)) return;
    const definitions = this.reaching.get(this.keyOf(node));
    this.record(node, "copied", definitions ?? []);
    if (!definitions && this.names.has(node)) this.reaching.set(this.keyOf(node), [node]);
  }

  private define(target: number, value: number | undefined, relation: Flow["relation"]): void {
    const sources = value === undefined ? [] : this.valuesIn(value);
    for (const node of this.valuesIn(target)) {
      this.record(node, relation, sources);
      this.reaching.set(this.keyOf(node), [node]);
    }
  }

  private record(node: number, relation: Flow["relation"], sources: readonly number[]): void {
    const flow = this.flows.get(node) ?? { relation, sources: new Set() };
    for (const source of sources) flow.sources.add(source);
    this.flows.set(node, flow);
  }

  private valuesIn(root: number): number[] {
    const { size } = this.tree;
    const values: number[] = [];
    for (let node = root; node < root + size[root]; node += this.isAtom(node) || this.isIgnored(node) ? size[node] : 1)
      if (this.isAtom(node) && !this.isIgnored(node) && this.isValue(node)) values.push(node);
    return values;
  }

  private isAtom(node: number): boolean {
    return this.tree.size[node] === 1 || this.rules.atoms.includes(this.tree.typeOf(node));
  }

  /** Not a keyword or an operator, whose text is its type, and not a missing token, which has no text. */
  private isValue(node: number): boolean {
    const text = this.tree.textOf(node);
    return text !== "" && (text !== this.tree.typeOf(node) || this.names.has(node));
  }

  private keyOf(node: number): Variable | string {
    return this.variables.byLeaf.get(node) ?? this.tree.textOf(node);
  }
}
