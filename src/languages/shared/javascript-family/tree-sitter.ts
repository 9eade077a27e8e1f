// In JavaScript and TypeScript, a function's name and modifiers may lie outside its node.
import type { FunctionRule, SyntaxTable } from "../../../parsers/syntax-table.js";
import type { TreeNode } from "../../../tree/tree.js";
import { childOf, childrenOf, nextSibling, precedingRun } from "../nodes.js";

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

function functionName(node: TreeNode): TreeNode | undefined {
  const binder = binderOf(node);
  if (!binder) return node.child("name");
  const target = binder.child(BINDERS.get(binder.type) as string);
  if (binder.type !== "assignment_expression" && binder.type !== "variable_declarator") return target;
  if (target?.type === "identifier") return target;
  // Like `export default`, `module.exports` names nothing.
  if (target?.type !== "member_expression" || target.text === "module.exports") return undefined;
  return target.child("property");
}

/** The binder, or all of `const f = ...` where that declares nothing else. */
function withItsName(node: TreeNode): TreeNode | undefined {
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
function assignedObject(node: TreeNode): TreeNode | undefined {
  return binderOf(node)?.child("left")?.child("object");
}

/** `Stack` in `Stack.prototype.push = function () {}`. */
function prototypeOwner(node: TreeNode): TreeNode | undefined {
  const object = assignedObject(node);
  return object?.child("property")?.token === "prototype" ? object.child("object") : undefined;
}

function modifiers(node: TreeNode): TreeNode[] {
  const binder = binderOf(node);
  const holders = binder ? [binder, node] : [node];
  let above = holders[0].parent;
  if (above && DECLARATIONS.has(above.type)) above = above.parent;
  for (; above && EXPORTERS.has(above.type); above = above.parent) holders.unshift(above);
  return holders.flatMap(({ children }) => children.filter(({ type }) => MODIFIERS.has(type)));
}

/** TypeScript's grammar puts a method's decorators before it, and a field's inside it, as JavaScript's does both. */
function decoratorNames(node: TreeNode): TreeNode[] {
  const inside = childrenOf(binderOf(node) ?? node, "decorator");
  return [...precedingRun(node, "decorator"), ...inside].flatMap(({ children }) => {
    const expression = children[children.length - 1];
    return expression.child("function") ?? expression;
  });
}

function constructorName(node: TreeNode): TreeNode | undefined {
  const name = node.child("name");
  const isOfInstances = node.parent?.type !== "object" && !childOf(node, "static");
  return isOfInstances && name?.token === "constructor" ? name : undefined;
}

/** Includes TypeScript's return type, which picks nothing in JavaScript. */
export const declared: FunctionRule = {
  name: "@name",
  parameters: ["@parameter", "@parameters/!(|)|,|ERROR"],
  returnType: "@return_type/!:",
  modifiers,
  body: "@body",
};

export const method: FunctionRule = {
  ...declared,
  annotations: decoratorNames,
  isConstructor: constructorName,
};

const expression: FunctionRule = {
  ...declared,
  name: functionName,
  annotations: decoratorNames,
  whole: withItsName,
  owner: prototypeOwner,
  self: assignedObject,
};

const TAGS = ["jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element"];

/** Only a name in JSX can. There `foo-bar` is another attribute or element than `fooBar`. */
const hasHyphen = ({ text }: TreeNode): boolean => text.includes("-");

/** A string that only mentions a name is a string whatever the name. */
const stringOrKey = ({ field }: TreeNode): string =>
  field === "name" || field === "key" || field === "property" ? "property_identifier" : "string";

export const table = {
  functions: {
    function_declaration: declared,
    generator_function_declaration: declared,
    method_definition: method,
    function_expression: expression,
    generator_function: expression,
    arrow_function: expression,
  },
  parameters: {
    assignment_pattern: { name: "@left" },
    rest_pattern: { name: "*[-1]" },
  },
  enclosing: {
    class_declaration: { kind: "class", name: "@name" },
    class: { kind: "class", name: "@name" },
    object: { kind: "object", name: "../identifier@name" },
  },
  plainName: "identifier",
  specialNames: {
    private_property_identifier: "property_identifier",
    computed_property_name: "property_identifier",
    // The key of `this[Symbol.iterator]` or `this[7]`.
    member_expression: "identifier",
    number: ({ field }) => (field === "index" ? "identifier" : "property_identifier"),
    string: stringOrKey,
  },
  comments: ["comment", "html_comment", "hash_bang_line"],
  strings: ["string", "template_string"],
  verbatim: { regex: true, identifier: hasHyphen, property_identifier: hasHyphen },
  interpolations: ["template_substitution"],
  punctuation: ["(", ")", "{", "}", "[", "]", ";", ",", ".", "@", "`", "${", "</", "/>"],
  punctuationUnder: {
    "<": TAGS,
    ">": TAGS,
    ":": ["pair", "pair_pattern", "switch_case", "switch_default", "labeled_statement", "jsx_namespace_name"],
    ",": ["arguments", "formal_parameters", "object", "object_pattern", "named_imports", "export_clause"],
  },
  // `for (await using a of b)` is not `for await (using a of b)`.
  meaningful: { for_in_statement: (bracket) => bracket.type === "(" && nextSibling(bracket)?.type === "await" },
} satisfies SyntaxTable;
