import type { TreeNode } from "../../../tree/tree.js";
import { block, spanOf, type Fragment } from "../../../transform/edits.js";

/** A block's contents without its braces, or else the statement, on a new line. Comments are kept. */
export function insideOf(statement: TreeNode): Fragment[] {
  return statement.type === "block" ? linesOf(statement.children.slice(1, -1)) : linesOf([statement]);
}

/** A run of consecutive siblings, on a new line. */
export function linesOf(nodes: readonly TreeNode[]): Fragment[] {
  return nodes.length > 0 ? ["\n", spanOf(nodes[0], nodes.at(-1))] : [];
}

/** Whether several statements may take this one's place, and no `else` can follow them. */
export function isInBlock({ parent }: TreeNode): boolean {
  return /^(?:block|constructor_body|program)$/.test(parent?.type ?? "");
}

/** Lines to put in place of one statement. Each must begin with its line break. */
export function asStatements(lines: readonly Fragment[], needsBraces: boolean): Fragment[] {
  return needsBraces ? block(lines) : [(lines[0] as string).slice(1), ...lines.slice(1)];
}
