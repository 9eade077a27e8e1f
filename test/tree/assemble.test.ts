import fc from "fast-check";
import { expect, test } from "vitest";
import { assemble } from "../../src/tree/assemble.js";
import { NodeNames } from "../../src/tree/tree.js";
import { seeded, trees } from "../arbitraries.js";

const nested = (node) => (node.isLeaf ? node.type : `${node.type}(${node.children.map(nested).join(" ")})`);

/** Rows of type, parent, start and end. */
function assembled(rows, text = " ".repeat(200)) {
  const names = new NodeNames();
  const column = (at) => rows.map((row) => row[at]);
  const zeros = rows.map(() => 0);
  const nodes = {
    type: column(0).map((type) => names.types.intern(type)),
    parent: column(1),
    start: column(2),
    end: column(3),
    field: zeros,
    token: zeros,
  };
  return assemble(text, names, nodes, true).tree;
}

test("nodes in any order, with some leaves left to be placed, give the same tree", () => {
  fc.assert(
    fc.property(trees, fc.array(fc.nat(), { minLength: 60, maxLength: 60 }), (tree, keys) => {
      const nodes = tree.root.subtree();
      const order = [
        0,
        ...nodes
          .slice(1)
          .map(({ index }) => index)
          .sort((one, other) => keys[one] - keys[other]),
      ];
      const rows = order.map((node) => {
        const isLoose = node === 0 || (nodes[node].isLeaf && keys[node] % 3 === 0);
        return [nodes[node].type, isLoose ? -1 : order.indexOf(tree.parent[node]), node, node + tree.size[node]];
      });
      expect(nested(assembled(rows).root)).toBe(nested(tree.root));
    }),
    seeded,
  );
});

test("a node with no place spans its children, or stays behind the sibling before it", () => {
  const tree = assembled([
    ["root", -1, -1, -1],
    ["late", 0, 8, 9],
    ["implicit", 0, -1, -1],
    ["group", 0, -1, -1],
    ["b", 3, 4, 5],
    ["a", 3, 2, 3],
    ["comment", -1, 3, 4],
  ]);
  expect(nested(tree.root)).toBe("root(group(a comment b) late implicit)");
  expect([tree.start[1], tree.end[1], tree.start[6], tree.end[6]]).toEqual([2, 5, 9, 9]);
});
