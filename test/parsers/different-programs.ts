// Groups of small programs, by language. No two in a group may have the same stored tree.

const within = (before, after) => (groups) => groups.map((group) => group.map((code) => before + code + after));
const inMethod = within("class A { void f() { ", " } }");
const inClass = within("class A { ", " }");
const inFunction = within("int f() { ", " }");

const forParts = ["for (;c();) g();", "for (c();;) g();", "for (;;c()) g();"];
const precedence = ["x = (a + b) * c;", "x = a + b * c;", "x = a + (b * c + d);"];

const quoted = ["g(1);", 'g("1");', "g('1');"];

const regexes = ["/^a+$/", "/[^a]*/", "/a/", "/a/g", "/a g/", "/[a-z]/", "/[A-Z]/", "/\\d/", "/\\D/", "/a /", '"/a/"'];
const jsxNames = ["<a foo-bar />", "<a fooBar />", "<foo-bar />", "<fooBar />", "<a b:foo-bar />", "<a b:fooBar />"];
const assigned = within("x = ", ";");

const cFamily = inFunction([
  ["return -1;", "return 1;"],
  ["return a->b;", "return a.b;"],
  ["x = (a) b;", "x = (a).b;", "x = (a)->b;", "x = (a, b);"],
  ["int *a[2];", "int (*a)[2];"],
  forParts,
  precedence,
  quoted,
  ...assigned([['L"x"', '"L x"', '"x"', 'u"x"', 'U"x"', 'u8"x"', '"u8 x"', 'L""', '"L"', "L'x'", "'x'"]]),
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
    ['b"x"', '"b x"', '"x"', 'rb"x"', '"rb x"', 'b""', '"b"'],
  ].map((group) => group.map((code) => `${code}\n`)),
  c: [...cFamily, ['#define A "x"\n', "#define A 'x'\n", '#define A L"x"\n', '#define A "L x"\n']],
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
    ['x = "a"u8;', 'x = "a u8";', 'x = "a";'],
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
    ["r#a", "r_a"],
    ['b"x"', '"b x"', 'c"x"', '"c x"', '"x"', "b'+'", "b'-'", "'b'"],
  ]),
  js: [["[,x] = a", "[x] = a"], forParts, ...assigned([regexes, jsxNames])],
  ts: [["[,x] = a", "[x] = a"], forParts, ...assigned([regexes])],
  php: within(
    "<?php ",
    "",
  )([
    ["[,$x] = $a;", "[$x] = $a;"],
    forParts,
    ...within(
      "$x = ",
      ";",
    )([
      ['"$a[b]"', '"{$a[b]}"', `"{$a['b']}"`, '"$a[01]"', '"{$a[01]}"', '"${a}"', '"{${a}}"'],
      ["`$a[b]`", "`{$a[b]}`", "<<<A\n$a[b]\nA", "<<<A\n{$a[b]}\nA"],
    ]),
  ]),
  rb: [
    ["a[1..]", "a[..1]"],
    ...assigned([
      [...regexes, "%r{^a}", "%r{a$}", "/^a#{b}/", "/a+#{b}/", "/#{b}a\\d/", "/#{b}a\\D/", "/^a#{b}/i"],
      [":a", ":@a", ":@@a", ":$a", "$w", "$-w"],
    ]),
    ["x = <<A\nls\nA\n", "x = <<`A`\nls\nA\n"],
    within("case x\nin ", " then 1\nend")([["[a, b]", "[a, b,]", "[a]", "[a,]", "A(a, b)", "A(a, b,)"]])[0],
  ],
};

const python2 = [
  ["print a, b", "print a, b,", "print a", "print a,", "print >>a, b", "print >>a, b,"],
  ["`a + b`", "`a - b`", '"a b"'],
].map((group) => group.map((code) => `${code}\n`));

const emptyArguments = inFunction([["F(a, b);", "F(a, b,);", "F(a);", "F(a,);"]]);

/** Groups that only one parser reads, by parser and language. */
export const readByOne = { "tree_sitter py": python2, "srcml c": emptyArguments, "srcml cpp": emptyArguments };

/** By language: a program, and one of its mutants. Each pair differs only within a literal, or in a sign that is mostly optional. */
export const subtleMutants = {
  py: [
    ['b"x"\n', '"b x"\n'],
    ["print a, b,\n", "print a, b \n"],
    ["print a, b\n", "print a, b,\n"],
  ],
  php: [
    ['<?php "{$a[b]}";', '<?php "$a[b]";'],
    ['<?php "$a[b]";', '<?php "{$a[b]}";'],
  ],
  js: [
    ["x = /^a/;", "x = /a/;"],
    ["x = /a/g;", "x = /a/;"],
  ],
  rb: [
    ["x = /a+#{b}/", "x = /a*#{b}/"],
    ["x = :@a", "x = :a"],
  ],
  cs: [['class A { B x = "a"u8; }', 'class A { B x = "a u8"; }']],
  rs: [['const X: A = b"x";', 'const X: A = "b x";']],
};
