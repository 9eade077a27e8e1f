import type { TreeNode } from "../../../tree/tree.js";
import type { Code } from "../../../transform/code.js";
import { block, replace, spanOf, type TextEdit } from "../../../transform/edits.js";
import { ancestorsOf, enclosing, part, compactText } from "../../shared/nodes.js";
import type { KindOptions, Naming, Site } from "../../../transform/site.js";
import { declarationOf, isRedefined, modifiersOf, variableOf } from "./types.js";

export default function insertTryCatch(code: Code, { swallow }: KindOptions): Site[] {
  const redefined = isRedefined(code, "Exception") ? "the file has an Exception of its own" : undefined;
  return code
    .nodes("expression_statement", "return_statement", "throw_statement")
    .filter(
      (statement) => statement.parent?.type !== "switch_rule" && statement.children[0].type !== "switch_expression",
    )
    .map((node) => ({
      node,
      key: compactText(node),
      rewrite:
        redefined ??
        (swallow ? swallowingHazard(code, node) : undefined) ??
        ((naming) => [wrapped(node, naming, swallow)]),
    }));
}

// Since Java 7, throwing a caught exception on counts as throwing only what the statement can.
function wrapped(statement: TreeNode, { shared }: Naming, swallow = false): TextEdit {
  const name = shared("ex");
  const handler = swallow ? `\n${name}.printStackTrace();` : `\nthrow ${name};`;
  return replace(
    statement,
    "try ",
    ...block(["\n", spanOf(statement)]),
    ` catch (Exception ${name}) `,
    ...block([handler]),
  );
}

function swallowingHazard(code: Code, statement: TreeNode): string | undefined {
  if (statement.type !== "expression_statement") return "the method would go on after it";
  if (ancestorsOf(statement).some(({ children }) => children.some(({ type }) => type === "catch_clause")))
    return "a catch around it might have nothing left to catch";
  const givesFirstValue = (assignment: TreeNode): boolean => {
    const variable = variableOf(code, part(assignment, "left"));
    if (!variable) return enclosing(statement, /^(?:method_declaration|class_body)$/)?.type !== "method_declaration";
    if (variable.kind === "field") return modifiersOf(declarationOf(code, variable)).includes("final");
    return variable.kind === "local" && !code.tree.node(variable.declaration).parent?.child("value");
  };
  const assignments = statement.subtree().filter(({ type }) => type === "assignment_expression");
  return assignments.some(givesFirstValue) ? "a variable might be left without a value" : undefined;
}
