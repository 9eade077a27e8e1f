import { describe, expect, test } from "vitest";
import { openParser } from "../../src/index.js";
import { findLanguage } from "../../src/languages/registry.js";
import { mined } from "../support.js";

const lines = (...parts) => `${parts.join("\n")}\n`;

/** By file: its text, and what becomes of each function, by the line of its name. */
const FILES = {
  "Short.java": [
    lines(
      "class A {",
      "  int f(int a) {",
      "    if (a > 0)",
      "      g();",
      "    }",
      "    return a;",
      "  }",
      "  int g() { return 1; }",
      "}",
    ),
    { 2: "damaged", 8: "written" },
  ],
  "Swallowed.java": [
    lines("class A {", "  int f() {", "    if (a) {", "      g();", "  }", "  int g() {", "    return 1;", "  }", "}"),
    { 2: "damaged", 6: "damaged" },
  ],
  "Line.java": ["class A { void f() { if (a) g(); } int b = 1; } }", { 1: "marked" }],
  "Flat.java": [
    lines("class A {", "void f() {", "if (a)", "g();", "}", "int b = 1;", "}", "void h() {", "i();", "}", "}"),
    { 2: "marked", 8: "written" },
  ],
  "open.c": [
    lines(
      "int e(void) { return 0; }",
      "int f(int a)",
      "{",
      "\tif (a) {",
      "\t\treturn 1;",
      "}",
      "int g(void)",
      "{",
      "\treturn 2;",
      "}",
    ),
    { 1: "written", 2: "damaged", 7: "damaged" },
  ],
  "outside.cpp": [
    lines(
      "namespace n {",
      "  int a;",
      "}",
      "int A::f()",
      "{",
      "  return b(c ? n::d(1) : n::e(2), {3});",
      "}",
      "int A::g() { return 1 + ; }",
    ),
    { 4: "written", 8: "marked" },
  ],
  "empty.cpp": [
    lines("namespace n {", "", "A::A()", "    : b(1) {", "", "int A::f() {", "  return 1;", "}", "", "}"),
    { 3: "damaged", 6: "damaged" },
  ],
  "macro.rs": [
    lines(
      "trait T {",
      "    fn f(&self) -> bool",
      "        false",
      "    }",
      "}",
      "",
      "macro_rules! m {",
      "    () => {",
      "        fn g(&self) -> bool {",
      "            true",
      "        }",
      "    };",
      "}",
    ),
    { 2: "damaged", 9: "marked" },
  ],
  "closed.rs": [
    lines(
      "m! {",
      "    use a::b, c};",
      "",
      "    fn f() -> bool {",
      "        true",
      "    }",
      "}",
      "",
      "fn g() -> u8 {",
      "    1",
      "}",
    ),
    { 4: "marked", 9: "written" },
  ],
  "unopened.rs": [
    lines("m!", "    impl A {", "        fn f() -> bool {", "            true", "        }", "    }", "}"),
    { 3: "marked" },
  ],
  "interpolation.rb": [
    lines(
      "      klass.module_eval(<<-EOC, *place_of_caller(0))",
      "        alias #{PREFIX _items #{PREFIX}_item_list",
      "            def required_name",
      "              NAME",
      "            end",
      "      EOC",
    ),
    { 3: "marked" },
  ],
  "comment.rb": [
    lines(
      "      super( ",
      "end",
      "=begin",
      "  include Comparable",
      "  def send(obj)",
      "    obj.name",
      "  end",
      "App.thread.join",
      "=end",
    ),
    { 5: "marked" },
  ],
  "branch.cpp": [
    lines(
      "namespace n {",
      "class A {",
      " public:",
      "#if B",
      "  explicit constexpr A(C c)",
      "      : d(e), f(c) { ",
      "#else",
      "  explicit constexpr A(C c)",
      "      : /* d(left out), */ f(c) {",
      '    static_assert(e == 0, "not zero");',
      "  }",
      "#endif",
      "  int g() {",
      "    return 1;",
      "  }",
      "};",
      "}",
    ),
    { 5: "damaged", 8: "damaged", 13: "marked" },
  ],
  "label.js": [
    lines("function f() {", "  return", "    key: function g(a) {", "      h(a);", "    }", "  };", "}"),
    { 1: "damaged", 3: "marked" },
  ],
  "kept.c": [lines("int f(int a)", "{", "\treturn a + ;", "}"), { 1: "marked" }],
  "blank.go": [
    lines("package a", "func f() int", "\treturn 1", "}", "func g() int {", "\treturn 2", "}"),
    { 2: "damaged", 5: "written" },
  ],
  "method.js": [
    lines(
      "class A {",
      "  f(a) {",
      "    g(a;",
      "  }",
      "  g(a)",
      "    if (a) {",
      "      return 1;",
      "    }",
      "  }",
      "}",
      "function h() {",
      "  return 2;",
      "}",
    ),
    { 2: "marked", 5: "damaged", 11: "written" },
  ],
  "short.rb": [
    lines("def f(a)", "    g", "  end", "  a", "end", "def g", "  1", "end"),
    { 1: "damaged", 6: "written" },
  ],
  "conflict.py": [
    lines("def d(x):", "    y = 1", "<<<<<<< HEAD", "    return y", "=======", "    return x", ">>>>>>> b"),
    { 1: "damaged" },
  ],
  "margin.py": [
    lines("def c():", "    return 1", "def d(x):", "    y = 1", "z = 2", "w = (3,", "  4)", "    return y + z"),
    { 1: "written", 3: "damaged" },
  ],
  "method.py": [
    lines(
      "class A:",
      "    def d(x):",
      "        y = 1",
      "    z = 2",
      "        return y",
      "    def e(x):",
      "        return 1",
    ),
    { 2: "damaged", 6: "written" },
  ],
  "block.py": [lines("def d(x):", "    y = 1", "if y:", "        y = 2", "    return y"), { 1: "damaged" }],
  "after.py": [
    lines(
      "def d():",
      "    return 1",
      "A = [",
      "    1,",
      "]",
      "if A",
      "    b = 1",
      "def e():",
      "    return 2",
      "B = f",
      "    1,",
      ")",
    ),
    { 1: "written", 8: "written" },
  ],
  "namespace.cpp": [lines("namespace n {", "int f() {", "  return 1;", "END_NAMESPACE", "}"), { 2: "damaged" }],
  "one-line.cpp": [
    lines("namespace n {", "int f() { return 1;", "int g() { return 2; }", "}"),
    { 2: "damaged", 3: "damaged" },
  ],
  "class.cpp": [
    lines(
      "namespace n {",
      "class A",
      "    : public B {",
      " public:",
      "  int a;",
      ";",
      "int f() {",
      "  return 1;",
      "}",
      "}",
    ),
    { 7: "marked" },
  ],
  "macro.cpp": [
    lines("void f() {", "  if (c) {", "    g();", "}", "TEST(a, d) {", "  g();", "}"),
    { 1: "damaged", 5: "damaged" },
  ],
  "macro-head.cpp": [
    lines("TEST(a, b {", "  g();", "}", "TEST(a, c)", "  EXPECT(g());", "}"),
    { 1: "damaged", 4: "damaged" },
  ],
  "macro-first.c": [lines("void f(int a)", "", "\tUNUSED(a);", "}"), { 1: "damaged" }],
  "head.cs": [
    lines(
      "class A<T> :",
      "    B<T>",
      "{",
      "    void F()",
      "    {",
      "        if (a)",
      "            G();",
      "        }",
      "    }",
      "    void H()",
      "    {",
      "        G();",
      "    }",
      "}",
    ),
    { 4: "damaged", 10: "marked" },
  ],
  "words.rb": [lines("class A", "  B = %i(a b", "  def f(c)", "    c", "  end", "end"), { 3: "damaged" }],
  "chain.rb": [lines("def f(a)", "  a.map |b|", "    b", "  end.compact", "end"), { 1: "damaged" }],
  "rescue.rb": [lines("def f(a)", "  a.each |b|", "    g b", "  end", "rescue E", "  1", "end"), { 1: "damaged" }],
  "numbers.ts": [
    lines("const a = {", "    1(b)", "        return b", "    },", "    2(b) {", "        return b", "    }", "}"),
    { 2: "damaged", 5: "damaged" },
  ],
  "calls.ts": [
    lines("const a: A =", "    f: () => g(1),", "    h: async () => i,", "};"),
    { 2: "damaged", 3: "damaged" },
  ],
  "text.tsx": [
    lines(
      "const f = () => (",
      "    <A b={{ c: 1 }>",
      "    </A>",
      ");",
      "",
      "const g = ({ a }) => (",
      "    <B />",
      ");",
    ),
    { 1: "damaged", 6: "damaged" },
  ],
  "member.cs": [
    lines(
      "class A",
      "{",
      "    public int P",
      "        get",
      "        {",
      "            return 1;",
      "        }",
      "    }",
      "    }",
      "public void F() { G(); }",
    ),
    { 10: "marked" },
  ],
  "heredoc.rb": [
    lines("def f", "  g(<<-A)", "#{h", "A", "end", "def k", "  g(<<-B)", "#{h}", "B", "end"),
    { 1: "marked", 6: "marked" },
  ],
  "literal.py": [
    lines(
      "def f():",
      '    return """',
      "def g():",
      "    pass",
      '"""',
      "def h():",
      "    return 1",
      "",
      "# The error is far from the literal above.",
      "a = 1 +",
    ),
    { 1: "written", 6: "written" },
  ],
  "short.py": [
    lines("def f(a):", "    b = a", "  return b", "def g():", "    return 1"),
    { 1: "damaged", 4: "written" },
  ],
};

