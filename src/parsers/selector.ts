import { UsageError } from "../core/errors.js";
import type { NodeNames, Tree, TreeNode } from "../tree/tree.js";
import type { Paths, Selector, TypeSelector } from "./syntax-table.js";

const ANY = -1;
const STEP = /^(!?)([^[\]]+)(?:\[(-?\d+)\])?$/;

type Hook = Exclude<Selector, Paths>;

interface PathStep {
  readonly axis: "children" | "parent" | "self";
  /** A type and a field for each alternative, in turn. */
  readonly alternatives: Int32Array;
  /** The only types that it can accept. Null if it may accept any. */
  readonly types: readonly number[] | null;
  readonly isNegated: boolean;
  readonly isComment: Uint8Array;
  readonly position: number | null;
  readonly next: PathStep | null;
}

/** The nodes that the last selector picked. One array serves all, so that `first` allocates nothing. */
const picks: number[] = [];

/** A Selector, with its names turned into the numbers of one parser. */
export class CompiledSelector {
  private readonly paths: readonly (PathStep | null)[];
  private readonly hook: Hook | null;
  readonly spell: ((node: TreeNode) => string | null) | null;

  constructor(given: TypeSelector | undefined, names: NodeNames, isComment: Uint8Array) {
    const isSpelled = typeof given === "object" && "spell" in given;
    const selector = isSpelled ? undefined : given;
    this.spell = isSpelled ? given.spell : null;
    this.hook = typeof selector === "function" ? selector : null;
    const paths = typeof selector === "function" ? [] : [selector ?? []].flat();
    this.paths = Array.from(paths, (path) => compilePath(path, names, isComment));
  }

  all(tree: Tree, node: number): number[] {
    return picks.slice(0, this.pick(tree, node));
  }

  /** -1 where nothing is picked. */
  first(tree: Tree, node: number): number {
    return this.pick(tree, node) > 0 ? picks[0] : -1;
  }

  /** As `all`, but each path's first step picks among all the nodes of the tree. Not in source order. */
  anywhere(tree: Tree): number[] {
    const { nodes, starts } = nodesByType(tree);
    let count = 0;
    for (let path = 0; path < this.paths.length; path++) {
      const step = this.paths[path] as PathStep;
      if (step.types === null) count = this.followFrom(tree, nodes, 0, nodes.length, step, count);
      for (let at = 0; step.types !== null && at < step.types.length; at++) {
        const type = step.types[at];
        // A path that is compiled later may have added a type that this tree lacks.
        if (type + 1 < starts.length) count = this.followFrom(tree, nodes, starts[type], starts[type + 1], step, count);
      }
    }
    return picks.slice(0, count);
  }

  /** Follows the path from each of a stretch of `nodes` that its first step accepts. */
  private followFrom(tree: Tree, nodes: Int32Array, from: number, to: number, step: PathStep, count: number): number {
    for (let at = from; at < to; at++) {
      const node = nodes[at];
      if (accepts(step, tree.type[node], tree.field[node])) count = this.follow(tree, node, step.next, count);
    }
    return count;
  }

  /** Fills `picks`, and returns how many there are. */
  private pick(tree: Tree, node: number): number {
    if (this.hook) return callHook(this.hook, tree, node);
    let count = 0;
    for (let at = 0; at < this.paths.length; at++) count = this.follow(tree, node, this.paths[at], count);
    return count;
  }

  /** Recurses along the path, whose steps are few, not along the tree. */
  private follow(tree: Tree, node: number, step: PathStep | null, count: number): number {
    if (step === null) {
      picks[count] = node;
      return count + 1;
    }
    if (step.axis !== "children" || step.position !== null) {
      const target = onlyTarget(tree, node, step);
      return target < 0 ? count : this.follow(tree, target, step.next, count);
    }
    const { type, field, size } = tree;
    const end = node + size[node];
    for (let child = node + 1; child < end; child += size[child]) {
      if (accepts(step, type[child], field[child])) count = this.follow(tree, child, step.next, count);
    }
    return count;
  }
}

