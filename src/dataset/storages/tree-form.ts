import { storedToken } from "../sample.js";
import type { SampleForm, StoredNode } from "../storage.js";

/** Shared by the storages that keep whole trees. */
export const treeForm: SampleForm = {
  field: "ast",
  of(sample) {
    const { label, tree, lines } = sample;
    const ast = Array.from({ length: tree.nodeCount }, (_, node): StoredNode => {
      return { token: storedToken(sample, node), typeLabel: tree.typeOf(node), children: [] };
    });
    for (let node = 1; node < tree.nodeCount; node++) ast[tree.parent[node]].children.push(node);
    return { label, ast, rangesAt: (node) => [lines.range(tree.start[node], tree.end[node])] };
  },
};
