// Which name belongs to which declaration. It knows one file and no types, so an inherited member is a free name.
import type { Tree } from "../tree/tree.js";
import { childIn, placeOf, type Declaring, type ScopeKind, type ScopeRules } from "./rules.js";

export interface Variable {
  readonly name: string;
  readonly kind: Declaring["kind"];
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
  /** With the nodes from which, and before which, each is seen. */
  readonly declared: Map<string, { readonly variable: Variable; readonly from: number; readonly until: number }[]>;
  /** Where to look for the names that it hands on. */
  readonly escaped: Map<string, Scope | undefined>;
}

export function findVariables(tree: Tree, rules: ScopeRules): Variables {
  const scopes = scopesOfNodes(tree, rules);
  const all: Variable[] = [];
  const byLeaf = new Map<number, Variable>();
  const names: number[] = [];
  for (let node = 1; node < tree.nodeCount; node++) {
    if (!rules.names.includes(tree.typeOf(node))) continue;
    const [place, name] = [placeOf(tree, node), tree.textOf(node)];
    const escape = rules.escapes?.[place];
    if (escape && scopes[node].around)
      scopes[node].escaped.set(name, escape === "outermost" ? scopes[0] : scopes[node].around);
    const declaring = declaringOf(tree, node, rules);
    if (!declaring && (rules.members.includes(place) || rules.isMember?.(tree, node))) continue;
    names.push(node);
    const variable = declaring && declare(tree, node, scopes[node], declaring);
    if (variable) byLeaf.set(node, variable);
    if (variable?.declaration === node) all.push(variable);
  }
  for (const node of names) {
    const variable = byLeaf.get(node) ?? lookUp(tree.textOf(node), node, scopes[node], rules);
    if (!variable) continue;
    byLeaf.set(node, variable);
    variable.mentions.push(node);
  }
  return { all, byLeaf };
}

function scopesOfNodes(tree: Tree, rules: ScopeRules): Scope[] {
  const open = (node: number, kind: ScopeKind, around?: Scope): Scope => {
    return { node, kind, around, declared: new Map(), escaped: new Map() };
  };
  const scopes = [open(0, "function")];
  for (let node = 1; node < tree.nodeCount; node++) {
    const ofParent = scopes[tree.parent[node]];
    const isOutside = rules.outside?.includes(placeOf(tree, node)) || rules.isOutside?.(tree, node);
    const scope = (isOutside && ofParent.around) || ofParent;
    // A keyword may have the type of what it begins.
    const kind = tree.size[node] > 1 ? rules.scopes[tree.typeOf(node)] : undefined;
    scopes.push(kind ? open(node, kind, scope) : scope);
  }
  return scopes;
}

function declaringOf(tree: Tree, leaf: number, rules: ScopeRules): Declaring | undefined {
  let node = leaf;
  while (rules.patterns.includes(placeOf(tree, node))) node = tree.parent[node];
  const declaring = rules.declarations[placeOf(tree, node)];
  return typeof declaring === "function" ? declaring(tree, node) : declaring;
}

/** Undefined where the name has been handed on to another scope. */
function declare(tree: Tree, leaf: number, inner: Scope, declaring: Declaring): Variable | undefined {
  const { kind, isHoisted, skipsBlocks, from, until } = declaring;
  const name = tree.textOf(leaf);
  let scope = inner;
  while (skipsBlocks && scope.kind === "block") scope = scope.around as Scope;
  if (scope.escaped.has(name)) return undefined;
  const namesakes = scope.declared.get(name) ?? [];
  scope.declared.set(name, namesakes);
  if (isHoisted && namesakes.length > 0) return namesakes[0].variable;
  const variable = { name, kind, declaration: leaf, scope: scope.node, mentions: [] };
  const [first, last] = [from, until].map((field) => (field ? childIn(tree, scope.node, field) : undefined));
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