const compiled = new WeakMap<NodeNames, Map<Selector, CompiledSelector>>();

/** For rules outside a syntax table. Paths are compiled once for each parser, and may pick comments. */
export function selectorFor(paths: Selector, { names }: Tree): CompiledSelector {
  const known = compiled.get(names)?.get(paths);
  if (known) return known;
  const selector = new CompiledSelector(paths, names, new Uint8Array());
  compiled.set(names, (compiled.get(names) ?? new Map<Selector, CompiledSelector>()).set(paths, selector));
  return selector;
}

interface TypeIndex {
  /** Sorted by type, and then in their own order. */
  readonly nodes: Int32Array;
  /** Where each type starts in `nodes`, and at last where they end. */
  readonly starts: Int32Array;
}

const indexes = new WeakMap<Tree, TypeIndex>();

/** Lets a path skip the nodes that its first step cannot accept. */
function nodesByType(tree: Tree): TypeIndex {
  const index = indexes.get(tree) ?? indexByType(tree);
  indexes.set(tree, index);
  return index;
}

function indexByType({ type, nodeCount, names }: Tree): TypeIndex {
  const starts = new Int32Array(names.types.names.length + 1);
  for (let node = 0; node < nodeCount; node++) starts[type[node]]++;
  for (let own = 1; own < starts.length; own++) starts[own] += starts[own - 1];
  const nodes = new Int32Array(nodeCount);
  for (let node = nodeCount - 1; node >= 0; node--) nodes[--starts[type[node]]] = node;
  return { nodes, starts };
}

function callHook(hook: Hook, tree: Tree, node: number): number {
  const nodes = [hook(tree.node(node)) ?? []].flat();
  nodes.forEach(({ index }, at) => (picks[at] = index));
  return nodes.length;
}

function accepts({ alternatives, isNegated, isComment }: PathStep, type: number, field: number): boolean {
  for (let at = 0; at < alternatives.length; at += 2) {
    const hasType = alternatives[at] === ANY || alternatives[at] === type;
    if (hasType && (alternatives[at + 1] === ANY || alternatives[at + 1] === field))
      return !isNegated && !(type < isComment.length && isComment[type]);
  }
  return isNegated && !(type < isComment.length && isComment[type]);
}

/** Follows a step that picks at most one node. -1 if it picks none. */
function onlyTarget(tree: Tree, node: number, step: PathStep): number {
  if (step.axis !== "children") return step.axis === "self" ? node : tree.parent[node];
  const children = tree.childrenOf(node).filter((child) => accepts(step, tree.type[child], tree.field[child]));
  return children.at(step.position ?? 0) ?? -1;
}

export function isPath(path: string): boolean {
  return path.split("/").every((step) => STEP.test(step));
}

function compilePath(path: string, names: NodeNames, isComment: Uint8Array): PathStep | null {
  return path.split("/").reduceRight<PathStep | null>((next, text) => {
    const [, negation, tests, index] = STEP.exec(text) ?? [];
    if (!tests) throw new UsageError(`"${text}" in the path "${path}" is not a step such as type, @field or *[0].`);
    const axis = text === "." ? "self" : text === ".." ? "parent" : "children";
    const alternatives = (axis === "children" ? tests.split("|") : []).flatMap((alternative) => {
      const [type, field] = alternative.split("@");
      return [type === "" || type === "*" ? ANY : names.types.intern(type), field ? names.fields.intern(field) : ANY];
    });
    const isNegated = negation === "!";
    const named = new Set(alternatives.filter((_, at) => at % 2 === 0));
    const types = isNegated || named.has(ANY) ? null : [...named];
    const position = index === undefined ? null : Number(index);
    return { axis, alternatives: Int32Array.from(alternatives), types, isNegated, isComment, position, next };
  }, null);
}
