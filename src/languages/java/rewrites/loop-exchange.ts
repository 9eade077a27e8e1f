import { NO, UNSURE } from "../../../analysis/flow/completion.js";
import { leavesWhere, type Code } from "../../../transform/code.js";
import { block, replace, spanOf, type Fragment, type TextEdit } from "../../../transform/edits.js";
import { keyOf, type Rewrite, type Site } from "../../../transform/site.js";
import type { TreeNode } from "../../../tree/tree.js";
import { itemsOf, part } from "../../shared/nodes.js";
import { asStatements, insideOf, isInBlock } from "./blocks.js";
import { ControlFlow } from "./control-flow.js";

export default function loopExchange(code: Code): Site[] {
  const flow = new ControlFlow(code);
  return code.nodes("for_statement", "while_statement").map((node) => ({
    node,
    key: node.type + keyOf(node.child("condition")),
    rewrite: node.type === "for_statement" ? forToWhile(code, node, flow) : () => [whileToFor(node)],
  }));
}

function whileToFor(loop: TreeNode): TextEdit {
  const condition = part(loop, "condition");
  return { ...spanOf(loop.children[0], condition), fragments: ["for (; ", spanOf(itemsOf(condition)[0]), "; )"] };
}

const allLeaves = leavesWhere(() => true);
const declarations = leavesWhere(({ index }, code) => code.variables.byLeaf.get(index)?.declaration === index);

function forToWhile(code: Code, loop: TreeNode, flow: ControlFlow): Rewrite | string {
  const [starts, updates] = ["init", "update"].map((field) => loop.children.filter((own) => own.field === field));
  const [condition, body] = [loop.child("condition"), part(loop, "body")];
  const continues = updates.length > 0 ? flow.jumpsTo(loop, "continue") : [];
  if (updates.length > 0 && continues.length === 0) {
    if (flow.completes(body) === NO) return "its update is never reached";
    if (flow.completes(body) === UNSURE) return "its update may be unreachable to the compiler";
  }
  let whole = loop;
  while (whole.parent?.type === "labeled_statement") whole = whole.parent;
  const labels = whole === loop ? [] : [{ from: spanOf(whole).from, to: spanOf(loop).from }];
  const declared = starts
    .flatMap((start) => start.children)
    .flatMap((own) => (own.type === "variable_declarator" ? part(own, "name").text : []));
  const endOf = ({ tree, index }: TreeNode): number => index + tree.size[index];
  const isUsedLater = (name: string): boolean =>
    allLeaves(code, name).hasBetween(endOf(loop), endOf(whole.parent as TreeNode));
  const needsBraces = starts.length > 0 && (!isInBlock(whole) || declared.some(isUsedLater));
  const hidesUpdate = updates.some((update) =>
    update.leaves().some(({ text }) => declarations(code, text).hasIn(body)),
  );

  return ({ own }) => {
    const label = continues.length > 0 ? own("round") : undefined;
    // Leaving a labelled body runs each `finally` before the update, as `continue` does.
    const inside = insideOf(body);
    const first = label || hidesUpdate ? [label ? `\n${label}: ` : "\n", ...block(inside)] : inside;
    const keepsBody = updates.length === 0 && body.type === "block";
    const iteration = keepsBody ? [spanOf(body)] : block([...first, ...updates.flatMap(asStatement)]);
    const head = ["\n", ...labels, "while (", condition ? spanOf(condition) : "true", ") "];
    return [
      replace(whole, asStatements([...starts.flatMap(asStatement), ...head, ...iteration], needsBraces)),
      ...continues.map((jump) => replace(jump, `break ${label};`)),
    ];
  };
}

function asStatement(node: TreeNode): Fragment[] {
  return ["\n", spanOf(node), node.type === "local_variable_declaration" ? "" : ";"];
}
