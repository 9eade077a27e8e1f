import type { ScopeRules } from "../../analysis/rules.js";
import type { TreeNode } from "../../tree/tree.js";
import { localsIn } from "../shared/c-family/locals.js";

const WRAPPERS = /^(?:pointer|array|parenthesized|attributed|function)_declarator$/;

/** The declarators around a name, from the innermost, and what holds them. */
function around(name: TreeNode): TreeNode[] {
  const chain: TreeNode[] = [];
  for (let node = name.parent; node; node = node.parent) if (chain.push(node) && !WRAPPERS.test(node.type)) break;
  return chain;
}

function declaredName(declarator: TreeNode): TreeNode | undefined {
  const { tree, index } = declarator;
  for (let node = index; node < index + tree.size[index]; node++)
    if (tree.typeOf(node) === "identifier") return tree.node(node);
  return undefined;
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

const isOldStyle = ({ parent }: TreeNode): boolean => around(parent as TreeNode).at(-1)?.type === "function_definition";

const isVariable = (declarator: TreeNode): boolean => !parametersOf(declarator);

function isLocal(declarator: TreeNode): boolean {
  return localsIn(declarator.tree).has(declarator.tree.parent[declarator.index]) && isVariable(declarator);
}

export default {
  names: "identifier",
  scopes: { block: "compound_statement|for_statement", function: "function_definition" },
  patterns: [
    "init_declarator|pointer_declarator|array_declarator|function_declarator/@declarator",
    "parenthesized_declarator|attributed_declarator/*",
  ],
  declarations: [
    // In the old style, the list has only names, and their declarations follow it.
    { kind: "parameter", at: "parameter_list/identifier", when: isOldStyle, isHoisted: true },
    { kind: "parameter", at: "function_definition/declaration/@declarator", isHoisted: true },
    // Each branch of an `#if` may declare the same variable.
    { kind: "local", at: "declaration/@declarator", when: isLocal, reuses: "own" },
    { kind: "field", at: "declaration/@declarator", when: isVariable },
    { kind: "field", at: "enumerator/@name" },
    { kind: "parameter", at: "parameter_declaration/@declarator", when: isOfDefinition },
  ],
  members: [
    "preproc_params|preproc_defined/*",
    "preproc_def|preproc_function_def|preproc_ifdef/@name",
    "gnu_asm_input_operand|gnu_asm_output_operand/@symbol",
    "gnu_asm_goto_list/*",
    // The names of attributes, as in `__attribute__((unused, aligned(8)))` and `[[nodiscard]]`.
    "attribute_specifier/argument_list/identifier",
    "attribute_specifier/argument_list/call_expression/@function",
    "attribute/@prefix|@name",
  ],
  isMember: (name) => name.field !== "size" && around(name).at(-1)?.type === "parameter_declaration",
} satisfies ScopeRules;
