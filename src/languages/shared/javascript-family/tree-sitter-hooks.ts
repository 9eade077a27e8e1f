// Hooks for JavaScript and TypeScript, where a function's name and modifiers may lie outside its node.
import type { TreeNode } from "../../../tree/tree.js";
import { nextSibling, precedingRun } from "../navigation.js";

const WRAPPERS = new Set(["parenthesized_expression", "as_expression", "satisfies_expression"]);
const DECLARATIONS = new Set(["lexical_declaration", "variable_declaration"]);
const EXPORTERS = new Set(["export_statement", "ambient_declaration"]);
const MODIFIERS = new Set([
  ...["export", "default", "declare", "accessibility_modifier", "override_modifier", "abstract", "readonly"],
  ...["static", "accessor", "async", "get", "set", "*"],
]);

/** The nodes that give a value a name, each with the field that holds the name. */
const BINDERS = new Map([
  ["variable_declarator", "name"],
  ["pair", "key"],
  ["field_definition", "property"],
  ["public_field_definition", "name"],
  ["assignment_expression", "left"],
]);

/** The node that names a function which has no name of its own. */
function binderOf(node: TreeNode): TreeNode | undefined {
  let value = node;
  while (value.parent && WRAPPERS.has(value.parent.type)) value = value.parent;
  const isBound = (value.field === "value" || value.field === "right") && BINDERS.has(value.parent?.type ?? "");
  return isBound && !node.child("name") ? (value.parent as TreeNode) : undefined;
}

export function functionName(node: TreeNode): TreeNode | undefined {
  const binder = binderOf(node);
  if (!binder) return node.child("name");
  const target = binder.child(BINDERS.get(binder.type) as string);
  if (binder.type !== "assignment_expression" && binder.type !== "variable_declarator") return target;
  if (target?.type === "identifier") return target;
  // Like `export default`, `module.exports` names nothing.
  return target?.type === "member_expression" && target.text !== "module.exports"
    ? target.child("property")
    : undefined;
}

/** The binder, or all of `const f = ...` where that declares nothing else. */
export function withItsName(node: TreeNode): TreeNode | undefined {
  const binder = binderOf(node);
  if (binder?.type !== "variable_declarator" || !DECLARATIONS.has(binder.parent?.type ?? "")) return binder;
  const isAlone = binder.index === (binder.parent as TreeNode).index + 2 && !isFollowedByComma(binder);
  return isAlone ? (binder.parent as TreeNode) : binder;
}

function isFollowedByComma(node: TreeNode): boolean {
  let next = nextSibling(node);
  while (next?.type === "comment") next = nextSibling(next);
  return next?.type === ",";
}

/** `a.b` in `a.b.f = function () {}`. */
export function assignedObject(node: TreeNode): TreeNode | undefined {
  return binderOf(node)?.child("left")?.child("object");
}

/** `Stack` in `Stack.prototype.push = function () {}`. */
export function prototypeOwner(node: TreeNode): TreeNode | undefined {
  const object = assignedObject(node);
  return object?.child("property")?.token === "prototype" ? object.child("object") : undefined;
}

export function modifiers(node: TreeNode): TreeNode[] {
  const binder = binderOf(node);
  const holders = binder ? [binder, node] : [node];
  let above = holders[0].parent;
  if (above && DECLARATIONS.has(above.type)) above = above.parent;
  for (; above && EXPORTERS.has(above.type); above = above.parent) holders.unshift(above);
  return holders.flatMap(({ children }) => children.filter(({ type }) => MODIFIERS.has(type)));
}

/** TypeScript's grammar puts a method's decorators before it, and a field's inside it, as JavaScript's does both. */
export function decoratorNames(node: TreeNode): TreeNode[] {
  const inside = (binderOf(node) ?? node).children.filter(({ type }) => type === "decorator");
  return [...precedingRun(node, "decorator"), ...inside].flatMap(({ children }) => {
    const expression = children[children.length - 1];
    return expression.child("function") ?? expression;
  });
}

export function constructorName(node: TreeNode): TreeNode | undefined {
  const name = node.child("name");
  const isOfInstances = node.parent?.type !== "object" && !node.children.some(({ type }) => type === "static");
  return isOfInstances && name?.token === "constructor" ? name : undefined;
}

/** `f` in `f()`, `f.call()`, `f.apply()` and `f.bind()`. */
export function calledName(call: TreeNode): TreeNode | undefined {
  const callee = call.child("function");
  return /^(call|apply|bind)$/.test(callee?.child("property")?.token ?? "") ? callee?.child("object") : callee;
}
