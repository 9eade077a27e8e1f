// The types that can be read from one file. Undefined means unknown.
import type { Variable } from "../../../analysis/variables.js";
import type { Code } from "../../../transform/code.js";
import type { TreeNode } from "../../../tree/tree.js";
import { ancestorsOf, childOf, compactText, enclosing, part, partsOf, withoutParentheses } from "../../shared/nodes.js";

export const CLASS_BODY = /^(?:class|interface|enum|annotation_type)_body$/;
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

export function modifiersOf(declaration: TreeNode): string[] {
  return childOf(declaration, "modifiers")?.children.map(compactText) ?? [];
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
  const type = typeName(declarationOf(code, variable).child("type"));
  const brackets = compactText(code.tree.node(code.tree.parent[variable.declaration]).child("dimensions"));
  return type === "" || type === "var" ? undefined : type + brackets;
}

/** The simple names of a class's superclass and interfaces. */
export function supertypesOf(body: TreeNode): string[] {
  const owner = body.parent;
  if (!owner || !CLASS_BODY.test(body.type)) return [];
  if (owner.type === "enum_constant") return ["its enum"];
  const lists = owner.children.filter(({ type }) => /^(?:superclass|super_interfaces|extends_interfaces)$/.test(type));
  const types = lists.flatMap((own) => {
    const last = partsOf(own)[1];
    return last.type === "type_list" ? partsOf(last).filter(({ type }) => type !== ",") : last;
  });
  if (owner.type === "object_creation_expression") types.push(part(owner, "type"));
  return types.map((type) => typeName(type).replace(/.*\./, ""));
}

/** The class bodies around `inner` that lie inside the node `outer`. */
export function classesBetween(inner: TreeNode, outer: number): TreeNode[] {
  return ancestorsOf(inner).filter(({ type, index }) => index > outer && CLASS_BODY.test(type));
}

const HAVE_NO_FIELDS = /^(?:Object|Runnable|Callable|Comparator|Comparable|Iterator|Iterable|Serializable|Cloneable)$/;

/** In a nested class, the name may be an inherited field's. */
export function mayBeInherited(mention: TreeNode, { scope }: Variable): boolean {
  return classesBetween(mention, scope).some((body) => supertypesOf(body).some((type) => !HAVE_NO_FIELDS.test(type)));
}

/** The variable that an expression surely is: `name`, or `this.name`. */
export function variableOf(code: Code, expression: TreeNode): Variable | undefined {
  const node = withoutParentheses(expression);
  if (node.type === "field_access" && part(node, "object").type === "this") {
    const [body, name] = [enclosing(node, CLASS_BODY), part(node, "field").text];
    return code.variables.all.find((own) => own.scope === body?.index && own.name === name);
  }
  const variable = code.variables.byLeaf.get(node.index);
  return variable && variable.kind !== "pattern" && !mayBeInherited(node, variable) ? variable : undefined;
}

export function typeOf(code: Code, expression: TreeNode): string | undefined {
  const node = withoutParentheses(expression);
  if (node.type === "cast_expression" || node.type === "object_creation_expression")
    return typeName(node.child("type"));
  const isSum =
    node.type === "binary_expression" &&
    node.leaves().every((leaf) => /^[-+*/%()]$/.test(leaf.type) || typeOfAtom(code, leaf) === "int");
  return isSum ? "int" : typeOfAtom(code, node);
}

function typeOfAtom(code: Code, node: TreeNode): string | undefined {
  if (node.type.endsWith("integer_literal")) return /l$/i.test(node.text) ? "long" : "int";
  const variable = variableOf(code, node);
  return variable ? declaredType(code, variable) : LITERAL_TYPES[node.type];
}

/** Whether the file gives a name of java.lang another meaning. */
export function isRedefined(code: Code, name: string): boolean {
  return code.spelled(name).some((leaf) => {
    const declaresType = leaf.field === "name" && leaf.parent?.type.endsWith("_declaration");
    const imported = compactText(enclosing(leaf, /^import_declaration$/));
    const isImported = imported.endsWith(`.${name};`) && !imported.includes("java.lang.");
    return declaresType || isImported || isVariableOrTypeParameter(code, leaf);
  });
}

export function isVariableOrTypeParameter(code: Code, leaf: TreeNode): boolean {
  return leaf.parent?.type === "type_parameter" || code.variables.byLeaf.has(leaf.index);
}
