import { leavesWhere, nodesOf, type Code } from "../../../transform/code.js";
import { replace, spanOf, type TextEdit } from "../../../transform/edits.js";
import { keyOf, type Site } from "../../../transform/site.js";
import type { TreeNode } from "../../../tree/tree.js";
import { part, withoutParentheses } from "../../shared/nodes.js";
import { BOXES, declaredType, hasModifier, variableOf } from "./types.js";

const effects = nodesOf(
  "method_invocation object_creation_expression assignment_expression update_expression switch_expression",
);
const throwingOtherwise = nodesOf(
  "array_access array_creation_expression cast_expression binary_expression/@operator",
  ({ field, type }) => field !== "operator" || type === "/" || type === "%",
);
const volatileReads = nodesOf("identifier field_access", (node, code) => {
  const variable = variableOf(code, node);
  return variable !== undefined && hasModifier(code, variable, "volatile");
});
/** The names that are assigned or counted up or down. */
const stores = leavesWhere((leaf) => {
  let target = leaf.field === "field" ? (leaf.parent as TreeNode) : leaf;
  while (target.parent?.type === "parenthesized_expression") target = target.parent;
  const type = target.parent?.type;
  return type === "update_expression" || (type === "assignment_expression" && target.field === "left");
});

const isEquality = (node: TreeNode): boolean =>
  node.type === "binary_expression" && /^[=!]=$/.test(part(node, "operator").text);

export default function reorderCondition(code: Code): Site[] {
  const comparisons = code.nodes("binary_expression").filter(isEquality);
  return comparisons.map((node) => {
    const [left, right] = [part(node, "left"), part(node, "right")];
    const commutes =
      isIndependent(code, left, right) || isIndependent(code, right, left) || areEffectFree(code, left, right);
    const rewrite = commutes ? (): TextEdit[] => [swapped(node)] : "the order of its sides may matter";
    return { node, key: keyOf(node), rewrite };
  });
}

function swapped(node: TreeNode): TextEdit {
  const [left, right] = [spanOf(part(node, "left")), spanOf(part(node, "right"))];
  const moved = isEquality(part(node, "left")) ? ["(", left, ")"] : [left];
  return replace(node, right, { from: left.to, to: right.from }, ...moved);
}

/** `side` has no effect, cannot throw, and has the same value before and after `other`. */
function isIndependent(code: Code, side: TreeNode, other: TreeNode): boolean {
  let node = withoutParentheses(side);
  if (node.type === "unary_expression") node = withoutParentheses(part(node, "operand"));
  if (/_literal$|^(?:true|false|this)$/.test(node.type)) return true;
  const variable = variableOf(code, node);
  const type = variable && declaredType(code, variable);
  // Unboxing null throws.
  if (!variable || type === undefined || BOXES.test(type)) return false;
  if (variable.kind === "field" && !hasModifier(code, variable, "final")) return false;
  return !stores(code, variable.name).hasIn(other);
}

/** Neither side has an effect, and if both can throw, they throw the same exception. */
function areEffectFree(code: Code, ...sides: TreeNode[]): boolean {
  if (sides.some((side) => effects(code).hasIn(side) || volatileReads(code).hasIn(side))) return false;
  const cannotThrow = (side: TreeNode): boolean => {
    const variable = variableOf(code, side);
    return variable !== undefined && !BOXES.test(declaredType(code, variable) ?? "Integer");
  };
  return sides.some(cannotThrow) || !sides.some((side) => throwingOtherwise(code).hasIn(side));
}
