import type { Code } from "../../../transform/code.js";
import { replace, spanOf, type Fragment, type TextEdit } from "../../../transform/edits.js";
import type { Site } from "../../../transform/site.js";
import type { TreeNode } from "../../../tree/tree.js";
import { part, withoutParentheses } from "../../shared/nodes.js";
import { declaredType } from "./types.js";
import { variableHazard } from "./variable-hazards.js";

const OPPOSITES: Record<string, string | undefined> = { true: "false", false: "true", "&=": "|=", "|=": "&=" };
const SURELY_BOOLEAN = /^(?:(?:is|has|can|contains|equals)(?:[A-Z]\w*)?|startsWith|endsWith|matches|exists|add|test)$/;

export default function booleanExchange(code: Code): Site[] {
  return code.variables.all.flatMap((variable): Site | [] => {
    if (variable.kind !== "local" || declaredType(code, variable) !== "boolean") return [];
    const [name, ...uses] = code.mentionsOf(variable);
    if (name.parent?.type !== "variable_declarator") return [];
    const assignments = uses.flatMap((use) => assignmentTo(use) ?? []);
    const values = [name.parent.child("value"), ...assignments.map((own) => part(own, "right"))];
    if (!values.some((value) => value && OPPOSITES[withoutParentheses(value).type])) return [];
    const hazard =
      variableHazard(code, variable) ??
      (assignments.some(isValueUsed) ? "the value of an assignment to it is used" : undefined);
    return { node: name, key: name.text, rewrite: hazard ?? (() => [name, ...uses].flatMap(exchange)) };
  });
}

function isValueUsed({ parent, field }: TreeNode): boolean {
  if (parent?.type === "expression_statement") return parent.parent?.type === "switch_rule";
  return field !== "init" && field !== "update";
}

function withParentheses(node: TreeNode): TreeNode {
  while (node.parent?.type === "parenthesized_expression") node = node.parent;
  return node;
}

function assignmentTo(use: TreeNode): TreeNode | undefined {
  const { parent, field } = withParentheses(use);
  return parent?.type === "assignment_expression" && field === "left" ? parent : undefined;
}

function exchange(mention: TreeNode): TextEdit[] {
  const store = mention.field === "name" ? mention.parent : assignmentTo(mention);
  if (!store) {
    const { parent } = withParentheses(mention);
    return [parent?.type === "unary_expression" ? replace(parent, mention.text) : replace(mention, `!${mention.text}`)];
  }
  const value = store.child("value") ?? store.child("right");
  const operator = store.child("operator");
  if (!value || operator?.text === "^=") return [];
  // The whole store is replaced, so that another variable's edit of the value lies inside this one.
  const head = { from: spanOf(store).from, to: spanOf(value).from };
  const opposite = operator && OPPOSITES[operator.text];
  return [replace(store, ...(opposite ? [spanOf(part(store, "left")), ` ${opposite} `] : [head]), ...negated(value))];
}

function negated(value: TreeNode): Fragment[] {
  const bare = withoutParentheses(value);
  const opposite = OPPOSITES[bare.type];
  if (opposite) return [opposite];
  // A generic method's result takes its type from the variable, which `!` would hide.
  const needsCast =
    /^(?:ternary|switch)_expression$/.test(bare.type) ||
    (bare.type === "method_invocation" && !SURELY_BOOLEAN.test(part(bare, "name").text));
  const isPrimary = /^(?:method_invocation|parenthesized_expression|field_access|array_access)$/.test(value.type);
  return [needsCast ? "!(boolean) " : "!", ...(isPrimary ? [spanOf(value)] : ["(", spanOf(value), ")"])];
}
