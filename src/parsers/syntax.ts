import { COLLAPSE, DROP, KEEP, SPLIT, VERBATIM } from "../tree/projection.js";
import type { NodeNames, Tree, TreeNode } from "../tree/tree.js";
import { DelimiterRule } from "./delimiters.js";
import { CompiledSelector } from "./selector.js";
import { mapFunctionParts, type FunctionRule, type SyntaxTable, type TypeSelector } from "./syntax-table.js";

/** Indexed by node type. */
type ByType<Rule> = readonly (Rule | undefined)[];

export type CompiledFunctionRule = Readonly<Record<keyof FunctionRule, CompiledSelector>>;

export interface Drops {
  readonly punctuation: "drop" | "keep";
  readonly comments: "drop" | "keep";
}

const PLAIN = 0;
const COMMENT = 1;
const STRING = 2;
const PUNCTUATION = 3;
const SOMETIMES_PUNCTUATION = 4;
const UNPARSED = 5;

const NOT_ONE_WORD = /\W/;

/** A SyntaxTable, ready to apply to the trees of one parser. */
export class Syntax {
  readonly functions: ByType<CompiledFunctionRule>;
  readonly parameters: ByType<{ readonly name: CompiledSelector; readonly type: CompiledSelector }>;
  readonly enclosing: ByType<{ readonly kind: string; readonly name: CompiledSelector }>;
  readonly calls: ByType<{ readonly name: CompiledSelector; readonly receiver: CompiledSelector }>;
  readonly ownReceivers?: readonly string[];
  /** Whether a function's name may have a type that ordinary names lack. */
  readonly hasSpecialNames: boolean;
  private readonly plainName?: string;
  private readonly specialNames: ReadonlyMap<string, string | ((name: TreeNode) => string)>;
  private readonly punctuationParents: ByType<readonly number[]>;
  private readonly meaningful: ByType<(tree: Tree, delimiter: number) => boolean>;
  private readonly verbatim: ByType<(literal: TreeNode) => boolean>;
  private readonly interpolations: readonly number[];
  private readonly roles: Uint8Array;
  private readonly hasDocstrings: boolean;

  constructor(table: SyntaxTable, names: NodeNames) {
    const ids = (types: readonly string[] = []): number[] => types.map((type) => names.types.intern(type));
    const byType = <Rule, Compiled>(
      rules: Readonly<Record<string, Rule>> | undefined,
      compile: (rule: Rule) => Compiled,
    ): ByType<Compiled> => {
      const entries = new Map(Object.entries(rules ?? {}).map(([type, rule]) => [ids([type])[0], compile(rule)]));
      return names.types.names.map((_, type) => entries.get(type));
    };

    const roleTypes = [
      [COMMENT, ids(table.comments)],
      [STRING, ids(table.strings)],
      [STRING, ids(Object.keys(table.verbatim ?? {}))],
      [UNPARSED, ids(table.unparsed)],
      [SOMETIMES_PUNCTUATION, ids(Object.keys(table.punctuationUnder ?? {}))],
      [PUNCTUATION, ids(table.punctuation)],
    ] as const;
    this.roles = new Uint8Array(names.types.names.length);
    for (const [role, types] of roleTypes) for (const type of types) this.roles[type] = role;
    this.punctuationParents = byType(table.punctuationUnder, ids);
    this.meaningful = byType(table.meaningful, (rule) => {
      if (rule === true) return () => true;
      if (typeof rule === "function") return (tree: Tree, delimiter: number) => rule(tree.node(delimiter));
      const types = ids(rule);
      return (tree: Tree, delimiter: number) => types.includes(tree.type[delimiter]);
    });
    this.verbatim = byType(table.verbatim, (rule) => (rule === true ? () => true : rule));
    this.interpolations = ids(table.interpolations);
    this.hasDocstrings = Object.values(table.functions).some(({ doc }) => doc !== undefined);
    this.ownReceivers = table.ownReceivers;
    this.plainName = table.plainName;
    this.specialNames = new Map(Object.entries(table.specialNames ?? {}));
    this.hasSpecialNames = this.plainName !== undefined || this.specialNames.size > 0;

    const isComment = this.roles.map((role) => Number(role === COMMENT));
    const select = (selector?: TypeSelector): CompiledSelector => new CompiledSelector(selector, names, isComment);
    this.functions = byType(table.functions, (rule) =>
      mapFunctionParts((part) => select(rule[part] === true ? "." : rule[part] || undefined)),
    );
    this.parameters = byType(table.parameters, (rule) => ({ name: select(rule.name), type: select(rule.type) }));
    this.enclosing = byType(table.enclosing, (rule) => ({ kind: rule.kind, name: select(rule.name) }));
    this.calls = byType(table.calls, (rule) => ({ name: select(rule.name), receiver: select(rule.receiver) }));
  }