test("even under keep, a function whose extent is wrong is counted as damaged, and is not written", async () => {
  const files = Object.fromEntries(Object.entries(FILES).map(([name, [text]]) => [name, text]));
  const { counts, skipped, samples, manifest } = await mined(files, { parser: { onSyntaxError: "keep" } });
  const outcomes = Object.fromEntries(Object.keys(FILES).map((name) => [name, {}]));
  const note = (id, outcome) => (outcomes[id.split(":")[0]][id.split(":")[1]] = outcome);
  for (const { id, reason } of skipped) if (id) note(id, reason);
  for (const language of Object.keys(manifest.holdouts)) {
    for (const { metadata } of await samples({ language }))
      note(metadata.id, metadata.hasSyntaxError ? "marked" : "written");
  }
  expect(outcomes).toEqual(Object.fromEntries(Object.entries(FILES).map(([name, [, expected]]) => [name, expected])));
  const all = Object.values(outcomes).flatMap(Object.values);
  expect(counts.samples).toMatchObject({
    found: all.length,
    skipped: { damaged: all.filter((outcome) => outcome === "damaged").length },
  });
});

test("the rest of a function may be read as another that has no name", async () => {
  const text = lines(
    "const a = {",
    "  f: () =>",
    "    g(h<A, B>), (b) => ({ c: new C(), b }))",
    "}",
    "function k() { g(); }",
  );
  const { skipped, labels } = await mined({ "a.ts": text });
  expect(skipped).toContainEqual(expect.objectContaining({ id: "a.ts:2:3", reason: "syntax error" }));
  expect(await labels()).toEqual(["k"]);
});

