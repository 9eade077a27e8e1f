import type { Code } from "../../../transform/code.js";
import { block, indented, replace, spanOf, type TextEdit } from "../../../transform/edits.js";
import { keyOf, type Site } from "../../../transform/site.js";
import type { TreeNode } from "../../../tree/tree.js";
import { itemsOf } from "../../shared/nodes.js";
import { isRedefined } from "./types.js";

const LOG = '\nSystem.out.println("log");';

export default function insertLog(code: Code): Site[] {
  const hazard = isRedefined(code, "System") ? "the code has a System of its own" : undefined;
  return code.functions.flatMap(({ nameNode, body, node }) => {
    const key = nameNode.text + keyOf(node.child("parameters"));
    return body ? { node: nameNode, key, rewrite: hazard ?? (() => [logIn(body)]) } : [];
  });
}

function logIn(body: TreeNode): TextEdit {
  const [first] = itemsOf(body);
  if (first?.type === "explicit_constructor_invocation") return replace(first, spanOf(first), LOG);
  const [opening, ...others] = body.children;
  if (others.length === 1) return replace(body, ...block([LOG]));
  // The line of the first statement has the right indentation, unless the brace is on it too.
  const isOnOwnLine = body.tree.text.slice(spanOf(opening).to, spanOf(others[0]).from).includes("\n");
  if (!isOnOwnLine)
    return replace(opening, "{", ...(others[0].type === "line_comment" ? indented([LOG]) : [` ${LOG.trim()}`]));
  const { from } = spanOf(others[0]);
  return { from, to: from, fragments: [`${LOG.trim()}\n`] };
}
