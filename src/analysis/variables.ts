// Resolves each name to its declaration. It sees one file and no types, so an inherited member is a free name.
import { firstWhere } from "../core/first-where.js";
import { memoized } from "../core/memo.js";
import { selectorFor } from "../parsers/selector.js";
import type { Paths } from "../parsers/syntax-table.js";
import type { Tree } from "../tree/tree.js";
import type { DeclarationRule, ImpliedName, ImpliedRule, ScopeKind, ScopeRules } from "./rules.js";

export interface Variable {
  readonly name: string;
  readonly kind: DeclarationRule["kind"];
  /** The leaf that first declares it, and the node of its scope. */
  readonly declaration: number;
  readonly scope: number;
  /** Every leaf that names it, in order. */
  readonly mentions: number[];
  /** The offsets at which a string spells it. */
  spellings?: number[];
}

export interface Variables {
  /** Those that a leaf declares. */
  readonly all: readonly Variable[];
  /** By leaf. A member or a free name has none. */
  readonly byLeaf: ReadonlyMap<number, Variable>;
  /** By the node that stands for them: the variables that occur with no leaf of their own. */
  readonly implied: ReadonlyMap<number, readonly Variable[]>;
  /** The leaves that are no members, in order. Those without a variable are the free names. */
  readonly names: readonly number[];
  /** 1 for each node that declares its names, be it again. */
  readonly declares: Uint8Array;
}

interface Scope {
  readonly node: number;
  readonly kind: ScopeKind;
  readonly around: Scope | undefined;
  /** For a block, the nearest function or class. */
  readonly owner: Scope | undefined;
  /** The node of the outermost scope whose names it sees. */
  readonly horizon: number;
  readonly inner: Scope[];
  /** By name. */
  readonly bindings: Map<string, Binding>;
  /** The leaves in it that name a variable and declare none. */
  readonly uses: number[];
  impliedUses?: (ImpliedName & { readonly node: number })[];
}

/** What one scope says of one name. */
interface Binding {
  readonly scope: Scope;
  /** In order. A variable is visible from the node `from` up to, but not including, the node `until`. */
  readonly declared: {
    readonly variable: Variable;
    readonly pattern: number;
    readonly from: number;
    readonly until: number;
  }[];
  /** The variable of an outer scope that it assigns. A search from deeper in stops here. */
  reused?: Variable;
  escape?: "global" | "nonlocal";
  /** That of the nearest scope around this one. */
  outer?: Binding;
}

const PARAMETER = { kind: "parameter", isHoisted: true } as const;

export function findVariables(tree: Tree, rules: ScopeRules): Variables {
  const scopes = scopesOfNodes(tree, rules);
  const declarations = rulesByNode(tree, rules.declarations);
  const isName = flagsAt(tree, rules.names);
  const isMember = flagsAt(tree, rules.members);
  const isGlobal = flagsAt(tree, rules.global);
  const isNonlocal = flagsAt(tree, rules.nonlocal);
  const all: Variable[] = [];
  const byLeaf = new Map<number, Variable>();
  const declares = new Uint8Array(tree.nodeCount);
  const names: number[] = [];
  const implied = new Map<number, Variable[]>();
  const impliedRules = rulesByNode(tree, rules.implied ?? []);
  const declaredNames = new Set<string>();
  const imply = (node: number, variable: Variable | undefined): void => {
    if (variable && !implied.get(node)?.push(variable)) implied.set(node, [variable]);
  };
  const declared = wholePatterns(tree, rules);
  const visit = (leaf: number): void => {
    const scope = scopes[leaf];
    const implies = impliedRules.size > 0 ? impliedRules.get(leaf) : undefined;
    if (implies && "names" in implies) {
      for (const own of implies.names(tree.node(leaf))) {
        if (!implies.declares) (scope.impliedUses ??= []).push({ ...own, node: leaf });
        else imply(leaf, declare(tree, own, leaf, leaf, scope, implies.declares, declaredNames));
      }
      if (implies.declares) declares[leaf] = 1;
    }
    if (!isName[leaf]) return;
    if (scope.around && (isGlobal[leaf] || isNonlocal[leaf])) {
      bindingIn(scope, tree.textOf(leaf)).escape = isGlobal[leaf] ? "global" : "nonlocal";
    }
    const ofPattern = declarations.get(declared[leaf]);
    const rule = ofPattern?.names?.test(tree.textOf(leaf)) === false ? undefined : ofPattern;
    if (!rule && (isMember[leaf] || rules.isMember?.(tree.node(leaf)))) return;
    names.push(leaf);
    if (rule && !rule.isImplicit) declares[leaf] = 1;
    const variable =
      rule && declare(tree, { name: tree.textOf(leaf) }, leaf, declared[leaf], scope, rule, declaredNames);
    if (variable) byLeaf.set(leaf, variable);
    else scope.uses.push(leaf);
    if (variable?.declaration === leaf) all.push(variable);
  };
  for (let leaf = 0; leaf < tree.nodeCount; leaf++) if (isName[leaf] || impliedRules.size > 0) visit(leaf);
  // A second pass, since a hoisted name may be used before its declaration.
  visitScopes(scopes[0], rules, (scope, lookUp) => {
    for (const leaf of scope.uses) {
      const variable = lookUp(tree.textOf(leaf), leaf, scope);
      if (variable) byLeaf.set(leaf, variable);
    }
    for (const { name, node, offset } of scope.impliedUses ?? []) {
      const variable = lookUp(name, node, scope);
      imply(node, variable);
      if (variable && offset !== undefined) (variable.spellings ??= []).push(offset);
    }
  });
  for (const [leaf, scope] of implicitParameters(tree, rules, scopes, byLeaf)) {
    const variable = declare(
      tree,
      { name: tree.textOf(leaf) },
      scope.node,
      scope.node,
      scope,
      PARAMETER,
      declaredNames,
    );
    byLeaf.set(leaf, variable as Variable);
    imply(scope.node, variable);
    declares[scope.node] = 1;
  }
  for (const [node, variables] of implied) implied.set(node, [...new Set(variables)]);
  addOfFunctions(tree, impliedRules, scopes, byLeaf, implied);
  for (const leaf of names) byLeaf.get(leaf)?.mentions.push(leaf);
  return { all, byLeaf, implied, names, declares };
}

