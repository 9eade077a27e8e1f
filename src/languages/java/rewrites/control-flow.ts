// Where jumps go, and which statements can complete normally, by section 14.22 of the Java Language Specification. A
// rewrite that gets the second wrong leaves unreachable code, which does not compile.
import { nodesOf, type Code } from "../../../transform/code.js";
import { groupBy, memoized } from "../../../core/memo.js";
import { NodeSet } from "../../../transform/node-set.js";
import type { TreeNode } from "../../../tree/tree.js";
import { childOf, childrenOf, holds, itemsOf, part, partsOf, withoutParentheses } from "../../shared/nodes.js";
import { declarationOf, hasModifier, variableOf } from "./types.js";

// Ordered, so that `Math.max` is "or" and `Math.min` is "and".
export const [NO, UNSURE, YES] = [0, 1, 2];

const LOOPS = "for_statement enhanced_for_statement while_statement do_statement";
const [loops, loopsAndSwitches] = [nodesOf(LOOPS), nodesOf(`${LOOPS} switch_expression`)];
const JUMP = /^(?:return|throw|break|continue|yield)_statement$/;
const SEQUENCE =
  /^(?:block|switch_block_statement_group|switch_rule|(?:labeled|synchronized)_statement|(?:catch|finally)_clause)$/;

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

export function labelOf(node: TreeNode): TreeNode | undefined {
  return childOf(node, "identifier");
}

export function statementsOf(node: TreeNode): TreeNode[] {
  if (node.type === "block") return itemsOf(node);
  return partsOf(node).filter(({ type }) => !/^(?:switch_label|:|->)$/.test(type));
}

/** By the index of the statement that a `break` leaves, or of the loop that a `continue` goes on with. */
function jumpsByTarget(code: Code): Map<number | undefined, TreeNode[]> {
  const labelled = groupBy(code.nodes("labeled_statement").reverse(), (statement) => labelOf(statement)?.text);
  const open = new Map<string, TreeNode[]>();
  return groupBy(code.nodes("break_statement", "continue_statement"), (jump) => {
    const label = labelOf(jump)?.text;
    const isBreak = jump.type === "break_statement";
    if (label === undefined) return (isBreak ? loopsAndSwitches : loops)(code).around(jump)?.index;
    // Those with this label that begin before the jump, less those that have ended.
    const [later, begun] = [labelled.get(label) ?? [], open.get(label) ?? []];
    open.set(label, begun);
    while ((later.at(-1)?.index ?? Infinity) < jump.index) begun.push(later.pop() as TreeNode);
    while (begun.length > 0 && !holds(begun[begun.length - 1], jump)) begun.pop();
    let target = begun.at(-1);
    while (!isBreak && target?.type === "labeled_statement") target = partsOf(target).at(-1);
    return target?.index;
  });
}

export class ControlFlow {
  private readonly jumps: Map<number | undefined, TreeNode[]>;
  private readonly completions: Uint8Array;
  private readonly plainBreaksTo = memoized((target: number | undefined) => {
    return new NodeSet(this.jumps.get(target)?.filter((own) => own.type === "break_statement" && !labelOf(own)) ?? []);
  });

  constructor(private readonly code: Code) {
    this.jumps = jumpsByTarget(code);
    const { tree } = code;
    this.completions = new Uint8Array(tree.nodeCount).fill(YES);
    for (let node = tree.nodeCount - 1; node > 0; node--)
      if (tree.size[node] > 1) this.completions[node] = this.workOut(tree.node(node));
  }

  jumpsTo(target: TreeNode, kind: "break" | "continue"): TreeNode[] {
    return this.jumps.get(target.index)?.filter(({ type }) => type.startsWith(kind)) ?? [];
  }

  /** Whether a `break` without a label in the statement leaves something around it. */
  breaksOutOf(statement: TreeNode): boolean {
    return this.plainBreaksTo(loopsAndSwitches(this.code).around(statement)?.index).hasIn(statement);
  }

  /** NO, UNSURE or YES. An absent statement completes. */
  completes(statement: TreeNode | undefined): number {
    return statement ? this.completions[statement.index] : YES;
  }

  private workOut(node: TreeNode): number {
    const of = (field: string): number => this.completes(node.child(field));
    if (this.jumpsTo(node, "break").length > 0) return YES;
    if (JUMP.test(node.type)) return NO;
    if (SEQUENCE.test(node.type)) return this.completes(statementsOf(node).at(-1));
    switch (node.type) {
      case "if_statement":
        return Math.max(of("consequence"), of("alternative"));
      case "while_statement":
      case "for_statement":
        return this.canFail(node.child("condition"));
      case "do_statement": {
        const reachesCondition = this.jumpsTo(node, "continue").length > 0 ? YES : of("body");
        return Math.min(reachesCondition, this.canFail(node.child("condition")));
      }
      case "try_statement":
      case "try_with_resources_statement": {
        const all = (type: string): number[] => childrenOf(node, type).map((clause) => this.completes(clause));
        return Math.min(Math.max(of("body"), ...all("catch_clause")), ...all("finally_clause"));
      }
      case "switch_expression":
        return this.ofSwitch(itemsOf(part(node, "body")));
      default:
        return YES;
    }
  }

  private ofSwitch(groups: readonly TreeNode[]): number {
    const labels = groups.flatMap((group) => childrenOf(group, "switch_label"));
    if (labels.some((label) => childOf(label, "pattern") ?? childOf(label, "null_literal"))) return UNSURE;
    if (!labels.some(({ text }) => text === "default")) return YES;
    const ends = groups[0].type === "switch_rule" ? groups : groups.slice(-1);
    return ends.reduce((most, group) => Math.max(most, this.completes(group)), NO);
  }

  /** Whether a condition can be false. To the compiler it can, unless it is a constant that is true. */
  private canFail(condition: TreeNode | undefined): number {
    if (!condition || withoutParentheses(condition).type === "true") return NO;
    return varying(this.code).hasIn(condition) || withoutParentheses(condition).type === "false" ? YES : UNSURE;
  }
}
