import type { Tree, TreeNode } from "../tree/tree.js";
import type { CompiledFunctionRule, Syntax } from "./syntax.js";

export interface Parameter {
  /** Null where the language lets a parameter go unnamed. */
  readonly name: string | null;
  readonly type: string | null;
}

export interface Enclosing {
  /** Such as `class`, `interface`, `enum`, `record`, `anonymous class` or `function`. */
  readonly kind: string;
  readonly name: string | null;
}

/** What is known of a function, the same under every parser. Its nodes are those of the file's tree. */
export interface FunctionInfo {
  readonly node: TreeNode;
  readonly nameNode: TreeNode;
  readonly body: TreeNode | null;
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly returnType: string | null;
  readonly modifiers: readonly string[];
  /** Names as written, without `@` or arguments. */
  readonly annotations: readonly string[];
  readonly enclosing: Enclosing | null;
  readonly isConstructor: boolean;
  /** It has no body, or one of nothing but punctuation and comments. */
  readonly isBlank: boolean;
}

/** Every named function of a file, nested and bodiless ones included, in source order. */
export function splitFunctions(tree: Tree, syntax: Syntax): FunctionInfo[] {
  const { functions } = syntax;
  const { type, nodeCount } = tree;
  const found: FunctionInfo[] = [];
  for (let node = 0; node < nodeCount; node++) {
    const rule = type[node] < functions.length ? functions[type[node]] : undefined;
    if (rule === undefined) continue;
    const name = rule.name.first(tree, node);
    if (name >= 0) found.push(describe(tree, syntax, rule, node, name));
  }
  return found;
}

function describe(tree: Tree, syntax: Syntax, rule: CompiledFunctionRule, node: number, name: number): FunctionInfo {
  const body = rule.body.first(tree, node);
  return {
    node: tree.node(node),
    nameNode: tree.node(name),
    body: body < 0 ? null : tree.node(body),
    name: spell(tree, syntax, name),
    parameters: rule.parameters.all(tree, node).map((parameter) => describeParameter(tree, syntax, parameter)),
    returnType: spellAll(tree, syntax, rule.returnType.all(tree, node)),
    modifiers: rule.modifiers.all(tree, node).map((modifier) => spell(tree, syntax, modifier)),
    annotations: rule.annotations.all(tree, node).map((annotation) => spell(tree, syntax, annotation)),
    enclosing: findEnclosing(tree, syntax, node),
    isConstructor: rule.isConstructor.first(tree, node) >= 0,
    isBlank: body < 0 || isBlank(tree, syntax, body),
  };
}

function describeParameter(tree: Tree, syntax: Syntax, node: number): Parameter {
  const rule = syntax.parameters[tree.type[node]];
  if (!rule) return { name: spell(tree, syntax, node), type: null };
  return {
    name: spellAll(tree, syntax, rule.name.all(tree, node)),
    type: spellAll(tree, syntax, rule.type.all(tree, node)),
  };
}

function findEnclosing(tree: Tree, syntax: Syntax, node: number): Enclosing | null {
  for (let above = tree.parent[node]; above >= 0; above = tree.parent[above]) {
    const rule = syntax.enclosing[tree.type[above]];
    if (rule) return { kind: rule.kind, name: spellAll(tree, syntax, rule.name.all(tree, above)) };
    const name = syntax.functions[tree.type[above]]?.name.first(tree, above) ?? -1;
    if (name >= 0) return { kind: "function", name: spell(tree, syntax, name) };
  }
  return null;
}

function isBlank(tree: Tree, syntax: Syntax, body: number): boolean {
  const { size } = tree;
  // A body can be a lone expression, as in `x => x`.
  if (size[body] === 1) return tree.tokenOf(body) === null;
  for (let child = body + 1; child < body + size[body]; child += size[child]) {
    if (!syntax.isPunctuation(tree, child) && !syntax.isComment(tree, child)) return false;
  }
  return true;
}

function spellAll(tree: Tree, syntax: Syntax, nodes: readonly number[]): string | null {
  if (nodes.length === 0) return null;
  return nodes.length === 1
    ? spell(tree, syntax, nodes[0])
    : tidy(nodes.map((node) => spell(tree, syntax, node)).join(" "));
}

/** A node's source without comments and with standard spacing, so that neither the parser nor the layout shows. */
function spell(tree: Tree, syntax: Syntax, node: number): string {
  const { size, start, end, text } = tree;
  if (size[node] === 1) return tree.tokenOf(node) ?? "";
  let spelling = "";
  let from = start[node];
  for (let inner = node + 1; inner < node + size[node]; inner++) {
    if (!syntax.isComment(tree, inner)) continue;
    spelling += `${text.slice(from, start[inner])} `;
    from = end[inner];
  }
  return tidy(spelling + text.slice(from, end[node]));
}

const LOOSE_SPACE = / (?=[<>[\]().,*&])|(?<=[<[(.@*]) /g;

function tidy(spelling: string): string {
  if (!/[\s,]/.test(spelling)) return spelling;
  return spelling.replaceAll(",", ", ").replace(/\s+/g, " ").replace(LOOSE_SPACE, "");
}
