import type { TreeNode } from "../../tree/tree.js";
import { block, indented, replace, stretchOf, type Edit } from "../edits.js";
import { itemsOf, squeezed } from "../nodes.js";
import type { Transformation } from "../transformation.js";
import { isRedefined } from "./types.js";

const LOG = '\nSystem.out.println("log");';

export const insertLog: Transformation = {
  name: "insert-log",
  description: "Prints a line at the start of a method.",
  languages: ["java"],
  sites(code) {
    const doubt = isRedefined(code, "System") ? "the file has a System of its own" : undefined;
    return code.functions.flatMap(({ nameNode, body, node }) =>
      body
        ? {
            node: nameNode,
            key: nameNode.text + squeezed(node.child("parameters")),
            rewrite: doubt ?? (() => [logIn(body)]),
          }
        : [],
    );
  },
};

function logIn(body: TreeNode): Edit {
  const [first] = itemsOf(body);
  if (first?.type === "explicit_constructor_invocation") return replace(first, stretchOf(first), LOG);
  const [opening, ...others] = body.children;
  if (others.length === 1) return replace(body, ...block([LOG]));
  // The line of the first statement has the right indentation, unless the brace is on it too.
  const isOnOwnLine = body.tree.text.slice(stretchOf(opening).to, stretchOf(others[0]).from).includes("\n");
  if (!isOnOwnLine)
    return replace(opening, "{", ...(others[0].type === "line_comment" ? indented([LOG]) : [` ${LOG.trim()}`]));
  const { from } = stretchOf(others[0]);
  return { from, to: from, pieces: [`${LOG.trim()}\n`] };
}
