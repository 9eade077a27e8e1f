import { describe, expect, test } from "vitest";
import { storedLeaves } from "../../bench/compare-trees.js";
import { openParser, splitFunctions } from "../../src/index.js";
import { signature } from "./signature.js";

const parser = await openParser("chevrotain", "java");
const treeOf = async (text) => (await parser.parse(text)).tree;
const signatures = async (text) => splitFunctions(await treeOf(text), parser.syntax).map(signature);

test("leaves are in source order, and a shift is one of them", async () => {
  const tree = await treeOf("class A { List<List<B>> x = a << 1 + b >>> c * 2 >> d < e; }");
  expect(
    storedLeaves({ tree, parser })
      .map(({ token }) => token)
      .join(" "),
  ).toBe("class A List List B x = a << 1 + b >>> c * 2 >> d < e");
});

test("a line comment may end the text", async () => {
  const tree = await treeOf("class A { } // last");
  expect(tree.root.leaves().at(-1).token).toBe("// last");
});

test("a record with an empty body is no method, and a method may be called record", async () => {
  expect(await signatures("class A { private record R(int x) {} void record(int record) { g(); } }")).toEqual([
    "class A: void record(int record)",
  ]);
});

test.each([
  ["class A {\n  int f() { return 1; } )\n}", 'line 2, column 25: unexpected ")"'],
  ["class A {\n  # }", 'line 2, column 3: unexpected "#"'],
  ["class A {", "unexpected end of file"],
])("a refusal says where: %j", async (text, message) => {
  const refusal = await parser.parse(text).catch((error) => error);
  expect(refusal.reason).toBe("syntax error");
  expect(refusal.message).toMatch(message);
});

describe("the parser is sound after", () => {
  const sound = "class A { int[] f(List<B>[] a) { return (int[]) g(x -> a < b, C<D>::new); } }";
  const shape = async () => (await treeOf(sound)).root.subtree().map(({ type, text }) => `${type} ${text}`);

  test.each([
    ["too deep", `class A { void f() { ${"{".repeat(50_000)}${"}".repeat(50_000)} } }`, null],
    ["too slow", `class A { ${"int[] f(List<B>[] a) { return g(a[0] + 1); }".repeat(20_000)} }`, 0.2],
  ])("a file that is %s", async (reason, text, seconds) => {
    const before = await shape();
    await expect(parser.parse(text, seconds)).rejects.toMatchObject({ reason });
    expect(await shape()).toEqual(before);
  });
});

test("the parser that replaces a worn one gives the same trees", async () => {
  const text = "class A { int f(int a) { return g(x -> a); } }";
  const before = await signatures(text);
  for (let file = 0; file < 21; file++) await treeOf(`//${"x".repeat(1_000_000)}`);
  expect(await signatures(text)).toEqual(before);
});
