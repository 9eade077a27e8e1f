// The grammars take any word for a type or a name, so they accept some macros and conditionals as what they are not.
import type { SyntaxProblem } from "../../../../parsers/parser.js";
import type { NodeNames, Tree, TreeNode } from "../../../../tree/tree.js";
import { BUILT_IN_TYPES } from "./words.js";

type Check = (node: TreeNode) => string | false;

/** No real code has more conditionals around a function. The limit keeps the time linear. */
const DEEPEST_CONDITIONAL = 64;

const CHECKS: Readonly<Record<string, Check>> = {
  // `class API A { }`, `for_each(a) { }` and `unsigned API f() { }`
  function_definition(node) {
    const word = node.child("type")?.child("type");
    if (word?.type === "type_identifier" && !BUILT_IN_TYPES.has(word.text))
      return `cannot place ${JSON.stringify(word.text)}`;
    return !hasParameters(node.child("declarator")) && "a function with no parameter list";
  },
  // `int LOCKED(a) f() { }`, where all after the first list passes for attributes
  function_declarator(node) {
    const word = node.children.find(
      ({ type, field }) => !field && (type === "identifier" || type === "call_expression"),
    );
    return word !== undefined && `cannot place ${JSON.stringify(word.leaves()[0].text)}`;
  },
  // `"a" QUOTE(b)`
  concatenated_string: ({ field }) => field === "function" && "a call of a string",
  // The body of `char *f(a) int a; { }`
  compound_statement: (node) => isOutsideFunctions(node) && "a block outside any function",
  // `else` at the start of a branch, and `inline A::operator int()`
  type_identifier: ({ text, tree }) =>
    (text === "else" || (text === "operator" && isCpp(tree.names))) && `cannot place "${text}"`,
};

const isCpp = ({ types }: NodeNames): boolean => types.names.includes("operator_cast");
const checksByType = new WeakMap<NodeNames, readonly (Check | undefined)[]>();

export function findMisreadings(tree: Tree): SyntaxProblem[] {
  const { type, names, nodeCount } = tree;
  const checks =
    checksByType.get(names) ??
    names.types.names.map((name) => (Object.hasOwn(CHECKS, name) ? CHECKS[name] : undefined));
  checksByType.set(names, checks);
  const problems: SyntaxProblem[] = [];
  for (let node = 1; node < nodeCount; node++) {
    const description = checks[type[node]]?.(tree.node(node));
    if (description) problems.push({ node, description });
  }
  return problems;
}

function hasParameters(declarator: TreeNode | undefined): boolean {
  if (!declarator) return false;
  const { tree, index } = declarator;
  for (let node = index; node < index + tree.size[index]; node++)
    if (tree.typeOf(node) === "parameter_list") return true;
  return false;
}

function isOutsideFunctions({ tree, index }: TreeNode): boolean {
  const isConditional = (type: string): boolean => type.startsWith("preproc_if") || type.startsWith("preproc_el");
  let holder = tree.parent[index];
  for (let steps = 0; steps < DEEPEST_CONDITIONAL && isConditional(tree.typeOf(holder)); steps++)
    holder = tree.parent[holder];
  return tree.typeOf(holder) === "translation_unit" || tree.typeOf(holder) === "declaration_list";
}
