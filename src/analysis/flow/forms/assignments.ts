import type { FileRoles } from "../file-roles.js";
import { ERASE, IF_FALSE, IF_TRUE, READ, WRITE } from "../points.js";
import type { Assignment } from "../roles.js";
import type { Walk, Walker } from "../walker.js";

export function* assignment(walker: Walker, node: number, role: Assignment): Walk {
  const { file } = walker;
  const outer = walker.owner;
  if (role.otherwise) walker.owner = node;
  let targets = file.parts(node, role.targets);
  let values = file.parts(node, role.values);
  const containers = file.rules.containers ? targets.flatMap((target) => containerOf(walker, target) ?? []) : [];
  // The parts of a target such as `a[i]` are only read.
  if (targets.length === 1 && !file.isWritten[targets[0]] && (role.reads || !file.rules.isValueFirst)) {
    yield walker.value(targets[0]);
    targets = [];
  }
  if (role.reads) for (const target of targets) accessAll(walker, target, [READ]);

  const isPaired = arePaired(file, targets, values);
  if (isPaired) {
    targets = itemsOf(file, targets);
    values = itemsOf(file, values);
  }
  const sources: number[][] = [];
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    const readBefore = walker.reads.length;
    yield walker.values([value]);
    sources.push(targets.length + containers.length > 0 ? walker.readSince(readBefore, value) : []);
  }
  if (file.mayThrow[node]) walker.mayThrow();
  if (role.otherwise) yield unlessItFits(walker, node, role);

  const before = walker.at;
  const all = isPaired ? [] : sources.length === 1 ? sources[0] : sources.flat();
  for (let at = 0; at < targets.length; at++)
    yield walker.values([targets[at]], walker.owner, isPaired ? sources[at] : all);
  if (role.isConditional && walker.at !== before) walker.points.link(before, walker.advance(walker.point()));
  for (const name of containers) create(walker, name, all);
  walker.owner = outer;
}

/** As in `a, b = b, a`. */
function arePaired(file: FileRoles, targets: number[], values: number[]): boolean {
  const count = file.rules.lists ? itemsOf(file, targets).length : 0;
  return count > 1 && count === itemsOf(file, values).length;
}

function itemsOf(file: FileRoles, nodes: number[]): number[] {
  return nodes.length === 1 && file.isList[nodes[0]] ? file.parts(nodes[0], "*") : nodes;
}

function containerOf({ file }: Walker, target: number): number | undefined {
  let node = target;
  while (file.isContainer[node + 1]) node++;
  return node === target ? undefined : node;
}

/** Whether the variable can be new here is known only once all the points are. */
function create(walker: Walker, name: number, sources: readonly number[]): void {
  const variable = walker.variableAt(name);
  if (!variable) return;
  const test = walker.advance(walker.point());
  const outerSources = walker.sources;
  walker.sources = [];
  walker.access(variable, name, WRITE);
  walker.sources = outerSources;
  walker.points.creations.set(walker.at, { test, sources });
  walker.points.link(test, walker.advance(walker.point()));
}

function* unlessItFits(walker: Walker, node: number, { otherwise }: Assignment): Walk {
  const step = walker.endStep(node, walker.file.parts(node, otherwise).at(0));
  walker.advance(walker.point(), IF_FALSE);
  // The language has seen to it that this ends in a jump.
  yield walker.statements(node, otherwise);
  walker.at = step;
  walker.advance(walker.point(), IF_TRUE);
}

export function* deletion(walker: Walker, node: number): Walk {
  const { file } = walker;
  for (const child of file.tree.childrenOf(node)) {
    for (const target of file.isList[child] ? file.tree.childrenOf(child) : [child]) {
      if (file.isWritten[target]) accessAll(walker, target, [READ, ERASE]);
      else yield walker.value(target);
    }
  }
}

function accessAll(walker: Walker, target: number, actions: readonly number[]): void {
  const { tree, isWritten } = walker.file;
  for (let node = target; node < target + tree.size[target]; node++) {
    if (!isWritten[node]) continue;
    const variable = walker.variableAt(node);
    for (const action of actions) {
      if (variable) walker.access(variable, node, action);
      else walker.accessImplied(node, action);
    }
  }
}
