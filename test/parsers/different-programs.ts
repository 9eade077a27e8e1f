// Groups of small programs, by language. No two in a group may have the same stored tree.

const within = (before, after) => (groups) => groups.map((group) => group.map((code) => before + code + after));
const inMethod = within("class A { void f() { ", " } }");
const inClass = within("class A { ", " }");
const inFunction = within("int f() { ", " }");

const forParts = ["for (;c();) g();", "for (c();;) g();", "for (;;c()) g();"];
const precedence = ["x = (a + b) * c;", "x = a + b * c;", "x = a + (b * c + d);"];

const quoted = ["g(1);", 'g("1");', "g('1');"];

const cFamily = inFunction([
  ["return -1;", "return 1;"],
  ["return a->b;", "return a.b;"],
  ["x = (a) b;", "x = (a).b;", "x = (a)->b;", "x = (a, b);"],
  ["int *a[2];", "int (*a)[2];"],
  forParts,
  precedence,
  quoted,
]);

export const differentPrograms = {
  java: [
    ...inMethod([
      precedence,
      forParts,
      ["for (a(); b(); c()) g();", "for (; a(); b(), c()) g();", "for (;; a(), b(), c()) g();"],
      quoted,
      ["int[] x;", "int[][] x;", "int x;"],
      ["int x[];", "int x[][];", "int x;"],
      ["x = new A();", "x = new A() {};", "x = new A<>();"],
      ["x = new int[a];", "x = new int[a][];", "x = new int[] {a};"],
      ["x = a.b(c);", "x = a(b, c);", "x = a(b.c);", "x = a(b).c;", "x = a.b().c;", "x = a(b(c));"],
      ["x = a().b();", "x = a(b());", "x = a()::b;", "x = a().b;"],
      ["if (a) b();", "if (a); else b();"],
      ["switch (a) { case 1: g(); }", "switch (a) { case 1 -> g(); }"],
    ]),
    ...inClass([
      ["void f(int... x) {}", "void f(int x) {}", "void f(int[] x) {}"],
      ["static { g(); }", "{ g(); }"],
    ]),
    ["class A extends B {}", "class A implements B {}"],
    ["class A extends B implements C {}", "class A implements B, C {}"],
    ["enum A { B }", "enum A { B {} }"],
  ],
  py: [
    ["def f(a): pass", "def f(*a): pass", "def f(**a): pass"],
    ["def f(a, b): pass", "def f(a, /, b): pass", "def f(a, *, b): pass", "def f(a, *b): pass", "def f(*a, b): pass"],
    ["f(a)", "f(*a)", "f(**a)"],
    ["f(1)", 'f("1")', 'f(b"1")'],
    ["{a: b}", "{**a, **b}", "{a, b}"],
    ["import a.b", "import a as b", "import a, b"],
    ["try: a\nexcept: b\nelse: c", "try: a\nexcept: b\nfinally: c"],
    ["match a:\n case [b]: c", "match a:\n case (b): c"],
    ["a[1:]", "a[:1]", "a[::1]"],
    ["1e-5", "1e5"],
    [".1", "1."],
    ["a[b]", "a[b,]"],
  ].map((group) => group.map((code) => `${code}\n`)),
  c: cFamily,
  cpp: [
    ...cFamily,
    ...inFunction([
      ["delete a;", "delete[] a;"],
      ["A a(1);", "A a{1};"],
      ["x = a::b;", "x = a.b;", "x = ::a::b;"],
    ]),
  ],
  cs: inMethod([
    forParts,
    precedence,
    ['x = $"{a:N2}";', 'x = $"{a:P0}";'],
    ['x = $"{a + b}";', 'x = $"{a - b}";', 'x = $"a + b";'],
  ]),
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
