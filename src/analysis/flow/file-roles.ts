// A language's flow rules, looked up once for every node of a file.
import { sortNumbers } from "../../core/int-arrays.js";
import { memoized } from "../../core/memo.js";
import { selectorFor } from "../../parsers/selector.js";
import type { Paths, Selector } from "../../parsers/syntax-table.js";
import type { Tree } from "../../tree/tree.js";
import type { ScopeRules } from "../rules.js";
import { findVariables, flagsAt, nodesAt, setFlags, type Variables } from "../variables.js";
import type { FlowRules, Role } from "./roles.js";

const DISPLACED = 2;
const LETTER = /\p{L}/u;

/** Gives every role all the keys of the others. With one shape for each, V8 would compile their readers many times. */
const ofOneShape = memoized((roles: readonly Role[]): readonly Role[] => {
  const keys = [...new Set(roles.flatMap((role) => Object.keys(role)))];
  return roles.map((role) => Object.fromEntries(keys.map((key) => [key, role[key as keyof Role]])) as unknown as Role);
});

export class FileRoles {
  readonly variables: Variables;
  /** These have 0 for each node of which they do not hold. */
  readonly mayThrow: Uint8Array;
  readonly isKnownStatement: Uint8Array;
  readonly isList: Uint8Array;
  readonly isContainer: Uint8Array;
  /** It is among `variables.byLeaf`, which costs more to ask. */
  readonly isVariable: Uint8Array;
  /** A name that is assigned, a node that stands for such names, or a pattern that holds one. */
  readonly isWritten: Uint8Array;
  /** It does not run where it stands, as the default of a parameter may not. */
  readonly isOutside: Uint8Array;
  /** The part that is evaluated in a node's place. */
  readonly displaced = new Map<number, number>();
  /** Ascending. */
  readonly functions: number[] = [];
  private readonly roles: readonly Role[];
  /** One more than the role's place in the rules. */
  private readonly numbers: Uint8Array;

  constructor(
    readonly tree: Tree,
    readonly rules: FlowRules,
    scopes: ScopeRules,
    private readonly isComment: (node: number) => boolean,
  ) {
    this.variables = findVariables(tree, scopes);
    this.isVariable = new Uint8Array(tree.nodeCount);
    this.variables.byLeaf.forEach((_, leaf) => (this.isVariable[leaf] = 1));
    this.roles = ofOneShape(rules.roles);
    this.mayThrow = flagsAt(tree, rules.mayThrow);
    this.isKnownStatement = flagsAt(tree, rules.statements);
    this.isList = flagsAt(tree, rules.lists);
    this.isContainer = flagsAt(tree, rules.containers);
    this.numbers = new Uint8Array(tree.nodeCount);
    this.isOutside = new Uint8Array(tree.nodeCount);
    const isTarget = new Uint8Array(tree.nodeCount);
    for (let at = 0; at < this.roles.length; at++) this.assignRole(at, isTarget);
    const [places = [], parts = []] = rules.displaced?.map((paths) => nodesAt(tree, paths)) ?? [];
    for (const [at, part] of parts.slice(0, places.length).entries()) {
      this.displaced.set(places[at], part);
      this.isOutside[part] = DISPLACED;
    }
    sortNumbers(this.functions);
    this.isWritten = this.findWritten(isTarget, [rules.patterns, scopes.patterns], rules.isKey);
  }

  roleOf(node: number): Role | undefined {
    return this.numbers[node] === 0 ? undefined : this.roles[this.numbers[node] - 1];
  }

  /** In source order, without comments and punctuation. */
  parts(node: number, paths: Selector | undefined): number[] {
    if (paths === undefined) return [];
    const parts = selectorFor(paths, this.tree).all(this.tree, node);
    let count = 0;
    for (let at = 0; at < parts.length; at++) {
      const part = parts[at];
      if (!this.isComment(part) && this.isOutside[part] !== DISPLACED && !this.isPunctuation(part))
        parts[count++] = part;
    }
    while (parts.length > count) parts.pop();
    return typeof paths === "string" ? parts : sortNumbers(parts);
  }

  /** As `parts`, without keywords and what is ignored. */
  statements(node: number, paths: Paths | undefined): number[] {
    return this.parts(node, paths).filter((part) => {
      const role = this.roleOf(part);
      return role ? role.role !== "ignored" : this.isKnownStatement[part] || !this.isToken(part);
    });
  }

  textAt(node: number, paths: Paths | undefined): string | undefined {
    const part = paths === undefined ? -1 : selectorFor(paths, this.tree).first(this.tree, node);
    return part < 0 ? undefined : this.tree.textOf(part);
  }

  contains(node: number, inner: number): boolean {
    return node <= inner && inner < node + this.tree.size[node];
  }

  private assignRole(number: number, isTarget: Uint8Array): void {
    const role = this.roles[number];
    for (const node of nodesAt(this.tree, role.at)) {
      if (this.numbers[node] > 0 || !this.fits(role, node)) continue;
      this.numbers[node] = number + 1;
      if ("targets" in role) setFlags(isTarget, this.parts(node, role.targets));
      if (role.role !== "function") continue;
      this.functions.push(node);
      setFlags(this.isOutside, this.parts(node, role.outside));
    }
  }

  private fits({ role, where, when }: Role, node: number): boolean {
    // A keyword such as `if` may have the same type as the node that it begins.
    if (role !== "true" && role !== "false" && role !== "ignored" && this.isToken(node)) return false;
    if (where && !where[1].test(this.textAt(node, where[0]) ?? "")) return false;
    return when?.(this.tree.node(node)) ?? true;
  }

  /** A keyword or a sign: its type is its text. */
  private isToken(node: number): boolean {
    const { size, start, end, text } = this.tree;
    if (size[node] > 1) return false;
    const type = this.tree.typeOf(node);
    return start[node] === end[node] || (type.length === end[node] - start[node] && text.startsWith(type, start[node]));
  }

  private isPunctuation(node: number): boolean {
    return this.isToken(node) && this.tree.typeOf(node) !== "_" && !LETTER.test(this.tree.typeOf(node));
  }

  private findWritten(
    isTarget: Uint8Array,
    patterns: readonly (Paths | undefined)[],
    isKey: FlowRules["isKey"],
  ): Uint8Array {
    const { tree, variables } = this;
    const [own, shared] = patterns.map((paths) => flagsAt(tree, paths));
    for (let node = 1; node < tree.nodeCount; node++)
      if ((own[node] && !isKey?.(tree.node(node))) || shared[node]) isTarget[node] |= isTarget[tree.parent[node]];
    const isWritten = new Uint8Array(tree.nodeCount);
    const mark = (_: unknown, leaf: number): void => {
      if (!isTarget[leaf] && !variables.declares[leaf]) return;
      isWritten[leaf] = 1;
      for (let node = leaf; (own[node] || shared[node]) && !isWritten[tree.parent[node]]; node = tree.parent[node])
        isWritten[tree.parent[node]] = 1;
    };
    variables.byLeaf.forEach(mark);
    variables.implied.forEach(mark);
    return isWritten;
  }
}
