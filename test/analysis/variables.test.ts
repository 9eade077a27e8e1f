import { join } from "node:path";
import { expect, test } from "vitest";
import { requirePackage } from "../../src/core/package.js";
import { openParser } from "../../src/index.js";
import { packageFolder } from "../../src/parsers/tree-sitter/grammar.js";
import { grammars } from "../../src/parsers/tree-sitter/tables/registry.js";
import { findFlows } from "../../src/metrics/codebleu/data-flow.js";
import { scopeRules } from "../../src/analysis/registry.js";
import { findVariables } from "../../src/analysis/variables.js";

async function parsed(language, code) {
  const parser = await openParser("tree_sitter", language);
  const { tree, problems } = await parser.parse(code);
  await parser.close();
  expect(problems).toEqual([]);
  return tree;
}

// Each `x` has the number of its variable, in the order of declaration, or none if it names no variable.
test.each([
  ["java", "class A { int f(int x1) { return x1 + this.x + x(); } int g() { return x2; } int x2; }"],
  ["java", "class A { int x1; void f() { g(x1); int x2 = 0; g(x2); } }"],
  ["java", "class A { int[] x1; void f() { for (int x2 : x1) g(x2); g(x1); } }"],
  ["java", "class A { R x1; void f() { try (R x2 = g()) { x2.h(); } catch (E e) { x1.h(); } } }"],
  ["java", "class A { void f() { g(x1 -> x1, (x2, y) -> x2::x); x: for (;;) break x; } }"],
  ["java", "class A { void f(int x1) { new B() { int x2; int g() { return x2; } }; g(x1); } }"],
  ["java", "record A(int x1) { A { g(x1); } void f(int... x2) { g(x2); } }"],
  ["java", "class A { void f(int k) { switch (k) { case 1: int x1; case 2: x1 = 1; } g(x); } }"],
  ["py", "x1 = 1\ndef f():\n  g(x2)\n  x2 = 2\ndef g():\n  global x1\n  x1 = a.x + h(x=x1)"],
  ["py", "x1 = 1\ndef f(x2=x1):\n  def g():\n    nonlocal x2\n    x2 += 1"],
  ["py", "x1 = 1\nclass A:\n  x2 = 2\n  y = x2\n  def f(self): return x1"],
  ["py", "def f(x1):\n  return [x2 for x2 in x1], lambda x3: x3, f'{x1}'"],
  ["py", "def f():\n  with g() as (x1, y): pass\n  for a, *x1 in y: pass"],
  ["js", "let x1; function f() { g(x2); { var x2; } } { g(x3); const { a: [x3] } = o.x; } g({ x1, x: 1 });"],
  ["js", "for (const x1 of y) g(x1); try {} catch (x2) { x2; } g(x3 => x3, x);"],
  ["c", "int x1; int f(int x2, int (*g)(int x)) { { int *x3[2]; h(x3, s.x); } return x2; } int k() { return x1; }"],
  ["c", "int (*f(int x1))(int x) { for (int x2 = 0;;) g(x2); return x1; } int p(int x);"],
  ["cs", "class A { int x1; void F(int x2) { G(x2, x: this.x); } void G() { foreach (var x3 in x1) G(x3); } }"],
])("%s: %s", async (language, marked) => {
  const tree = await parsed(language, marked.replaceAll(/\bx\d/g, "x"));
  const { all, byLeaf } = findVariables(tree, scopeRules[language]);
  const namesakes = all.filter(({ name }) => name === "x");
  const found = tree.root.leaves().filter(({ text }) => text === "x");
  expect(found.map(({ index }) => `x${namesakes.indexOf(byLeaf.get(index)) + 1 || ""}`)).toEqual(
    marked.match(/\bx\d?\b/g),
  );
});

test("a use gets every definition that reaches it", async () => {
  const tree = await parsed("py", "a = 1\nif c:\n  a = 2\nwhile c:\n  f(a)\n  a = 3\n");
  const lineOf = (node) => tree.text.slice(0, tree.start[node]).split("\n").length;
  const use = findFlows(tree, scopeRules.py, () => false).find(
    ({ node }) => lineOf(node) === 5 && tree.textOf(node) === "a",
  );
  expect(use.sources.map(lineOf)).toEqual([1, 3, 6]);
});

test.each(Object.entries(scopeRules))("the rules of %s name only what its grammar has", (language, rules) => {
  const types = requirePackage(join(packageFolder(grammars[language]), "src", "node-types.json"));
  const places = new Set(
    types.flatMap(({ type, fields = {} }) => [type, ...Object.keys(fields).map((field) => `${type}.${field}`)]),
  );
  const lists = [
    "names",
    "scopes",
    "patterns",
    "declarations",
    "members",
    "outside",
    "escapes",
    "atoms",
    "assignments",
    "updates",
    "tuples",
    "loops",
    "runFirst",
  ];
  const named = lists.flatMap((key) => (Array.isArray(rules[key]) ? rules[key] : Object.keys(rules[key] ?? {})));
  // An alias is listed only where it is used.
  const isAlias = (place) => JSON.stringify(types).includes(`"type":"${place}"`);
  expect(named.filter((place) => !places.has(place) && !isAlias(place))).toEqual([]);
});
