// Finds names inside the declarators of tree-sitter's C and C++, whose grammars share their node types.
import type { TreeNode } from "../../../tree/tree.js";
import { functionRule, parameterType, type Dialect, type Parts } from "../../c-family/signature.js";
import type { ParameterRule, SyntaxTable } from "../../syntax-table.js";

const NAME = /^((field_|type_)?identifier|destructor_name|operator_name)$/;
const WRAPS_NAME = /^(qualified_identifier|template_function|template_method|dependent_name)$/;
/** These say nothing of a type. */
const NEUTRAL = /^(parenthesized|attributed)_declarator$/;
const AFTER_HEAD = /^(compound_statement|try_statement|field_initializer_list|declaration)$/;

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
  for (let node = outermost; node; node = inner(node)) chain.push(node);
  return chain;
}

function declaredName(declarator: TreeNode | undefined): TreeNode | undefined {
  return chainFrom(declarator).find(({ type }) => NAME.test(type));
}

/** The name, and the declarator that makes it a function. A pointer to a function has a `*` between the two. */
function findFunction(chain: readonly TreeNode[]): { name: TreeNode; own: TreeNode } | undefined {
  const conversion = chain.find(({ type }) => type === "operator_cast");
  const name = conversion ? conversion.children[0] : chain.find(({ type }) => NAME.test(type));
  const own = chain.findLast(({ type }) => type.endsWith("_declarator") && !NEUTRAL.test(type));
  return name && own?.type.endsWith("function_declarator") ? { name, own } : undefined;
}

/** The name of a class. One with a macro before it, as in `class EXPORT Name { }`, is taken for a function. */
function classNameOf(node: TreeNode): TreeNode | undefined {
  if (/^(class|struct|union)_specifier$/.test(node.type)) return node.child("name");
  const isMisread = /^(class|struct)_specifier$/.test(node.child("type")?.type ?? "");
  return isMisread && node.child("declarator")?.type === "identifier" ? node.child("declarator") : undefined;
}

function findPlace(declaration: TreeNode): Pick<Parts, "className" | "isAmongStatements"> {
  let scope = declaration.parent;
  while (scope && scope.type !== "compound_statement" && scope.type !== "field_declaration_list") scope = scope.parent;
  const name = scope?.parent ? classNameOf(scope.parent) : undefined;
  return {
    className: name && /(\w+)\s*(<.*)?$/s.exec(name.text)?.[1],
    isAmongStatements: scope?.type === "compound_statement" && !name,
  };
}

function locate(declaration: TreeNode, declarator: TreeNode | undefined): Parts | undefined {
  const chain = chainFrom(declarator);
  const found = findFunction(chain);
  const parameterList = found?.own.child("parameters");
  if (!found || !parameterList) return undefined;
  let whole = declaration;
  while (whole.parent?.type === "template_declaration" || whole.parent?.type === "friend_declaration") {
    whole = whole.parent;
  }
  const friend = declaration.parent?.type === "friend_declaration" ? declaration.parent.children.slice(0, -1) : [];
  return {
    whole,
    head: [...friend, ...headOf(declaration, chain[0])],
    name: found.name,
    qualifiedName: chain.find(({ type }) => type === "qualified_identifier") ?? found.name,
    parameterList,
    parameters: parameterList.children.filter(({ type }) => /parameter|^identifier$|^\.\.\.$/.test(type)),
    body: declaration.child("body") ?? declaration.children.find(({ type }) => type === "try_statement"),
    ...findPlace(declaration),
  };
}

/** What a declaration says of one of its declarators. */
function headOf(declaration: TreeNode, declarator: TreeNode): TreeNode[] {
  return declaration.children.filter(({ index, field, type }) =>
    field === "declarator" ? index === declarator.index : type !== "," && !AFTER_HEAD.test(type),
  );
}

/** Starts from the declarator, since one declaration may have several prototypes. */
function locatePrototype(own: TreeNode): Parts | undefined {
  let declarator = own;
  while (declarator.parent && /_declarator$|^qualified_identifier$/.test(declarator.parent.type)) {
    declarator = declarator.parent;
  }
  const declaration = declarator.parent;
  if (declaration?.type !== "declaration" && declaration?.type !== "field_declaration") return undefined;
  // A parameter of an old-style definition.
  if (declaration.parent?.type === "function_definition") return undefined;
  const parts = locate(declaration, declarator);
  return own.type === "operator_cast" || parts?.parameterList.parent?.index === own.index ? parts : undefined;
}

/** In `f(a) long a; { }`, the type of `a` follows the list. */
function oldStyleType(parameter: TreeNode): string | null {
  let definition = parameter.parent;
  while (definition && definition.type !== "function_definition") definition = definition.parent;
  for (const declaration of definition?.children.filter(({ type }) => type === "declaration") ?? []) {
    for (const declarator of declaration.children.filter(({ field }) => field === "declarator")) {
      const name = declaredName(declarator);
      if (name?.text === parameter.text) return parameterType(headOf(declaration, declarator), name);
    }
  }
  return null;
}

const parameterName = (node: TreeNode): TreeNode | undefined => declaredName(node.child("declarator"));
const parameter: ParameterRule = {
  name: parameterName,
  type: { spell: (node) => parameterType([node], parameterName(node)) },
};
const ellipsis: ParameterRule = { name: [], type: "." };

export function declarationRules(dialect: Dialect): Pick<SyntaxTable, "functions" | "parameters"> {
  const prototype = functionRule(locatePrototype, dialect);
  const functions = {
    function_definition: functionRule((node) => locate(node, node.child("declarator")), dialect),
    function_declarator: prototype,
  };
  if (dialect === "c") {
    const identifier = { name: ".", type: { spell: oldStyleType } };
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
