// Groups of small programs, by language. No two in a group may have the same stored tree.

const within = (before, after) => (groups) => groups.map((group) => group.map((code) => before + code + after));
const inMethod = within("class A { void f() { ", " } }");
const inClass = within("class A { ", " }");
const inFunction = within("int f() { ", " }");

const forParts = ["for (;c();) g();", "for (c();;) g();", "for (;;c()) g();"];
const precedence = ["x = (a + b) * c;", "x = a + b * c;", "x = a + (b * c + d);"];

const cFamily = inFunction([["return -1;", "return 1;"], ["return a->b;", "return a.b;"], forParts, precedence]);

export const differentPrograms = {
  java: [
    ...inMethod([
      precedence,
      forParts,
      ["int[] x;", "int[][] x;", "int x;"],
      ["x = new A();", "x = new A() {};"],
      ["switch (a) { case 1: g(); }", "switch (a) { case 1 -> g(); }"],
    ]),
    ...inClass([["void f(int... x) {}", "void f(int x) {}", "void f(int[] x) {}"]]),
    ["class A extends B {}", "class A implements B {}"],
  ],
  py: [
    ["def f(a): pass", "def f(*a): pass", "def f(**a): pass"],
    ["f(a)", "f(*a)", "f(**a)"],
    ["a[1:]", "a[:1]", "a[::1]"],
    ["1e-5", "1e5"],
    [".1", "1."],
    ["a[b]", "a[b,]"],
  ].map((group) => group.map((code) => `${code}\n`)),
  c: cFamily,
  cpp: [...cFamily, ...inFunction([["delete a;", "delete[] a;"]])],
  cs: inMethod([forParts, precedence, ['x = $"{a:N2}";', 'x = $"{a:P0}";']]),
  go: within(
    "package p\nfunc f() { ",
    " }\n",
  )([
    ["for ;c(); {}", "for c();; {}", "for ;;c() {}"],
    ["x = a[1:]", "x = a[:1]"],
  ]),
  rs: within(
    "fn f() { ",
    "; }",
  )([
    ["a[1..]", "a[..1]"],
    ["[a;2]", "[a,2]"],
    ["(x,)", "(x)"],
  ]),
  js: [["[,x] = a", "[x] = a"], forParts],
  ts: [["[,x] = a", "[x] = a"], forParts],
  php: within("<?php ", "")([["[,$x] = $a;", "[$x] = $a;"], forParts]),
  rb: [["a[1..]", "a[..1]"]],
};
