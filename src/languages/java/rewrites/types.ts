// The types that can be read from one file. Undefined means unknown.
import type { Variable } from "../../../analysis/variables.js";
import { leavesWhere, nodesOf, type Code } from "../../../transform/code.js";
import { memoized, oncePer } from "../../../core/memo.js";
import { NodeSet } from "../../../transform/node-set.js";
import type { Tree, TreeNode } from "../../../tree/tree.js";
import { childOf, compactText, part, partsOf, withoutParentheses } from "../../shared/nodes.js";

export const CLASS_BODIES = "class_body interface_body enum_body annotation_type_body";
export const classBodies = nodesOf(CLASS_BODIES);
export const BOXES = /^(?:Boolean|Byte|Character|Short|Integer|Long|Float|Double)$/;

const LITERAL_TYPES: Record<string, string | undefined> = {
  string_literal: "String",
  character_literal: "char",
  true: "boolean",
  false: "boolean",
};

/** Without white space, type arguments or `java.lang.`. */
export function typeName(type: TreeNode | undefined): string {
  return compactText(type).replace(/<.*>|^java\.lang\./g, "");
}

/** One declaration may have thousands of variables, and one variable thousands of uses. */
const headsIn = oncePer((tree: Tree) =>
  memoized((index: number) => {
    const declaration = tree.node(index);
    const modifiers = childOf(declaration, "modifiers")?.children.map(compactText) ?? [];
    return { modifiers, type: typeName(declaration.child("type")) };
  }),
);

export function modifiersOf({ tree, index }: TreeNode): readonly string[] {
  return headsIn(tree)(index).modifiers;
}

/** The node that holds a variable's type and modifiers. */
export function declarationOf({ tree }: Code, variable: Variable): TreeNode {
  const holder = tree.node(tree.parent[variable.declaration]);
  return holder.type === "variable_declarator" ? (holder.parent as TreeNode) : holder;
}

export function hasModifier(code: Code, variable: Variable, modifier: string): boolean {
  return modifiersOf(declarationOf(code, variable)).includes(modifier);
}

export function declaredType(code: Code, variable: Variable): string | undefined {
  const { type } = headsIn(code.tree)(declarationOf(code, variable).index);
  const brackets = compactText(code.tree.node(code.tree.parent[variable.declaration]).child("dimensions"));
  return type === "" || type === "var" ? undefined : type + brackets;
}

/** The simple names of a class's superclass and interfaces. */
export function supertypesOf(body: TreeNode): string[] {
  const owner = body.parent;
  if (!owner || !body.type.endsWith("_body")) return [];
  if (owner.type === "enum_constant") return ["its enum"];
  const lists = owner.children.filter(({ type }) => /^(?:superclass|super_interfaces|extends_interfaces)$/.test(type));
  const types = lists.flatMap((own) => {
    const last = partsOf(own)[1];
    return last.type === "type_list" ? partsOf(last).filter(({ type }) => type !== ",") : last;
  });
  if (owner.type === "object_creation_expression") types.push(part(owner, "type"));
  return types.map((type) => typeName(type).replace(/.*\./, ""));
}

const HAVE_NO_FIELDS = /^(?:Object|Runnable|Callable|Comparator|Comparable|Iterator|Iterable|Serializable|Cloneable)$/;

const inheritingFields = nodesOf(CLASS_BODIES, (body) => supertypesOf(body).some((type) => !HAVE_NO_FIELDS.test(type)));

/** In a nested class, the name may be an inherited field's. */
export function mayBeInherited(code: Code, mention: TreeNode, { scope }: Variable): boolean {
  return (inheritingFields(code).around(mention)?.index ?? 0) > scope;
}

const fieldsOf = oncePer(
  ({ variables }: Code) => new Map(variables.all.map((own) => [`${own.scope} ${own.name}`, own])),
);

/** The variable that an expression surely is: `name`, or `this.name`. */
export function variableOf(code: Code, expression: TreeNode): Variable | undefined {
  const node = withoutParentheses(expression);
  if (node.type === "field_access" && part(node, "object").type === "this") {
    return fieldsOf(code).get(`${classBodies(code).around(node)?.index} ${part(node, "field").text}`);
  }
  const variable = code.variables.byLeaf.get(node.index);
  return variable && variable.kind !== "pattern" && !mayBeInherited(code, node, variable) ? variable : undefined;
}

export function typeOf(code: Code, expression: TreeNode): string | undefined {
  const node = withoutParentheses(expression);
  if (node.type === "cast_expression" || node.type === "object_creation_expression")
    return typeName(node.child("type"));
  return node.type === "binary_expression" && !notOfSums(code).hasIn(node) ? "int" : typeOfAtom(code, node);
}

/** The leaves that no sum of ints has. */
const notOfSums = oncePer(
  (code: Code) =>
    new NodeSet(
      code.tree.root.leaves().filter((leaf) => !/^[-+*/%()]$/.test(leaf.type) && typeOfAtom(code, leaf) !== "int"),
    ),
);

function typeOfAtom(code: Code, node: TreeNode): string | undefined {
  if (node.type.endsWith("integer_literal")) return /l$/i.test(node.text) ? "long" : "int";
  const variable = variableOf(code, node);
  return variable ? declaredType(code, variable) : LITERAL_TYPES[node.type];
}

/** The role of a class's name, with its package, in the index of names. */
export const TOP_LEVEL_TYPE = "type";

export function qualified(code: Code, name: string): string {
  const declaration = childOf(code.tree.root, "package_declaration");
  return `${compactText(declaration && partsOf(declaration).at(-2))}.${name}`;
}

/** Whether the file, or another in its package, gives a name of java.lang another meaning. */
export function isRedefined(code: Code, name: string): boolean {
  const full = qualified(code, name);
  if (full !== `java.lang.${name}` && code.elsewhere(TOP_LEVEL_TYPE, full)) return true;
  const isDeclared = code
    .spelled(name)
    .some((leaf) => leaf.field === "name" && leaf.parent?.type.endsWith("_declaration"));
  const imports = code.nodes("import_declaration").map(compactText);
  const isImported = imports.some((own) => own.endsWith(`.${name};`) && !own.includes("java.lang."));
  return isDeclared || isImported || isVariableOrTypeParameter(code, name);
}

const noTypes = leavesWhere(
  (leaf, code) => leaf.parent?.type === "type_parameter" || code.variables.byLeaf.has(leaf.index),
);

export function isVariableOrTypeParameter(code: Code, name: string): boolean {
  return noTypes(code, name).nodes.length > 0;
}
