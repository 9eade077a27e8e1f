// What tree-sitter's C and C++ grammars share: the declarators that hold a function's name.
import type { ParameterRule, SyntaxTable } from "../../../parsers/syntax-table.js";
import type { TreeNode } from "../../../tree/tree.js";
import { childOf, childrenOf, enclosing } from "../nodes.js";
import { functionRule, type CDialect, type FunctionParts } from "./signature.js";
import { oldStyleType, parameterType } from "./tokens.js";

const NAME = /^((field_|type_)?identifier|destructor_name|operator_name)$/;
const WRAPS_NAME = /^(qualified_identifier|template_function|template_method|template_type|dependent_name)$/;
const AROUND_DECLARATOR = /_declarator$|^qualified_identifier$/;
/** Declarators that do not change the type. */
const NEUTRAL = /^(parenthesized|attributed)_declarator$/;
const AFTER_HEAD = /^(compound_statement|try_statement|field_initializer_list|declaration)$/;
/** No real declarator is this deep. The limit keeps the time linear on `f()()()...`. */
const LONGEST_CHAIN = 64;

function inner(node: TreeNode): TreeNode | undefined {
  if (NAME.test(node.type)) return undefined;
  if (WRAPS_NAME.test(node.type)) return node.child("name") ?? node.children.at(-1);
  const isInner = ({ type }: TreeNode): boolean =>
    type.endsWith("_declarator") || NAME.test(type) || WRAPS_NAME.test(type);
  return node.child("declarator") ?? node.children.findLast(isInner);
}

/** A declarator and those inside it, down to the name. */
function chainFrom(outermost: TreeNode | undefined): TreeNode[] {
  const chain: TreeNode[] = [];
  for (let node = outermost; node && chain.length < LONGEST_CHAIN; node = inner(node)) chain.push(node);
  return chain;
}

function declaredName(declarator: TreeNode | undefined): TreeNode | undefined {
  return chainFrom(declarator).find(({ type }) => NAME.test(type));
}

/** A pointer to a function has a `*` between its name and its parameters, and so is not found. */
function findFunction(chain: readonly TreeNode[]): { name: TreeNode; parameterList: TreeNode } | undefined {
  const conversion = chain.find(({ type }) => type === "operator_cast");
  const name = conversion ? conversion.children[0] : chain.find(({ type }) => NAME.test(type));
  const own = chain.findLast(({ type }) => type.endsWith("_declarator") && !NEUTRAL.test(type));
  const parameterList = own?.child("parameters") ?? childOf(own, "argument_list");
  if (!name || !parameterList) return undefined;
  // `PREFIX(f)(long)` is read as a function that returns a function.
  const outerList = own?.parent?.child("parameters");
  if (!outerList || own?.parent?.type !== "function_declarator") return { name, parameterList };
  const inParentheses = parameterList.leaves();
  return inParentheses.length === 3 ? { name: inParentheses[1], parameterList: outerList } : undefined;
}

function findPlace(declaration: TreeNode): Pick<FunctionParts, "className" | "isAmongStatements"> {
  const scope = enclosing(declaration, /^(compound_statement|field_declaration_list)$/);
  const isAmongStatements = scope?.type === "compound_statement";
  return {
    className: isAmongStatements ? undefined : declaredName(scope?.parent?.child("name"))?.text,
    isAmongStatements,
  };
}

function locate(declaration: TreeNode, declarator: TreeNode | undefined): FunctionParts | undefined {
  const found = findFunction(chainFrom(declarator));
  if (!found || !declarator) return undefined;
  const { parameterList } = found;
  let whole = declaration;
  while (whole.parent?.type === "template_declaration" || whole.parent?.type === "friend_declaration") {
    whole = whole.parent;
  }
  const friend = declaration.parent?.type === "friend_declaration" ? declaration.parent.children.slice(0, -1) : [];
  return {
    whole,
    head: [...friend, ...headOf(declaration, declarator)],
    name: found.name,
    parameterList,
    parameters: parameterList.children.filter(({ type }) => /parameter|^identifier$|^\.\.\.$/.test(type)),
    body: declaration.child("body") ?? childOf(declaration, "try_statement"),
    ...findPlace(declaration),
  };
}

/** A declaration's specifiers and type, with just one of its declarators. */
function headOf(declaration: TreeNode, declarator: TreeNode): TreeNode[] {
  return declaration.children.filter(({ index, field, type }) =>
    field === "declarator" ? index === declarator.index : type !== "," && !AFTER_HEAD.test(type),
  );
}

/** Starts from the declarator, since one declaration may have several prototypes. */
function locatePrototype(own: TreeNode): FunctionParts | undefined {
  let declarator = own;
  for (let steps = 0; steps < LONGEST_CHAIN && AROUND_DECLARATOR.test(declarator.parent?.type ?? ""); steps++) {
    declarator = declarator.parent as TreeNode;
  }
  const declaration = declarator.parent;
  if (declaration?.type !== "declaration" && declaration?.type !== "field_declaration") return undefined;
  // A parameter of an old-style definition.
  if (declaration.parent?.type === "function_definition") return undefined;
  const first = chainFrom(declarator).find(({ type }) => /^(function_declarator|operator_cast)$/.test(type));
  return first?.index === own.index ? locate(declaration, declarator) : undefined;
}

function declaredLater(parameter: TreeNode): string | null {
  return oldStyleType(parameter.text, childrenOf(enclosing(parameter, /^function_definition$/), "declaration"));
}

const parameterName = (node: TreeNode): TreeNode | undefined => declaredName(node.child("declarator"));

const parameter: ParameterRule = {
  name: parameterName,
  type: { spell: (node) => parameterType([node], parameterName(node)) },
};
const ellipsis: ParameterRule = { name: [], type: "." };

export function declarationRules(dialect: CDialect): Pick<SyntaxTable, "functions" | "parameters"> {
  const prototype = functionRule(locatePrototype, dialect);
  const functions = {
    function_definition: functionRule((node) => locate(node, node.child("declarator")), dialect),
    function_declarator: prototype,
  };
  if (dialect === "c") {
    const identifier = { name: ".", type: { spell: declaredLater } };
    return { functions, parameters: { parameter_declaration: parameter, variadic_parameter: ellipsis, identifier } };
  }
  return {
    functions: { ...functions, operator_cast: prototype },
    parameters: {
      parameter_declaration: parameter,
      optional_parameter_declaration: parameter,
      variadic_parameter_declaration: parameter,
      "...": ellipsis,
    },
  };
}
