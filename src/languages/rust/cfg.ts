import type { TreeNode } from "../../tree/tree.js";
import { precedingRun } from "../shared/nodes.js";

/** Whether `#[cfg]` may leave the statement out of the program. */
export const followsCfg = (statement: TreeNode): boolean =>
  precedingRun(statement, "attribute_item").some(({ text }) => text.startsWith("#[cfg("));
