import type { ScopeRules } from "../../analysis/rules.js";
import type { TreeNode } from "../../tree/tree.js";
import { enclosing } from "../shared/nodes.js";

const WRAPPERS = /^(?:pointer|array|parenthesized|attributed|function)_declarator$/;

/** The declarators around a name, from the innermost, and what holds them. */
function around(name: TreeNode): TreeNode[] {
  const chain: TreeNode[] = [];
  for (let node = name.parent; node; node = node.parent) if (chain.push(node) && !WRAPPERS.test(node.type)) break;
  return chain;
}

function declaredName(declarator: TreeNode): TreeNode | undefined {
  return declarator.leaves().find(({ type }) => type === "identifier");
}

/** The parameter list of a declared function. A pointer to a function has none. */
function parametersOf(declarator: TreeNode | undefined): TreeNode | undefined {
  const name = declarator && declaredName(declarator);
  const nearest = name && around(name).find(({ type }) => type !== "parenthesized_declarator");
  return nearest?.type === "function_declarator" ? nearest.child("parameters") : undefined;
}

/** The parameters of a prototype, or of a pointer to a function, are no variables. */
function isOfDefinition(declarator: TreeNode): boolean {
  const parameters = declarator.parent?.parent as TreeNode;
  const holder = around(parameters).at(-1);
  return holder?.type === "function_definition" && parametersOf(holder.child("declarator"))?.index === parameters.index;
}

const isVariable = (declarator: TreeNode): boolean => !parametersOf(declarator);

function isLocal(declarator: TreeNode): boolean {
  const declaration = declarator.parent as TreeNode;
  const holder = enclosing(declaration, /^(?:compound_statement|function_definition)$/);
  const isExternal = declaration.children.some(({ text }) => text === "extern");
  return holder?.type === "compound_statement" && !isExternal && isVariable(declarator);
}

export default {
  names: "identifier",
  scopes: { block: "compound_statement|for_statement", function: "function_definition" },
  patterns: [
    "init_declarator|pointer_declarator|array_declarator|function_declarator/@declarator",
    "parenthesized_declarator|attributed_declarator/*",
  ],
  declarations: [
    { kind: "local", at: "declaration/@declarator", when: isLocal },
    { kind: "field", at: "declaration/@declarator", when: isVariable },
    { kind: "field", at: "enumerator/@name" },
    { kind: "parameter", at: "parameter_declaration/@declarator", when: isOfDefinition },
  ],
  members: ["preproc_params|preproc_defined/*", "preproc_def|preproc_function_def|preproc_ifdef/@name"],
  isMember: (name) => name.field !== "size" && around(name).at(-1)?.type === "parameter_declaration",
} satisfies ScopeRules;
