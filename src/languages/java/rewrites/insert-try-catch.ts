import { nodesOf, type Code } from "../../../transform/code.js";
import { block, replace, spanOf, type TextEdit } from "../../../transform/edits.js";
import { keyOf, type KindOptions, type Naming, type Site } from "../../../transform/site.js";
import type { TreeNode } from "../../../tree/tree.js";
import { childOf, part } from "../../shared/nodes.js";
import { hasModifier, isRedefined, variableOf } from "./types.js";

export default function insertTryCatch(code: Code, { swallow }: KindOptions): Site[] {
  const redefined = isRedefined(code, "Exception") ? "the code has an Exception of its own" : undefined;
  return code.nodes("expression_statement", "return_statement", "throw_statement").flatMap((node): Site | [] => {
    if (node.parent?.type === "switch_rule" || node.children[0].type === "switch_expression") return [];
    const hazard = redefined ?? (swallow ? swallowingHazard(code, node) : undefined);
    return { node, key: keyOf(node), rewrite: hazard ?? ((naming) => [wrapped(node, naming, swallow)]) };
  });
}

// Since Java 7, throwing a caught exception on counts as throwing only what the statement can.
function wrapped(statement: TreeNode, { shared }: Naming, swallow = false): TextEdit {
  const name = shared("ex");
  const handler = swallow ? `\n${name}.printStackTrace();` : `\nthrow ${name};`;
  const body = block(["\n", spanOf(statement)]);
  return replace(statement, "try ", ...body, ` catch (Exception ${name}) `, ...block([handler]));
}

const triesThatCatch = nodesOf("try_statement try_with_resources_statement", (node) => !!childOf(node, "catch_clause"));
const methodsAndClasses = nodesOf("method_declaration class_body");
const firstValues = nodesOf("assignment_expression", (assignment, code) => {
  const variable = variableOf(code, part(assignment, "left"));
  if (!variable) return methodsAndClasses(code).around(assignment)?.type !== "method_declaration";
  if (variable.kind === "field") return hasModifier(code, variable, "final");
  return variable.kind === "local" && !code.tree.node(variable.declaration).parent?.child("value");
});

function swallowingHazard(code: Code, statement: TreeNode): string | undefined {
  if (statement.type !== "expression_statement") return "the method would go on after it";
  if (triesThatCatch(code).around(statement)) return "a catch around it might have nothing left to catch";
  return firstValues(code).hasIn(statement) ? "a variable might be left without a value" : undefined;
}
