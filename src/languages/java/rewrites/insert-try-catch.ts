import type { Code } from "../../../transform/code.js";
import { block, replace, spanOf, type TextEdit } from "../../../transform/edits.js";
import type { KindOptions, Naming, Site } from "../../../transform/site.js";
import type { TreeNode } from "../../../tree/tree.js";
import { ancestorsOf, childOf, compactText, enclosing, part } from "../../shared/nodes.js";
import { hasModifier, isRedefined, variableOf } from "./types.js";

export default function insertTryCatch(code: Code, { swallow }: KindOptions): Site[] {
  const redefined = isRedefined(code, "Exception") ? "the file has an Exception of its own" : undefined;
  return code.nodes("expression_statement", "return_statement", "throw_statement").flatMap((node): Site | [] => {
    if (node.parent?.type === "switch_rule" || node.children[0].type === "switch_expression") return [];
    const hazard = redefined ?? (swallow ? swallowingHazard(code, node) : undefined);
    return { node, key: compactText(node), rewrite: hazard ?? ((naming) => [wrapped(node, naming, swallow)]) };
  });
}

// Since Java 7, throwing a caught exception on counts as throwing only what the statement can.
function wrapped(statement: TreeNode, { shared }: Naming, swallow = false): TextEdit {
  const name = shared("ex");
  const handler = swallow ? `\n${name}.printStackTrace();` : `\nthrow ${name};`;
  const body = block(["\n", spanOf(statement)]);
  return replace(statement, "try ", ...body, ` catch (Exception ${name}) `, ...block([handler]));
}

function swallowingHazard(code: Code, statement: TreeNode): string | undefined {
  if (statement.type !== "expression_statement") return "the method would go on after it";
  if (ancestorsOf(statement).some((around) => childOf(around, "catch_clause")))
    return "a catch around it might have nothing left to catch";
  const givesFirstValue = (assignment: TreeNode): boolean => {
    const variable = variableOf(code, part(assignment, "left"));
    if (!variable) return enclosing(statement, /^(?:method_declaration|class_body)$/)?.type !== "method_declaration";
    if (variable.kind === "field") return hasModifier(code, variable, "final");
    return variable.kind === "local" && !code.tree.node(variable.declaration).parent?.child("value");
  };
  const assignments = statement.subtree().filter(({ type }) => type === "assignment_expression");
  return assignments.some(givesFirstValue) ? "a variable might be left without a value" : undefined;
}
