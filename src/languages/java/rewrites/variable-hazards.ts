import type { Variable } from "../../../analysis/variables.js";
import { leavesWhere, nodesOf, type Code } from "../../../transform/code.js";
import { ANNOTATED, MISREAD } from "../../../transform/reasons.js";
import type { TreeNode } from "../../../tree/tree.js";
import { enclosing, holds } from "../../shared/nodes.js";
import { classBodies, declarationOf, mayBeInherited, modifiersOf } from "./types.js";

const HARMLESS_ANNOTATION =
  /^@(?:[\w.]*\.)?(?:Nullable|N(?:ot|on)[Nn]ull|SuppressWarnings|Deprecated|SafeVarargs|Test)\b/;

/** A framework that finds an annotation may go by the name beside it. */
export function isAnnotated(declaration: TreeNode): boolean {
  return modifiersOf(declaration).some((own) => own.startsWith("@") && !HARMLESS_ANNOTATION.test(own));
}

const typeNames = leavesWhere(
  ({ type, parent }) => type === "type_identifier" && parent?.type !== "scoped_type_identifier",
);

/** Why the mentions that were found might not be all of the variable's, or not only its own. */
export function variableHazard(code: Code, variable: Variable): string | undefined {
  const scope = code.tree.node(variable.scope);
  const mentions = code.mentionsOf(variable);
  if (mentions.some((mention) => mayBeInherited(code, mention, variable)))
    return "a nested class uses its name, and may inherit a field of that name";
  if (mentions.some(({ parent }) => parent?.type === "switch_label")) return "a case has its name";
  if (typeNames(code, variable.name).hasIn(scope)) return MISREAD;
  if (variable.kind === "pattern" && !isPlainPattern(code, scope, mentions))
    return "its scope follows the flow of control";
  if (variable.kind !== "parameter") return undefined;
  if (
    scope.type === "constructor_declaration" &&
    classBodies(code).around(scope)?.parent?.type === "record_declaration"
  )
    return "a record's constructor must use its components' names";
  return isAnnotated(declarationOf(code, variable)) ? ANNOTATED : undefined;
}

const isConjunction = (node: TreeNode | null): boolean =>
  node?.type === "parenthesized_expression" ||
  (node?.type === "binary_expression" && node.child("operator")?.text === "&&");
const wholeConjunctions = nodesOf(
  "parenthesized_expression binary_expression",
  (node) => isConjunction(node) && !isConjunction(node.parent),
);

/** Whether a pattern's variable is used only where its test has just succeeded. */
function isPlainPattern(code: Code, scope: TreeNode, [declaration, ...uses]: readonly TreeNode[]): boolean {
  let test = enclosing(declaration, /^(?:instanceof_expression|switch_label)$/) as TreeNode;
  if (test.type === "switch_label") return scope.type === "switch_rule";
  if (isConjunction(test.parent)) test = wholeConjunctions(code).around(test) as TreeNode;
  const holder = test.parent as TreeNode;
  const branch = test.field === "condition" ? holder.child("consequence") : undefined;
  const endsThere =
    branch !== undefined || /^(?:return_statement|variable_declarator|argument_list)$/.test(holder.type);
  return endsThere && uses.every((use) => holds(test, use) || (branch && holds(branch, use)));
}
