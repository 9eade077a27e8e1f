import type { TreeNode } from "../../tree/tree.js";
import { each, list, type Declaring, type ScopeRules } from "../rules.js";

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

/** The list that follows a function's name, unless the name is a pointer's. */
function parametersOf(declarator: TreeNode | undefined): TreeNode | undefined {
  const name = declarator && declaredName(declarator);
  const nearest = name && around(name).find(({ type }) => type !== "parenthesized_declarator");
  return nearest?.type === "function_declarator" ? nearest.child("parameters") : undefined;
}

/** Not of a prototype, or of a pointer to a function. */
function isOfDefinition(parameter: TreeNode): boolean {
  const parameters = parameter.parent as TreeNode;
  const holder = around(parameters).at(-1);
  return holder?.type === "function_definition" && parametersOf(holder.child("declarator"))?.index === parameters.index;
}

const SHARED: Declaring = { kind: "field" };

export const c: ScopeRules = {
  names: ["identifier"],
  scopes: { ...each("compound_statement for_statement", "block"), function_definition: "function" },
  patterns: list(`
    init_declarator.declarator pointer_declarator.declarator array_declarator.declarator function_declarator.declarator
    parenthesized_declarator attributed_declarator`),
  declarations: {
    "declaration.declarator"(tree, node) {
      const [declarator, declaration] = [tree.node(node), tree.node(tree.parent[node])];
      if (parametersOf(declarator)) return undefined;
      let holder = declaration.parent;
      while (holder && !/^(?:compound_statement|function_definition)$/.test(holder.type)) holder = holder.parent;
      const isExternal = declaration.children.some(({ text }) => text === "extern");
      return holder?.type === "compound_statement" && !isExternal ? { kind: "local" } : SHARED;
    },
    "parameter_declaration.declarator": (tree, node) =>
      isOfDefinition(tree.node(tree.parent[node])) ? { kind: "parameter" } : undefined,
    "enumerator.name": SHARED,
  },
  members: list("preproc_params preproc_def.name preproc_function_def.name preproc_ifdef.name preproc_defined"),
  isMember(tree, node) {
    const name = tree.node(node);
    return name.field !== "size" && around(name).at(-1)?.type === "parameter_declaration";
  },

  atoms: list("string_literal char_literal"),
  assignments: {
    init_declarator: { target: "declarator", value: "value", initializes: true },
    assignment_expression: { target: "left", value: "right" },
  },
  updates: ["update_expression"],
  loops: { for_statement: "initializer", ...each("while_statement do_statement", null) },
};
