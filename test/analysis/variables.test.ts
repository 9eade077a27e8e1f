import { expect, test } from "vitest";
import { findVariables } from "../../src/analysis/variables.js";
import { openParser } from "../../src/index.js";
import { findLanguage, languages } from "../../src/languages/registry.js";
import { selectorFor } from "../../src/parsers/selector.js";

const scopesOf = async (language) => (await findLanguage(language).scopes()).default;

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
  ["js", "import { x as y, a as x1 } from 'm'; g(x1); export { y as x };"],
  ["js", "import { x1 } from 'm'; for (x1 of y) g(x1); function f() { for (var x2 in y); g(x2); }"],
  ["py", "import x1.x, a.x as b\nfrom x import c\nf(x1)"],
  ["c", "int x1; int f(int x2, int (*g)(int x)) { { int *x3[2]; h(x3, s.x); } return x2; } int k() { return x1; }"],
  ["c", "int (*f(int x1))(int x) { for (int x2 = 0;;) g(x2); return x1; } int p(int x);"],
  ["cs", "class A { int x1; void F(int x2) { G(x2, x: this.x); } void G() { foreach (var x3 in x1) G(x3); } }"],
])("%s: %s", async (language, marked) => {
  const tree = await parsed(language, marked.replaceAll(/\bx\d/g, "x"));
  const { all, byLeaf } = findVariables(tree, await scopesOf(language));
  const namesakes = all.filter(({ name }) => name === "x");
  const found = tree.root.leaves().filter(({ text }) => text === "x");
  const numberOf = (leaf) =>
    namesakes.findIndex(({ declaration }) => declaration === byLeaf.get(leaf)?.declaration) + 1;
  expect(found.map(({ index }) => `x${numberOf(index) || ""}`)).toEqual(marked.match(/\bx\d?\b/g));
});

test.each(languages.filter(({ scopes }) => scopes))(
  "the rules of $name name only what its grammar has",
  async ({ name }) => {
    const tree = await parsed(name, "");
    const known = () => [...tree.names.types.names, ...tree.names.fields.names];
    const before = known();
    const rules = await scopesOf(name);
    // Compiling a path adds each name that the grammar lacks.
    findVariables(tree, rules);
    selectorFor(
      rules.declarations.flatMap(({ from = [], until = [] }) => [from, until].flat()),
      tree,
    );
    expect(known()).toEqual(before);
  },
);
