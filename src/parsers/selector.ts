import { UsageError } from "../core/errors.js";
import type { NodeNames, Tree, TreeNode } from "../tree/tree.js";
import type { Selector, TypeSelector } from "./syntax-table.js";

const ANY = -1;
const STEP = /^(!?)([^[\]]+)(?:\[(-?\d+)\])?$/;

type Hook = Exclude<Selector, string | readonly string[]>;

interface Step {
  readonly axis: "children" | "parent" | "self";
  /** A type and a field for each alternative, one after the other. */
  readonly alternatives: Int32Array;
  readonly isNegated: boolean;
  readonly isComment: Uint8Array;
  readonly position: number | null;
  readonly next: Step | null;
}

const picks: number[] = [];

/** A Selector, with its names turned into the numbers of one parser. */
export class CompiledSelector {
  private readonly paths: readonly (Step | null)[];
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

  /** Fills `picks`, and returns how many there are. */
  private pick(tree: Tree, node: number): number {
    if (this.hook) return callHook(this.hook, tree, node);
    let count = 0;
    for (let at = 0; at < this.paths.length; at++) count = this.follow(tree, node, this.paths[at], count);
    return count;
  }

  /** Recurses along the path, whose steps are few, not along the tree. */
  private follow(tree: Tree, node: number, step: Step | null, count: number): number {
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

function callHook(hook: Hook, tree: Tree, node: number): number {
  const nodes = [hook(tree.node(node)) ?? []].flat();
  nodes.forEach(({ index }, at) => (picks[at] = index));
  return nodes.length;
}

function accepts({ alternatives, isNegated, isComment }: Step, type: number, field: number): boolean {
  for (let at = 0; at < alternatives.length; at += 2) {
    const hasType = alternatives[at] === ANY || alternatives[at] === type;
    if (hasType && (alternatives[at + 1] === ANY || alternatives[at + 1] === field))
      return !isNegated && !isComment[type];
  }
  return isNegated && !isComment[type];
}

/** Where a step leads that picks one node at most, or -1. */
function onlyTarget(tree: Tree, node: number, step: Step): number {
  if (step.axis !== "children") return step.axis === "self" ? node : tree.parent[node];
  const children = tree.childrenOf(node).filter((child) => accepts(step, tree.type[child], tree.field[child]));
  return children.at(step.position ?? 0) ?? -1;
}

export function isPath(path: string): boolean {
  return path.split("/").every((step) => STEP.test(step));
}

function compilePath(path: string, names: NodeNames, isComment: Uint8Array): Step | null {
  return path.split("/").reduceRight<Step | null>((next, text) => {
    const [, negation, tests, position] = STEP.exec(text) ?? [];
    if (!tests) throw new UsageError(`"${text}" in the path "${path}" is not a step such as type, @field or *[0].`);
    const axis = text === "." ? "self" : text === ".." ? "parent" : "children";
    const alternatives = (axis === "children" ? tests.split("|") : []).flatMap((alternative) => {
      const [type, field] = alternative.split("@");
      return [type === "" || type === "*" ? ANY : names.types.intern(type), field ? names.fields.intern(field) : ANY];
    });
    return {
      axis,
      alternatives: Int32Array.from(alternatives),
      isNegated: negation === "!",
      isComment,
      position: position === undefined ? null : Number(position),
      next,
    };
  }, null);
}
