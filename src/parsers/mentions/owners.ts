// The names that may qualify a function: its class and that class's bases, or its module or namespace.
import type { Tree } from "../../tree/tree.js";
import type { Alias, MentionRules } from "../mention-rules.js";
import type { FunctionInfo } from "../splitter.js";
import type { Syntax } from "../syntax.js";
import { FileTypes, lastParts } from "./file-types.js";

/** What masking knows of a sample that its own text does not say. It lets that text be mined again, and masked alike. */
export interface Surroundings {
  readonly file: string;
  /** Only for a function. */
  readonly owners?: Owners;
  /** Of the line where it started. */
  readonly indentation?: string;
}

export interface Owners {
  /** Each is the last part of a qualified name. */
  readonly names: readonly string[];
  /** The bases of its class that the file shows, spelled likewise. */
  readonly bases: readonly string[];
  /** The qualifiers in it that the file shows to be no bases. */
  readonly noBases?: readonly string[];
  readonly alias?: Alias;
  readonly isMethod: boolean;
  /** Its class is declared elsewhere, or has bases, which may have their own. */
  readonly mayInherit: boolean;
}

const NOT_TYPES = new Set(["function", "namespace", "module"]);
/** Their methods belong to what is around them. */
const NAMELESS = new Set(["enum constant", "singleton class"]);

export function findOwners(info: FunctionInfo, syntax: Syntax, rules: MentionRules, file: string): Owners {
  const { tree } = info.node;
  const { enclosing, self } = info;
  const isMethod = rules.isMethod?.(info) ?? (self !== null || (enclosing !== null && !NOT_TYPES.has(enclosing.kind)));
  const declared = enclosing && !["function", "type"].includes(enclosing.kind) ? declaredName(info, syntax) : -1;
  const names = lastParts(self);
  const alias = rules.alias?.(info);
  if (alias?.holder) names.push(alias.holder);
  let bases: readonly string[] = [];
  let mayInherit = enclosing === null || enclosing.kind === "type" || enclosing.kind === "anonymous class";
  if (declared >= 0) {
    const header = readHeader(tree, declared, rules);
    names.push(...header.names);
    bases = header.bases;
    mayInherit ||= bases.length > 0;
  } else if (enclosing?.kind === "type") names.push(...lastParts(enclosing.name));
  if (rules.basesInFile && enclosing?.name) {
    bases = bases.concat(once(basesByFile, tree, rules.basesInFile).get(enclosing.name) ?? []);
  }
  let noBases: readonly string[] | undefined;
  const owner = names.at(-1);
  if (isMethod && owner !== undefined && (rules.baseCall || rules.unboundCall)) {
    const basesAt = (name: number): readonly string[] => readHeader(tree, name, rules).bases;
    const types = once(typesByFile, tree, () => new FileTypes(tree, syntax, basesAt));
    bases = bases.concat(declared < 0 ? types.ancestorsOf(owner) : bases.flatMap((base) => types.ancestorsOf(base)));
    noBases = rules.noBasesInFile?.(owner, info, types);
  }
  const { modules } = rules;
  if (modules && !isMethod) names.push(...once(modulesByFile, tree, (text) => modules(file, text)));
  if (rules.mayOverride) mayInherit &&= rules.mayOverride(info);
  return { names, bases, noBases, alias, isMethod, mayInherit };
}

type Header = Readonly<Record<"names" | "bases", readonly string[]>>;

const headersByFile = new WeakMap<Tree, Map<number, Header>>();

/** Each is read once for all the methods of its type. */
function readHeader(tree: Tree, name: number, rules: MentionRules): Header {
  const known = once(headersByFile, tree, () => new Map<number, Header>());
  const header = known.get(name) ?? {
    names: lastParts(tree.textOf(name)),
    bases: rules.bases?.read(tree.text, tree.start[name], tree.end[name]).flatMap(lastParts) ?? [],
  };
  known.set(name, header);
  return header;
}

/** The node that names the nearest type or namespace around a function, or -1. */
function declaredName({ node: { tree, index } }: FunctionInfo, syntax: Syntax): number {
  for (let above = tree.parent[index]; above >= 0; above = tree.parent[above]) {
    const rule = syntax.enclosing[tree.type[above]];
    if (!rule || NAMELESS.has(rule.kind)) continue;
    const name = rule.name.first(tree, above);
    if (name >= 0 || rule.kind !== "namespace") return name;
  }
  return -1;
}

const basesByFile = new WeakMap<Tree, ReadonlyMap<string, readonly string[]>>();
const typesByFile = new WeakMap<Tree, FileTypes>();
const modulesByFile = new WeakMap<Tree, readonly string[]>();

function once<Value>(known: WeakMap<Tree, Value>, tree: Tree, read: (text: string) => Value): Value {
  const value = known.get(tree) ?? read(tree.text);
  known.set(tree, value);
  return value;
}
