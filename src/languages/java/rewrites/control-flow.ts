// Where jumps go, and which statements can complete normally, by section 14.22 of the Java Language Specification. A
// rewrite that gets the second wrong leaves unreachable code, which does not compile.
import type { Code } from "../../../transform/code.js";
import type { TreeNode } from "../../../tree/tree.js";
import {
  ancestorsOf,
  childOf,
  childrenOf,
  enclosing,
  itemsOf,
  part,
  partsOf,
  withoutParentheses,
} from "../../shared/nodes.js";
import { declarationOf, hasModifier, variableOf } from "./types.js";

// Ordered, so that `Math.max` is "or" and `Math.min` is "and".
export const [NO, UNSURE, YES] = [0, 1, 2];

const LOOP = /^(?:for|enhanced_for|while|do)_statement$/;
const LOOP_OR_SWITCH = /^(?:(?:for|enhanced_for|while|do)_statement|switch_expression)$/;
const JUMP = /^(?:return|throw|break|continue|yield)_statement$/;
const SEQUENCE =
  /^(?:block|switch_block_statement_group|switch_rule|(?:labeled|synchronized)_statement|(?:catch|finally)_clause)$/;
const NEVER_CONSTANT =
  /^(?:method_invocation|assignment_expression|update_expression|array_access|instanceof_expression|null_literal|this)$/;

export function labelOf(node: TreeNode): TreeNode | undefined {
  return childOf(node, "identifier");
}

export function statementsOf(node: TreeNode): TreeNode[] {
  if (node.type === "block") return itemsOf(node);
  return partsOf(node).filter(({ type }) => !/^(?:switch_label|:|->)$/.test(type));
}

/** The statement that a `break` leaves, or the loop that a `continue` goes on with. */
export function targetOf(jump: TreeNode): TreeNode | undefined {
  const label = labelOf(jump)?.text;
  const isBreak = jump.type === "break_statement";
  if (label === undefined) return enclosing(jump, isBreak ? LOOP_OR_SWITCH : LOOP);
  let target = ancestorsOf(jump).find((own) => own.type === "labeled_statement" && labelOf(own)?.text === label);
  while (!isBreak && target?.type === "labeled_statement") target = partsOf(target).at(-1);
  return target;
}

export class ControlFlow {
  private readonly jumps = new Map<number, TreeNode[]>();
  private readonly completions: Uint8Array;

  constructor(private readonly code: Code) {
    for (const jump of code.nodes("break_statement", "continue_statement")) {
      const target = targetOf(jump)?.index ?? -1;
      if (!this.jumps.get(target)?.push(jump)) this.jumps.set(target, [jump]);
    }
    const { tree } = code;
    this.completions = new Uint8Array(tree.nodeCount).fill(YES);
    for (let node = tree.nodeCount - 1; node > 0; node--)
      if (tree.size[node] > 1) this.completions[node] = this.workOut(tree.node(node));
  }

  jumpsTo(target: TreeNode, kind: "break" | "continue"): TreeNode[] {
    return this.jumps.get(target.index)?.filter(({ type }) => type.startsWith(kind)) ?? [];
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
    return Math.max(...ends.map((group) => this.completes(group)));
  }

  /** Whether a condition can be false. To the compiler it can, unless it is a constant that is true. */
  private canFail(condition: TreeNode | undefined): number {
    if (!condition || withoutParentheses(condition).type === "true") return NO;
    const varies = (node: TreeNode): boolean => {
      const variable = variableOf(this.code, node);
      if (!variable) return NEVER_CONSTANT.test(node.type);
      const isConstant = declarationOf(this.code, variable).type === "constant_declaration";
      return variable.kind === "parameter" || !(isConstant || hasModifier(this.code, variable, "final"));
    };
    return condition.subtree().some(varies) || withoutParentheses(condition).type === "false" ? YES : UNSURE;
  }
}
