import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openParser, splitFunctions } from "../../src/index.js";
import { root, shown, tokensOf } from "../support.js";
import { nameUses } from "./name-uses.js";
import { signature } from "./signature.js";

test("every kind of Java function is found and described", async () => {
  const parser = await openParser("tree_sitter", "java");
  const { tree, problems } = await parser.parse(readFileSync(join(root, "test/fixtures/Features.java"), "utf8"));
  expect(problems).toEqual([]);
  expect(splitFunctions(tree, parser.syntax).map(signature)).toEqual([
    "class Features: protected constructor Features(U first, int... rest) blank",
    "class Features: abstract void bodiless() bodiless",
    "class Features: native long[][] oldArrays(int[][] grid, String[] names) bodiless",
    "class Features: @Override @java.lang.SuppressWarnings public final synchronized String toString()",
    "class Features: @Deprecated static Map<K, List<? extends V>> generic(Map<K, V> map, int @A[] marked)",
    "class Features: void receiver(int after) blank",
    "class Features: void nesting()",
    "class Local: int inLocal()",
    "record Point: int inLambda()",
    "anonymous class: public void run()",
    "anonymous class: void outer() blank",
    "class Features: int patterns(Object value)",
    "record Pair: private constructor Pair()",
    "record Pair: constructor Pair(Object both)",
    "enum constant PLUS: int apply(int a)",
    "enum Operation: constructor Operation(int arity) blank",
    "enum Operation: int apply(int a)",
    "interface Greeter: String name() bodiless",
    "interface Greeter: default void greet()",
    "interface Greeter: private static void record() blank",
    "annotation Marker: String[] value() bodiless",
    "annotation Marker: Deprecated nested() bodiless",
  ]);
});

test("the table names only node types that the grammar has", async () => {
  const { tree } = await (await openParser("tree_sitter", "java")).parse("");
  expect(tree.names.types.names.slice(tree.names.declaredTypes)).toEqual([]);
});

describe("projection", () => {
  const source = 'class A { List<T> f(int[] a) { /* c */ for (T t : u) x = a[0] < b ? "p, \\"q" : g(); } }';
  test.each([
    [{}, 'List T METHOD_NAME int <E> a for T t u x = a 0 < b ? "p, \\"q" : g <E>'],
    [{ comments: "keep" }, 'List T METHOD_NAME int <E> a /* c */ for T t u x = a 0 < b ? "p, \\"q" : g <E>'],
    [
      { punctuation: "keep" },
      'List < T > METHOD_NAME ( int [ ] a ) { for ( T t : u ) x = a [ 0 ] < b ? "p, \\"q" : g ( ) ; }',
    ],
  ])("%j", async (parser, expected) => {
    expect((await shown(source, "f", { parser })).map(tokensOf)).toEqual([expected]);
  });
});

describe("masking", () => {
  const masked = async (body, mask) => {
    const [sample] = await shown(`class A { void f() { ${body}; } }`, "f", { label: { mask } });
    return tokensOf(sample).split("METHOD_NAME").length - 1;
  };
  test.each(nameUses)("%s", async (body, recursive, all) => {
    const counts = [await masked(body, "declaration"), await masked(body, "recursive"), await masked(body, "all")];
    expect(counts).toEqual([1, 1 + recursive, 1 + all]);
  });
});
