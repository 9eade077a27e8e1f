import fc from "fast-check";
import { expect, test } from "vitest";
import { compress } from "../../src/index.js";
import { seeded, trees } from "../arbitraries.js";
import { shown } from "../support.js";

const nested = (node) => ({ type: node.type, token: node.token, children: node.children.map(nested) });
const tokens = (tree) => tree.root.subtree().flatMap((node) => node.token ?? []);

/** The definition, in two plain passes. */
function moveTokens({ type, token, children }) {
  const moved = children.length > 0 && token !== null ? [{ type: "<G>", token, children: [] }] : [];
  return { type, token: children.length > 0 ? null : token, children: [...moved, ...children.map(moveTokens)] };
}
function joinRuns(node) {
  const [child] = node.children;
  if (node.children.length === 1 && child.children.length <= 1)
    return joinRuns({ ...child, type: `${node.type}|${child.type}` });
  return { ...node, children: node.children.map(joinRuns) };
}

test("compression is the definition, keeps the tokens in order, and is idempotent", () => {
  fc.assert(
    fc.property(trees, (tree) => {
      const once = compress(tree);
      expect(nested(once.root)).toEqual(joinRuns(moveTokens(nested(tree.root))));
      expect(tokens(once)).toEqual(tokens(tree));
      expect(nested(compress(once).root)).toEqual(nested(once.root));
    }),
    seeded,
  );
});

test("a run keeps its leaf's token and its first node's range", async () => {
  const [{ tree }] = await shown("class A { void f() { (x); } }", "f", { compressBeforeSaving: true });
  const { type, token, text } = tree.root.child("body");
  expect([type, token, text]).toEqual([
    "block|expression_statement|parenthesized_expression|identifier",
    "x",
    "{ (x); }",
  ]);
});