/** For each node, the whole pattern that it is a part of, or else itself. */
function wholePatterns(tree: Tree, rules: ScopeRules): Int32Array {
  const isPattern = flagsAt(tree, rules.patterns);
  const wholes = new Int32Array(tree.nodeCount);
  for (let node = 0; node < tree.nodeCount; node++) wholes[node] = isPattern[node] ? wholes[tree.parent[node]] : node;
  return wholes;
}

function implicitParameters(
  tree: Tree,
  rules: ScopeRules,
  scopes: readonly Scope[],
  byLeaf: Variables["byLeaf"],
): [leaf: number, scope: Scope][] {
  if (!rules.implicitParameters) return [];
  const [at, names] = rules.implicitParameters;
  return nodesAt(tree, at).flatMap((node) =>
    scopes[node].uses
      .filter((leaf) => !byLeaf.has(leaf) && names.test(tree.textOf(leaf)))
      .map((leaf): [number, Scope] => [leaf, scopes[node]]),
  );
}

/** The nodes of one function share one list, so that many of them with many parameters take no quadratic memory. */
function addOfFunctions(
  tree: Tree,
  rules: ReadonlyMap<number, ImpliedRule>,
  scopes: readonly Scope[],
  byLeaf: Variables["byLeaf"],
  implied: Map<number, Variable[]>,
): void {
  const listOf = memoized((paths: Paths) =>
    memoized((owner: number) =>
      selectorFor(paths, tree)
        .all(tree, owner)
        .flatMap((leaf) => byLeaf.get(leaf) ?? []),
    ),
  );
  for (const [node, rule] of rules) {
    const variables = "ofFunction" in rule ? listOf(rule.ofFunction)((scopes[node].owner ?? scopes[node]).node) : [];
    if (variables.length > 0) implied.set(node, variables);
  }
}

export function nodesAt(tree: Tree, paths: Paths): number[] {
  return selectorFor(paths, tree).anywhere(tree);
}

/** 1 for each node that the paths pick. A Set would cost a hash for each node that is added or tested. */
export function flagsAt(tree: Tree, paths: Paths | undefined): Uint8Array {
  const flags = new Uint8Array(tree.nodeCount);
  if (paths) setFlags(flags, nodesAt(tree, paths));
  return flags;
}

export function setFlags(flags: Uint8Array, nodes: readonly number[]): void {
  for (let at = 0; at < nodes.length; at++) flags[nodes[at]] = 1;
}

function scopesOfNodes(tree: Tree, rules: ScopeRules): Scope[] {
  const isIsolated = flagsAt(tree, rules.isolated);
  const open = (node: number, kind: ScopeKind, around?: Scope): Scope => {
    const owner = kind === "block" ? (around?.owner ?? around) : undefined;
    const horizon = isIsolated[node] ? node : (around?.horizon ?? 0);
    const scope: Scope = { node, kind, around, owner, horizon, inner: [], bindings: new Map(), uses: [] };
    around?.inner.push(scope);
    return scope;
  };
  const isOutside = flagsAt(tree, rules.outside);
  const kinds = new Array<ScopeKind | undefined>(tree.nodeCount);
  for (const [kind, paths] of Object.entries(rules.scopes)) {
    // Only inner nodes, since a keyword such as `class` has the same type as the node that it begins.
    for (const node of nodesAt(tree, paths)) if (tree.size[node] > 1) kinds[node] = kind as ScopeKind;
  }
  const scopes = new Array<Scope>(tree.nodeCount);
  scopes[0] = open(0, "function");
  for (let node = 1; node < tree.nodeCount; node++) {
    const ofParent = scopes[tree.parent[node]];
    const scope = (isOutside[node] && ofParent.around) || ofParent;
    const kind = kinds[node];
    scopes[node] = kind ? open(node, kind, scope) : scope;
  }
  return scopes;
}

