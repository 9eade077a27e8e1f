import type { Tree, TreeNode } from "../tree/tree.js";
import type { CompiledSelector } from "./selector.js";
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
  /** Its docstring, in a language where that is code and not a comment. */
  readonly docNode: TreeNode | null;
  /** Its name for the object itself, where the author picks one, as for a Go method's receiver. */
  readonly self: string | null;
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly returnType: string | null;
  readonly modifiers: readonly string[];
  /** Names as written, without `@` or arguments. */
  readonly annotations: readonly string[];
  readonly enclosing: Enclosing | null;
  readonly isConstructor: boolean;
  /** It has no body, or one of nothing but braces, semicolons, comments and fillers such as `pass`. */
  readonly isBlank: boolean;
}

const BLANK = "{}; \r\n\t\f";

/** Every named function of a file, nested and bodiless ones included, in source order. */
export function splitFunctions(tree: Tree, syntax: Syntax): FunctionInfo[] {
  const functions: FunctionInfo[] = [];
  for (const node of findFunctionNodes(tree.type, syntax.functions)) {
    const info = describe(tree, syntax, node);
    if (info) functions.push(info);
  }
  return functions;
}

/** The macros that name functions, as `TEST` does in `TEST(a, b) { }`. */
export function findNamingMacros(tree: Tree, { functions: rules }: Syntax): number[] {
  return findFunctionNodes(tree.type, rules)
    .map((node) => (rules[tree.type[node]] as CompiledFunctionRule).macro.first(tree, node))
    .filter((macro) => macro >= 0);
}

function findFunctionNodes(type: Int32Array, rules: Syntax["functions"]): number[] {
  const nodes: number[] = [];
  for (let node = 0; node < type.length; node++) {
    if (type[node] < rules.length && rules[type[node]] !== undefined) nodes.push(node);
  }
  return nodes;
}

function describe(tree: Tree, syntax: Syntax, node: number): FunctionInfo | null {
  const rule = syntax.functions[tree.type[node]] as CompiledFunctionRule;
  const name = rule.name.first(tree, node);
  if (name < 0) return null;
  const body = rule.body.first(tree, node);
  const whole = rule.whole.first(tree, node);
  const doc = rule.doc.first(tree, node);
  const owner = spellAll(tree, syntax, rule.owner, node);
  return {
    node: tree.node(whole < 0 ? node : whole),
    nameNode: tree.node(name),
    body: body < 0 ? null : tree.node(body),
    docNode: doc < 0 ? null : tree.node(doc),
    self: spellAll(tree, syntax, rule.self, node),
    name: spell(tree, syntax, name),
    parameters: rule.parameters.all(tree, node).map((parameter) => describeParameter(tree, syntax, parameter)),
    returnType: spellAll(tree, syntax, rule.returnType, node),
    modifiers: rule.modifiers.all(tree, node).map((modifier) => spell(tree, syntax, modifier)),
    annotations: rule.annotations.all(tree, node).map((annotation) => spell(tree, syntax, annotation)),
    enclosing: owner ? { kind: "type", name: owner } : findEnclosing(tree, syntax, node),
    isConstructor: rule.isConstructor.first(tree, node) >= 0,
    isBlank: body < 0 || isBlank(tree, syntax, body, [doc, ...rule.filler.all(tree, node)]),
  };
}

function describeParameter(tree: Tree, syntax: Syntax, node: number): Parameter {
  const rule = syntax.parameters[tree.type[node]];
  if (!rule) return { name: spell(tree, syntax, node), type: null };
  return { name: spellAll(tree, syntax, rule.name, node), type: spellAll(tree, syntax, rule.type, node) };
}

function findEnclosing(tree: Tree, syntax: Syntax, node: number): Enclosing | null {
  for (let above = tree.parent[node]; above >= 0; above = tree.parent[above]) {
    const rule = syntax.enclosing[tree.type[above]];
    if (rule) return { kind: rule.kind, name: spellAll(tree, syntax, rule.name, above) };
    const name = syntax.functions[tree.type[above]]?.name.first(tree, above) ?? -1;
    if (name >= 0) return { kind: "function", name: spell(tree, syntax, name) };
  }
  return null;
}

/** Reads the text, not the nodes: one parser has a node for `;`, and another has no token for `return;`. */
function isBlank(tree: Tree, syntax: Syntax, body: number, fillers: readonly number[]): boolean {
  const { size, start, end, text } = tree;
  const isIdle = (node: number): boolean => syntax.isComment(tree, node) || fillers.includes(node);
  let node = body;
  for (let at = start[body]; at < end[body]; at++) {
    if (BLANK.includes(text[at])) continue;
    while (node < body + size[body] && start[node] <= at && !(isIdle(node) && at < end[node])) node++;
    if (node === body + size[body] || start[node] > at) return false;
    at = end[node] - 1;
  }
  return true;
}

function spellAll(tree: Tree, syntax: Syntax, selector: CompiledSelector, from: number): string | null {
  if (selector.spell) {
    const spelling = selector.spell(tree.node(from));
    return spelling && tidy(spelling.trim());
  }
  const nodes = selector.all(tree, from);
  if (nodes.length > 1) return tidy(nodes.map((node) => spell(tree, syntax, node)).join(" "));
  return nodes.length === 1 ? spell(tree, syntax, nodes[0]) : null;
}

/** A node's source without comments and with standard spacing, so that it is the same under every parser. */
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

// A space stays after a separator or an arrow, as in `(int, *T)` and `() => [T]`, and around the `&` of `A & B`.
const LOOSE_SPACE = / (?=[>\]),])|(?<![,:|]|[-=]>) (?=[<[(.*]|&(?! [\w{]))|(?<=[<[(.@*]) /g;

function tidy(spelling: string): string {
  if (!/[\s,]/.test(spelling)) return spelling;
  return spelling.replaceAll(",", ", ").replace(/\s+/g, " ").replace(LOOSE_SPACE, "");
}
