import { expect, test } from "vitest";
import { score } from "../../src/index.js";
import { python } from "../../src/languages/python/definition.js";
import { findFlows } from "../../src/metrics/codebleu/data-flow.js";
import { codeBleuRules } from "../../src/metrics/codebleu/flow-rules.js";
import { nodeTypesOf } from "../../src/parsers/tree-sitter/grammar.js";
import { openParser } from "../../src/languages/parsers.js";

async function partsOf(language, prediction, reference) {
  const { runs } = await score({
    metrics: ["codebleu"],
    language,
    predictions: [[prediction]],
    references: [reference],
  });
  return { total: runs[0].metrics.codebleu, ...runs[0].parts.codebleu };
}

const programs = {
  java: "int f ( int a ) { int b = a + 1 ; while ( b > 0 ) { b -- ; } return b ; }",
  python: "def f ( a ) :\n  b = a + 1\n  while b > 0 :\n    b -= 1\n  return b",
  javascript: "function f ( a ) { let b = a + 1 ; while ( b > 0 ) { b -- ; } return b ; }",
  c: "int f ( int a ) { int b = a + 1 ; while ( b > 0 ) { b -- ; } return b ; }",
  "c#": "int f ( int a ) { int b = a + 1 ; while ( b > 0 ) { b -- ; } return b ; }",
};

test.each(Object.entries(programs))("in %s, each part sees its own kind of change", async (language, code) => {
  expect((await partsOf(language, code, code)).total).toBeCloseTo(100, 9);

  const renamed = await partsOf(language, code.replaceAll(/\bb\b/g, "count"), code);
  expect(renamed).toMatchObject({ syntax: 100, dataFlow: 100 });
  expect(renamed.ngrams).toBeLessThan(70);

  const rewired = await partsOf(language, code.replace("return b", "return a"), code);
  expect(rewired.syntax).toBe(100);
  expect(rewired.dataFlow).toBeLessThan(100);

  const commented = await partsOf(language, `${code} ${language === "python" ? "#" : "//"} b = 2`, code);
  expect(commented).toMatchObject({ syntax: 100, dataFlow: 100 });

  for (const broken of ["", "} ) ( {{ \0 '", "(".repeat(20_000)])
    expect((await partsOf(language, broken, code)).total).toBeLessThan(10);
});

test("data flow of 0 counts, and is left out only where the reference has none", async () => {
  const none = await partsOf("java", "return ;", "int a = 1 ; return a ;");
  expect(none.dataFlow).toBe(0);
  expect(none.total).toBeCloseTo((none.ngrams + none.weightedNgrams + none.syntax) / 4, 9);
  expect(await partsOf("java", "{ { return ; } }", "{ { return ; } }")).toMatchObject({ total: 100, dataFlow: null });
});

test("a language that is missing or has no rules is refused", async () => {
  await expect(partsOf(undefined, "a", "a")).rejects.toThrow("needs the code's language");
  await expect(partsOf("go", "a", "a")).rejects.toThrow('does not know the language "go"');
});

test("a use gets every definition that reaches it", async () => {
  const parser = await openParser("tree_sitter", "py");
  const { tree } = await parser.parse("a = 1\nif c:\n  a = 2\nwhile c:\n  f(a)\n  a = 3\n");
  await parser.close();
  const lineOf = (node) => tree.text.slice(0, tree.start[node]).split("\n").length;
  const flows = findFlows(tree, codeBleuRules.get(python));
  const use = flows.find(({ node }) => lineOf(node) === 5 && tree.textOf(node) === "a");
  expect(use.sources.map(lineOf)).toEqual([1, 3, 6]);
});

test.each([...codeBleuRules])("the data flow rules of $name name only what its grammar has", (language, rules) => {
  const types = nodeTypesOf(language.parsers.tree_sitter).map(({ type }) => type);
  const named = Object.values(rules).flatMap((entry) =>
    Array.isArray(entry) || typeof entry === "string" ? entry : Object.keys(entry),
  );
  expect(named.filter((type) => !types.includes(type))).toEqual([]);
});

// The figures are those of PyPI's codebleu 0.7.0.
test.each([
  [
    "java",
    "int f ( int a ) { int b = a ; return a + 1 ; }",
    ["int f ( int a ) { int b = a ; return b ; }", "int g ( int n ) { return n + 1 ; }"],
    [83.9433, 62.6606, 65, 83.3333],
  ],
  [
    "javascript",
    "function f ( a ) { let b = a ; b = 2 ; return b ; }",
    "function f ( a ) { let b = a ; b += a ; if ( a ) b = 3 ; return b ; }",
    [53.5393, 56.5583, 46.1538, 62.5],
  ],
  [
    "c#",
    "int F ( int a ) { var b = a ; foreach ( var c in a ) ++ b ; return b ; }",
    "int F ( int a ) { var b = a ; a ++ ; b = a ; return b ; } // b",
    [58.8032, 62.7547, 46.6667, 50],
  ],
  [
    "c",
    "int f ( int a ) { int b = a ; b ++ ; return b ; }",
    "int f ( int a ) { int b ; b = a ; /* a */ return b ; }",
    [63.9879, 64.8931, 40, 75],
  ],
  [
    "python",
    "def f ( a ) :\n  b = a + a\n  return b",
    'def f ( a ) :\n  """Doc."""\n  b = a + a # so\n  a . c = b . d\n  return b',
    [33.2507, 40.0233, 41.6667, 55.5556],
  ],
])("in %s, the parts are the reference implementation's", async (language, prediction, reference, expected) => {
  const { ngrams, weightedNgrams, syntax, dataFlow } = await partsOf(language, prediction, reference);
  expect([ngrams, weightedNgrams, syntax, dataFlow]).toEqual(expected.map((part) => expect.closeTo(part, 3)));
});
