import type { ParameterRule, SyntaxTable } from "../../../parsers/syntax-table.js";
import type { TreeNode } from "../../../tree/tree.js";
import { childOf, childrenOf } from "../nodes.js";
import { delimiters, lastName } from "../srcml.js";
import { functionRule, type CDialect, type FunctionParts } from "./signature.js";
import { guessParameterName, oldStyleType, parameterType } from "./tokens.js";

const FUNCTION_TYPES = ["function", "constructor", "destructor"].flatMap((type) => [type, `${type}_decl`]);
const CLASS = /^(class|struct|union)$/;
const NOT_IN_HEAD = /^(template|block|try|member_init_list|decl_stmt)$/;
/** srcML has a `function_decl` for the type of a function too. */
const NAMES_A_TYPE = /^(typedef|using|parameter|init|argument)$/;
const PARAMETERS = /^\((?:[\s,*&:<>]|\.\.\.|[A-Za-z_]\w*\b)*\)$/;
const VALUE = /[(,]\s*[*&]|\b(true|false|new|this|NULL|nullptr)\b/;

/** The block of `extern "C" { }` has a `block_content` too. */
const holdsStatements = (node: TreeNode): boolean =>
  node.type === "block_content" && node.parent?.parent?.type !== "extern";

function findPlace(node: TreeNode): Pick<FunctionParts, "className" | "isAmongStatements"> {
  let scope = node.parent;
  while (scope && !holdsStatements(scope) && !CLASS.test(scope.type)) scope = scope.parent;
  const isAmongStatements = scope?.type === "block_content";
  const name = scope && !isAmongStatements ? childrenOf(scope, "name").map(lastName).at(-1) : undefined;
  return { className: name?.text, isAmongStatements };
}

function locate(node: TreeNode, parameterList: TreeNode | undefined): FunctionParts | undefined {
  const qualifiedName = childrenOf(node, "name").findLast(({ index }) => index < (parameterList?.index ?? 0));
  if (!qualifiedName || !parameterList || NAMES_A_TYPE.test(node.parent?.type ?? "")) return undefined;
  if (isPointer(node, qualifiedName)) return undefined;
  const name = lastName(qualifiedName);
  const isConversion = !name.isLeaf && /^operator\s+(?!new\b|delete\b|co_await\b)[\w:]/.test(name.text);
  return {
    whole: node,
    head: node.children.filter(({ type }) => !NOT_IN_HEAD.test(type)),
    name: isConversion ? name.children[0] : name,
    parameterList,
    parameters: parameterList.children.filter(({ type }) => type === "parameter" || type === "argument"),
    body: node.children.find(({ type }) => type === "block" || type === "try"),
    ...findPlace(node),
  };
}

/** As in `int (*name)(void)`. In a function that returns one, the parenthesis is hidden from srcML. */
function isPointer({ children }: TreeNode, name: TreeNode): boolean {
  const opening = children.find(({ type, field }) => type === "(" && field !== "hidden");
  const between = opening ? name.tree.text.slice(name.tree.start[opening.index], name.tree.end[name.index]) : "";
  return /[*&^]/.test(between) || childrenOf(name, "index").length > 0;
}

/** srcML takes `T f(U);` for a variable, and every prototype among statements too. */
function locateInDeclaration(node: TreeNode): FunctionParts | undefined {
  const list = childOf(node, "argument_list");
  if (node.parent?.type !== "decl_stmt" || !list || !PARAMETERS.test(list.text) || VALUE.test(list.text))
    return undefined;
  const parts = locate(node, list);
  // In `int f(T), *g(T);` only the first has the type.
  const [first] = childrenOf(node.parent, "decl");
  const shared = first.index === node.index ? [] : (childOf(first, "type")?.children ?? []);
  const head = [...shared.filter(({ type }) => type !== "modifier"), ...(parts?.head ?? [])];
  return parts && { ...parts, head, whole: node.parent };
}

/** In `f(a) long a; { }`, the parameter is a lone name. */
function isOldStyle(parameter: TreeNode, dialect: CDialect): boolean {
  return dialect === "c" && parameter.parent?.parent?.type === "function" && /^\w+$/.test(parameter.text);
}

function parameterRule(dialect: CDialect): ParameterRule {
  return {
    name: (node) => (isOldStyle(node, dialect) ? node : guessParameterName([node])),
    type: {
      spell: (node) =>
        isOldStyle(node, dialect)
          ? oldStyleType(node.text, childrenOf(node.parent?.parent, "decl_stmt"))
          : parameterType([node], guessParameterName([node])),
    },
  };
}

export function declarationRules(dialect: CDialect): SyntaxTable {
  const rule = functionRule((node) => locate(node, childOf(node, "parameter_list")), dialect);
  return {
    ...delimiters(dialect === "c" ? "->" : "::"),
    functions: {
      ...Object.fromEntries(FUNCTION_TYPES.map((type) => [type, rule])),
      decl: functionRule(locateInDeclaration, dialect),
    },
    parameters: { parameter: parameterRule(dialect), argument: parameterRule(dialect) },
  };
}
