import { UsageError } from "../core/errors.js";
import type { NodeNames, Tree } from "../tree/tree.js";
import type { Selector } from "./syntax-table.js";

const ANY = -1;
const STEP = /^(!?)([^[\]]+)(?:\[(-?\d+)\])?$/;

interface Step {
  readonly axis: "children" | "parent" | "self";
  /** A type and a field for each alternative, one after the other. */
  readonly alternatives: readonly number[];
  readonly isNegated: boolean;
  readonly position: number | null;
}

/** A Selector, with its names turned into the numbers of one parser. */
export class CompiledSelector {
  private readonly paths: readonly (readonly Step[])[];
  private readonly hook: Exclude<Selector, string | readonly string[]> | null;

  constructor(
    selector: Selector | undefined,
    names: NodeNames,
    private readonly isComment: Uint8Array,
  ) {
    this.hook = typeof selector === "function" ? selector : null;
    const paths = typeof selector === "function" ? [] : [selector ?? []].flat();
    this.paths = paths.map((path) => path.split("/").map((step) => compileStep(step, path, names)));
  }

  all(tree: Tree, node: number): number[] {
    if (this.hook) return [this.hook(tree.node(node)) ?? []].flat().map(({ index }) => index);
    const picked: number[] = [];
    for (const path of this.paths) {
      let nodes = [node];
      for (let at = 0; at < path.length; at++) {
        const next = at === path.length - 1 ? picked : [];
        for (const from of nodes) this.take(tree, from, path[at], next);
        nodes = next;
      }
    }
    return picked;
  }

  /** -1 where nothing is picked. */
  first(tree: Tree, node: number): number {
    const picked = this.all(tree, node);
    return picked.length > 0 ? picked[0] : -1;
  }

  private take(tree: Tree, node: number, step: Step, picked: number[]): void {
    if (step.axis !== "children") {
      const target = step.axis === "self" ? node : tree.parent[node];
      if (target >= 0) picked.push(target);
      return;
    }
    const { type, field, size } = tree;
    const before = picked.length;
    for (let child = node + 1; child < node + size[node]; child += size[child]) {
      if (matches(step.alternatives, type[child], field[child]) === step.isNegated) continue;
      if (!this.isComment[type[child]]) picked.push(child);
    }
    if (step.position !== null) {
      const chosen = picked.splice(before).at(step.position);
      if (chosen !== undefined) picked.push(chosen);
    }
  }
}

function matches(alternatives: readonly number[], type: number, field: number): boolean {
  for (let at = 0; at < alternatives.length; at += 2) {
    const hasType = alternatives[at] === ANY || alternatives[at] === type;
    if (hasType && (alternatives[at + 1] === ANY || alternatives[at + 1] === field)) return true;
  }
  return false;
}

function compileStep(step: string, path: string, names: NodeNames): Step {
  if (step === "." || step === "..") {
    return { axis: step === "." ? "self" : "parent", alternatives: [], isNegated: false, position: null };
  }
  const [, negation, tests, position] = STEP.exec(step) ?? [];
  if (!tests) throw new UsageError(`"${step}" in the path "${path}" is not a step such as type, @field or *[0].`);
  const alternatives = tests.split("|").flatMap((test) => {
    const [type, field] = test.split("@");
    return [type === "" || type === "*" ? ANY : names.types.intern(type), field ? names.fields.intern(field) : ANY];
  });
  return { axis: "children", alternatives, isNegated: negation === "!", position: position ? Number(position) : null };
}
