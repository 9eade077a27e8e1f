// Resolves each name to its declaration. It sees one file and no types, so an inherited member is a free name.
import { selectorFor } from "../parsers/selector.js";
import type { Paths } from "../parsers/syntax-table.js";
import type { Tree } from "../tree/tree.js";
import type { DeclarationRule, ScopeKind, ScopeRules } from "./rules.js";

export interface Variable {
  readonly name: string;
  readonly kind: DeclarationRule["kind"];
  /** The leaf that first declares it, and the node of its scope. */
  readonly declaration: number;
  readonly scope: number;
  /** Every leaf that names it, in order. */
  readonly mentions: number[];
}

export interface Variables {
  readonly all: readonly Variable[];
  /** By leaf. A member or a free name has none. */
  readonly byLeaf: ReadonlyMap<number, Variable>;
}

interface Scope {
  readonly node: number;
  readonly kind: ScopeKind;
  readonly around: Scope | undefined;
  /** By name. A variable is visible from the node `from` up to, but not including, the node `until`. */
  readonly declared: Map<string, { readonly variable: Variable; readonly from: number; readonly until: number }[]>;
  /** For each `global` or `nonlocal` name, the scope in which to look it up. */
  readonly escaped: Map<string, Scope | undefined>;
}

export function findVariables(tree: Tree, rules: ScopeRules): Variables {
  const scopes = scopesOfNodes(tree, rules);
  const declarations = declarationsByNode(tree, rules);
  const isName = flagsAt(tree, rules.names);
  const [isPattern, isMember] = [flagsAt(tree, rules.patterns), flagsAt(tree, rules.members)];
  const [isGlobal, isNonlocal] = [flagsAt(tree, rules.global), flagsAt(tree, rules.nonlocal)];
  const all: Variable[] = [];
  const byLeaf = new Map<number, Variable>();
  const names: number[] = [];
  for (let leaf = 0; leaf < tree.nodeCount; leaf++) {
    if (!isName[leaf]) continue;
    const scope = scopes[leaf];
    if (scope.around && (isGlobal[leaf] || isNonlocal[leaf])) {
      scope.escaped.set(tree.textOf(leaf), isGlobal[leaf] ? scopes[0] : scope.around);
    }
    let declared = leaf;
    while (isPattern[declared]) declared = tree.parent[declared];
    const rule = declarations.get(declared);
    if (!rule && (isMember[leaf] || rules.isMember?.(tree.node(leaf)))) continue;
    names.push(leaf);
    const variable = rule && declare(tree, leaf, scope, rule);
    if (variable) byLeaf.set(leaf, variable);
    if (variable?.declaration === leaf) all.push(variable);
  }
  // A second pass, since a hoisted name may be used before its declaration.
  for (const leaf of names) {
    const variable = byLeaf.get(leaf) ?? lookUp(tree.textOf(leaf), leaf, scopes[leaf], rules);
    if (!variable) continue;
    byLeaf.set(leaf, variable);
    variable.mentions.push(leaf);
  }
  return { all, byLeaf };
}

function nodesAt(tree: Tree, paths: Paths): number[] {
  return selectorFor(paths, tree).anywhere(tree);
}

/** 1 for each node that the paths pick. A Set would cost a hash for each node that is added or tested. */
function flagsAt(tree: Tree, paths: Paths | undefined): Uint8Array {
  const flags = new Uint8Array(tree.nodeCount);
  for (const node of paths ? nodesAt(tree, paths) : []) flags[node] = 1;
  return flags;
}

function scopesOfNodes(tree: Tree, rules: ScopeRules): Scope[] {
  const open = (node: number, kind: ScopeKind, around?: Scope): Scope => {
    return { node, kind, around, declared: new Map(), escaped: new Map() };
  };
  const isOutside = flagsAt(tree, rules.outside);
  const kinds = new Array<ScopeKind | undefined>(tree.nodeCount);
  for (const [kind, paths] of Object.entries(rules.scopes)) {
    // Only inner nodes, since a keyword such as `class` has the same type as the node that it begins.
    for (const node of nodesAt(tree, paths)) if (tree.size[node] > 1) kinds[node] = kind as ScopeKind;
  }
  const scopes = [open(0, "function")];
  for (let node = 1; node < tree.nodeCount; node++) {
    const ofParent = scopes[tree.parent[node]];
    const scope = (isOutside[node] && ofParent.around) || ofParent;
    const kind = kinds[node];
    scopes.push(kind ? open(node, kind, scope) : scope);
  }
  return scopes;
}

function declarationsByNode(tree: Tree, rules: ScopeRules): Map<number, DeclarationRule> {
  const found = new Map<number, DeclarationRule>();
  for (const rule of rules.declarations) {
    for (const node of nodesAt(tree, rule.at)) {
      if (!found.has(node) && (rule.when?.(tree.node(node)) ?? true)) found.set(node, rule);
    }
  }
  return found;
}

/** Undefined for a name that is `global` or `nonlocal` here. */
function declare(tree: Tree, leaf: number, inner: Scope, rule: DeclarationRule): Variable | undefined {
  const { kind, isHoisted, skipsBlocks, from, until } = rule;
  const name = tree.textOf(leaf);
  let scope = inner;
  while (skipsBlocks && scope.kind === "block") scope = scope.around as Scope;
  if (scope.escaped.has(name)) return undefined;
  const namesakes = scope.declared.get(name) ?? [];
  scope.declared.set(name, namesakes);
  if (isHoisted && namesakes.length > 0) return namesakes[0].variable;
  const variable = { name, kind, declaration: leaf, scope: scope.node, mentions: [] };
  const [first, last] = [from, until].map((paths) =>
    paths ? selectorFor(paths, tree).all(tree, scope.node).at(0) : undefined,
  );
  namesakes.push({ variable, from: isHoisted ? 0 : (first ?? leaf), until: last ? last + tree.size[last] : Infinity });
  return variable;
}

function lookUp(name: string, leaf: number, inner: Scope, { hidesClasses }: ScopeRules): Variable | undefined {
  for (let scope: Scope | undefined = inner; scope; scope = scope.escaped.get(name) ?? scope.around) {
    if (hidesClasses && scope.kind === "class" && scope !== inner) continue;
    const found = scope.declared.get(name)?.findLast(({ from, until }) => from <= leaf && leaf < until);
    if (found) return found.variable;
  }
  return undefined;
}
