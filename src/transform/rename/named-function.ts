import type { TreeNode } from "../../tree/tree.js";
import type { Code } from "../code.js";

export interface NamedFunction {
  readonly name: TreeNode;
  /** Its declarations among them. */
  readonly mentions: readonly TreeNode[];
  /** No other file calls it. */
  readonly isPrivate: boolean;
  /** Why another name might change the meaning. */
  readonly doubt?: string;
}

export const NAMED_IN_STRING = "a string has its name, as for reflection";

export function isInString(code: Code, name: string): boolean {
  return code.spelled(name).some(({ type }) => type.startsWith("string_"));
}