function rulesByNode<Rule extends DeclarationRule | ImpliedRule>(
  tree: Tree,
  rules: readonly Rule[],
): Map<number, Rule> {
  const found = new Map<number, Rule>();
  for (const rule of rules) {
    for (const node of nodesAt(tree, rule.at)) {
      if (!found.has(node) && (rule.when?.(tree.node(node)) ?? true)) found.set(node, rule);
    }
  }
  return found;
}

/** Undefined for a name that is `global` or `nonlocal` here. */
function declare(
  tree: Tree,
  { name, declaration }: ImpliedName,
  leaf: number,
  picked: number,
  inner: Scope,
  rule: Omit<DeclarationRule, "at">,
  declaredNames: Set<string>,
): Variable | undefined {
  const { kind, isHoisted, skipsBlocks, from, until, after, reuses } = rule;
  // A mention is of a block's own name, if a block has one.
  let scope = inner;
  while (rule.isImplicit && scope.owner && !scope.bindings.has(name)) scope = scope.around as Scope;
  if (skipsBlocks) scope = scope.owner ?? scope;
  const binding = bindingIn(scope, name);
  const { escape, declared: namesakes } = binding;
  if (escape) return undefined;
  if (isHoisted && namesakes.length > 0) return namesakes[0].variable;
  // Each alternative of `Ok(x) | Err(x)` declares the same variable.
  const last = namesakes.at(-1);
  if (last?.pattern === picked) return last.variable;
  const horizon = reuses === "visible" ? scope.horizon : scope.node;
  for (let at = reuses && declaredNames.has(name) ? scope : undefined; at && at.node >= horizon; at = at.around) {
    const own = at.bindings.get(name);
    const earlier = own?.declared.at(-1)?.variable ?? own?.reused;
    if (earlier) return (binding.reused = earlier);
  }
  declaredNames.add(name);
  const variable = { name, kind, declaration: declaration ?? leaf, scope: scope.node, mentions: [] };
  const first = from ? selectorFor(from, tree).all(tree, scope.node).at(0) : undefined;
  const final = until ? selectorFor(until, tree).all(tree, scope.node).at(0) : undefined;
  const before = after ? selectorFor(after, tree).first(tree, picked) : -1;
  const start = before < 0 ? (first ?? leaf) : before + tree.size[before];
  const end = final ? final + tree.size[final] : tree.nodeCount;
  const seen = rule.seenBy?.(tree.node(picked)) ?? [isHoisted ? (first ?? 0) : start, end];
  namesakes.push({ variable, pattern: picked, from: seen[0], until: seen[1] });
  return variable;
}

function bindingIn(scope: Scope, name: string): Binding {
  const binding = scope.bindings.get(name) ?? { scope, declared: [], outer: undefined };
  scope.bindings.set(name, binding);
  return binding;
}

type LookUp = (name: string, leaf: number, scope: Scope) => Variable | undefined;

/** Walks the scopes with the innermost binding of each name at hand, so that a look-up passes no scope that lacks it. */
function visitScopes(root: Scope, { hidesClasses }: ScopeRules, visit: (scope: Scope, lookUp: LookUp) => void): void {
  const innermost = new Map<string, Binding | undefined>();
  const lookUp: LookUp = (name, leaf, inner) => {
    for (let at = innermost.get(name); at; at = at.escape === "global" ? root.bindings.get(name) : at.outer) {
      if (at.scope.node < inner.horizon) break;
      if (hidesClasses && at.scope.kind === "class" && at.scope !== inner) continue;
      for (let place = firstWhere(at.declared, ({ from }) => from > leaf) - 1; place >= 0; place--)
        if (leaf < at.declared[place].until) return at.declared[place].variable;
    }
    return undefined;
  };
  const enter = (binding: Binding, name: string): void => {
    binding.outer = innermost.get(name);
    innermost.set(name, binding);
  };
  const leave = (binding: Binding, name: string): void => void innermost.set(name, binding.outer);
  const open: Scope[] = [];
  for (const waiting = [root]; waiting.length > 0;) {
    const scope = waiting.pop() as Scope;
    while (open.at(-1) !== scope.around) (open.pop() as Scope).bindings.forEach(leave);
    open.push(scope);
    scope.bindings.forEach(enter);
    visit(scope, lookUp);
    for (const inner of scope.inner) waiting.push(inner);
  }
}