  isComment(tree: Tree, node: number): boolean {
    return this.roles[tree.type[node]] === COMMENT;
  }

  isString(tree: Tree, node: number): boolean {
    return this.roles[tree.type[node]] === STRING;
  }

  /** Whether a node has the type of an ordinary name, or of a special one. */
  isName(tree: Tree, node: number): boolean {
    return tree.typeOf(node) === this.plainName || this.plainTypeOf(tree, node) !== tree.type[node];
  }

  /** The type that an ordinary name would have in the place of this one. */
  plainTypeOf(tree: Tree, name: number): number {
    const type = tree.typeOf(name);
    // A keyword's or a sign's type is its text. So is that of a method called `field_identifier`, which is neither.
    const isKeyword = type === tree.textOf(name) && !type.includes("_");
    const plain = this.specialNames.get(type) ?? (isKeyword ? this.plainName : undefined);
    if (plain === undefined) return tree.type[name];
    return tree.names.types.intern(typeof plain === "string" ? plain : plain(tree.node(name)));
  }

  /** Whether a node is a delimiter. `actions` says which of those may go. */
  isPunctuation(tree: Tree, node: number): boolean {
    const role = this.roles[tree.type[node]];
    return role === PUNCTUATION || (role === SOMETIMES_PUNCTUATION && this.isToldByParent(tree, node));
  }

  isToldByParent({ type, parent }: Tree, node: number): boolean {
    return node > 0 && (this.punctuationParents[type[node]]?.includes(type[parent[node]]) ?? false);
  }

  /** What `project` is to do with each node of a file's tree, masks aside. `prose` gets the comments and docstrings. */
  actions(tree: Tree, drops: Drops, prose: number[] = []): Uint8Array {
    const actions = new Uint8Array(tree.nodeCount);
    const delimiters = new DelimiterRule(tree, actions, this);
    this.chooseActions(tree, actions, drops, delimiters, prose);
    delimiters.finish();
    if (this.hasDocstrings && drops.comments === "drop") this.dropDocstrings(tree, actions, prose);
    return actions;
  }

  /** Apart from `actions`, since V8 compiles this loop before the code after it has run, and would then start again. */
  private chooseActions(
    tree: Tree,
    actions: Uint8Array,
    drops: Drops,
    delimiters: DelimiterRule,
    prose: number[],
  ): void {
    const { roles } = this;
    const { type, size, parent, nodeCount } = tree;
    const dropsPunctuation = drops.punctuation === "drop";
    const commentAction = drops.comments === "drop" ? DROP : COLLAPSE;
    for (let node = 0; node < nodeCount; node++) {
      const role = type[node] < roles.length ? roles[type[node]] : PLAIN;
      if (role === PLAIN) continue;
      if (role === COMMENT) {
        actions[node] = commentAction;
        prose.push(node);
      } else if (role === STRING) this.chooseForString(tree, actions, node);
      else if (role === UNPARSED) actions[node] = size[node] > 1 || NOT_ONE_WORD.test(tree.textOf(node)) ? SPLIT : KEEP;
      else if (dropsPunctuation && node > 0 && this.isPunctuation(tree, node)) {
        if (this.meaningful[type[parent[node]]]?.(tree, node)) continue;
        actions[node] = DROP;
        delimiters.judge(node);
      }
    }
  }

  private chooseForString(tree: Tree, actions: Uint8Array, node: number): void {
    const isVerbatim = this.verbatim[tree.type[node]]?.(tree.node(node)) ?? false;
    if (!this.isInterpolated(tree, node)) {
      if (isVerbatim) actions[node] = VERBATIM;
      else if (tree.size[node] > 1) actions[node] = COLLAPSE;
    } else if (isVerbatim) {
      for (const part of tree.childrenOf(node)) {
        if (tree.size[part] === 1 && !this.isPunctuation(tree, part)) actions[part] = VERBATIM;
      }
    }
  }

  /** Docstrings go with the comments, since they often spell out the function's name. */
  private dropDocstrings(tree: Tree, actions: Uint8Array, prose: number[]): void {
    for (let node = 0; node < tree.nodeCount; node++) {
      const rule = this.functions[tree.type[node]];
      const doc = rule && rule.name.first(tree, node) >= 0 ? rule.doc.first(tree, node) : -1;
      if (doc < 0) continue;
      actions[doc] = DROP;
      prose.push(doc);
    }
  }

  private isInterpolated({ type, size }: Tree, node: number): boolean {
    for (let inner = node + 1; inner < node + size[node]; inner++) {
      if (this.interpolations.includes(type[inner])) return true;
    }
    return false;
  }
}