test("Python's unindented body is a syntax error, and not a blank function", async () => {
  const { counts, skipped, labels } = await mined({ "a.py": "def broken(n):\nreturn n\ndef sound():\n  return 1\n" });
  expect(skipped).toMatchObject([
    { reason: "partly parsed" },
    { id: "a.py:1:5", reason: "syntax error", message: expect.stringContaining("expected an indented block") },
  ]);
  expect([counts.samples.dropped, await labels()]).toEqual([{}, ["sound"]]);
});

describe("invalid code that a grammar accepts", () => {
  const problemsOf = async (language, text) =>
    (await (await openParser("tree_sitter", language)).parse(text)).problems.map(({ description }) => description);

  test.each([
    ["py", "if a:\n  # only a comment\nb\n", "expected an indented block"],
    ["py", "a\n  b\n", "unexpected indentation"],
    ["py", "if a:\n    b\n  c\n", "unexpected indentation"],
    ["py", "if a:\n    b\n  else:\n    c\n", "unexpected indentation"],
    ["py", "@a\n  def f(): pass\n", "unexpected indentation"],
    ["py", "a =\nb\n", "the line before it is incomplete"],
    ["rb", "a\nend\n", 'unexpected "end"'],
  ])("in %s, %j is an error", async (language, text, description) => {
    expect(await problemsOf(language, text)).toEqual([description]);
  });

  test.each([
    ["py", 'if a: b; c\nelse:\n\td = \\\n1\n# note \\\n\te = """\n""" + (\n\t\t2)\n\f\nf\n'],
    ["rb", "a = <<A\nb #{<<B}\nc\nB\nA\n"],
    ["rb", "def end = a.end + b(end: 1)\nalias end stop\n"],
  ])("in %s, %j is none", async (language, text) => {
    expect(await problemsOf(language, text)).toEqual([]);
  });
});

test.each([
  ["js", lines("a.b.f = c => {", "  return c;", "};", "module.exports = c => c;")],
  ["ts", lines("const f: <A>(options?: {", "  b: A", "}) => C<A> = (options) =>", "  new C(options)")],
])("%s: the text shows the head of f in %j", (language, code) => {
  const heads = [...(findLanguage(language)?.heads?.find(code) ?? [])];
  expect(heads.map(({ start, end }) => code.slice(start, end))).toEqual(["f"]);
});
