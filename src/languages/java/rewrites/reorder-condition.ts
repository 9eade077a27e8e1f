import type { Code } from "../../../transform/code.js";
import { replace, spanOf, type TextEdit } from "../../../transform/edits.js";
import type { Site } from "../../../transform/site.js";
import type { TreeNode } from "../../../tree/tree.js";
import { compactText, part, withoutParentheses } from "../../shared/nodes.js";
import { BOXES, declaredType, hasModifier, variableOf } from "./types.js";

const HAS_EFFECT =
  /^(?:method_invocation|object_creation_expression|assignment_expression|update_expression|switch_expression)$/;
const THROWS_OTHERWISE = /^(?:array_access|array_creation_expression|cast_expression|\/|%)$/;

const isEquality = (node: TreeNode): boolean =>
  node.type === "binary_expression" && /^[=!]=$/.test(part(node, "operator").text);

export default function reorderCondition(code: Code): Site[] {
  const comparisons = code.nodes("binary_expression").filter(isEquality);
  return comparisons.map((node) => {
    const [left, right] = [part(node, "left"), part(node, "right")];
    const commutes =
      isIndependent(code, left, right) || isIndependent(code, right, left) || areEffectFree(code, left, right);
    const rewrite = commutes ? (): TextEdit[] => [swapped(node)] : "the order of its sides may matter";
    return { node, key: compactText(node), rewrite };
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
  const stores = other.subtree().filter((inner) => /^(?:assignment|update)_expression$/.test(inner.type));
  return !stores.some((store) => store.leaves().some(({ text }) => text === variable.name));
}

/** Neither side has an effect, and if both can throw, they throw the same exception. */
function areEffectFree(code: Code, ...sides: TreeNode[]): boolean {
  const nodes = sides.flatMap((side) => side.subtree());
  const isVolatile = (node: TreeNode): boolean => {
    const variable = variableOf(code, node);
    return variable !== undefined && hasModifier(code, variable, "volatile");
  };
  if (nodes.some((node) => HAS_EFFECT.test(node.type) || isVolatile(node))) return false;
  const cannotThrow = (side: TreeNode): boolean => {
    const variable = variableOf(code, side);
    return variable !== undefined && !BOXES.test(declaredType(code, variable) ?? "Integer");
  };
  return sides.some(cannotThrow) || !nodes.some(({ type }) => THROWS_OTHERWISE.test(type));
}
