// Control flow as the compiler sees it, by section 14.22 of the Java Language Specification. A rewrite that gets it wrong
// leaves unreachable code, which does not compile.
import { findCompletions, YES, type Completions } from "../../../analysis/flow/completion.js";
import { FileRoles } from "../../../analysis/flow/file-roles.js";
import type { FlowRules } from "../../../analysis/flow/roles.js";
import { groupBy, memoized } from "../../../core/memo.js";
import { nodesOf, type Code } from "../../../transform/code.js";
import { NodeSet } from "../../../transform/node-set.js";
import type { TreeNode } from "../../../tree/tree.js";
import { childOf, itemsOf, partsOf, withoutParentheses } from "../../shared/nodes.js";
import flow from "../flow.js";
import scopes from "../scopes.js";
import { declarationOf, hasModifier, variableOf } from "./types.js";

/** The compiler knows nothing of `System.exit`, and looks at a condition only if it is a loop's, and a whole constant. */
const OF_THE_COMPILER: FlowRules = {
  ...flow,
  roles: [
    { role: "true", at: ["while_statement|do_statement/@condition/true", "for_statement/true@condition"] },
    ...flow.roles.filter((own) => !/^(?:true|false|not|and|or)$/.test(own.role) && !("to" in own && own.to === "halt")),
  ],
};

/** The parts of an expression that keep it from being a constant. */
const varying = nodesOf(
  `identifier field_access method_invocation assignment_expression update_expression
  array_access instanceof_expression null_literal this`,
  (node, code) => {
    if (node.type !== "identifier" && node.type !== "field_access") return true;
    const variable = variableOf(code, node);
    if (!variable) return false;
    const isConstant = declarationOf(code, variable).type === "constant_declaration";
    return variable.kind === "parameter" || !(isConstant || hasModifier(code, variable, "final"));
  },
);
const loopConditions = nodesOf("while_statement|do_statement|for_statement/@condition");

export function labelOf(node: TreeNode): TreeNode | undefined {
  return childOf(node, "identifier");
}

export function statementsOf(node: TreeNode): TreeNode[] {
  if (node.type === "block") return itemsOf(node);
  return partsOf(node).filter(({ type }) => !/^(?:switch_label|:|->)$/.test(type));
}

export class ControlFlow {
  private readonly found: Completions;
  /** By the index of their target. */
  private readonly jumps: Map<number | undefined, TreeNode[]>;
  private readonly plainBreaksTo = memoized((target: number | undefined) => {
    return new NodeSet(this.jumps.get(target)?.filter((own) => own.type === "break_statement" && !labelOf(own)) ?? []);
  });

  constructor(code: Code) {
    const { tree, syntax } = code;
    const mayBeTrue = new Set(
      loopConditions(code)
        .nodes.map(withoutParentheses)
        .flatMap((own) => (own.type === "false" || varying(code).hasIn(own) ? [] : own.index)),
    );
    const roles = new FileRoles(tree, OF_THE_COMPILER, scopes, (node) => syntax.isComment(tree, node));
    this.found = findCompletions(roles, (condition) => mayBeTrue.has(condition));
    const jumps = code.nodes("break_statement", "continue_statement");
    this.jumps = groupBy(jumps, ({ index }) => this.found.targets.get(index));
  }

  jumpsTo(target: TreeNode, kind: "break" | "continue"): TreeNode[] {
    return this.jumps.get(target.index)?.filter(({ type }) => type.startsWith(kind)) ?? [];
  }

  /** Whether a `break` without a label in the statement leaves something around it. */
  breaksOutOf(statement: TreeNode): boolean {
    return this.plainBreaksTo(this.found.breakables.get(statement.index)).hasIn(statement);
  }

  /** NO, UNSURE or YES. An absent or empty statement completes. */
  completes(statement: TreeNode | undefined): number {
    return (statement && this.found.completes.get(statement.index)) ?? YES;
  }
}
