// What C, C++ and C# ask of both parsers beyond the language suite: macros, `#if`, and trees that are broken.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { openParser, splitFunctions } from "../../../src/index.js";
import { isInstalled, root } from "../../support.js";
import { signature } from "../signature.js";

const lacksPython = !process.env.CI && !isInstalled("python3");
const opened = new Map();
afterAll(() => Promise.all([...opened.values()].map(async (parser) => (await parser).close())));

async function read(name, language, text) {
  const key = `${name} ${language}`;
  if (!opened.has(key)) opened.set(key, openParser(name, language));
  const parser = await opened.get(key);
  const { tree, problems } = await parser.parse(text, 60);
  const signatures = splitFunctions(tree, parser.syntax).map(signature);
  return { tree, signatures, problems: problems.map(({ description }) => description) };
}

const inClass = (members) => `class A { ${members} }`;

const opens = (name) => `namespace n { int ${name}() { }`;
const inNamespace = (...names) => names.map((name) => `namespace n: int ${name}() blank`);

/** A language, a source, and its functions under both parsers. */
const alike = [
  ["c", "int f(void), *g(int), x;", "int f() bodiless", "int* g(int) bodiless"],
  ["c", "void f(void) { for_each(a, b) { g(); } each(a) { } }", "void f()"],
  ["c", "API Type f(UNUSED int a) { }", "API Type f(UNUSED int a) blank"],
  ["c", "API int (f) (long a);", "API int f(long a) bodiless"],
  ["c", "API(int)\nf(void) { }", "API(int) f() blank"],
  ["c", "long f(a, b) long a, *b; { }", "long f(long a, long* b) blank"],
  ["c", "enum e f(int (*rows)[2], T, unsigned int);", "enum e f(int(*)[2] rows, T, unsigned int) bodiless"],
  ["c", "#if 0\nint f(void) { }\n#endif\n#error don't\nint g(void) { }", "int f() blank", "int g() blank"],
  ["c", 'char *s = "a""b";\nint f(int class) { return a<b && c>d; }', "int f(int class)"],
  ["c", "__declspec(dllexport) int f(void) { }", "@dllexport int f() blank"],
  ["cpp", "TEST(Suite, Name) { Guard guard(lock); }"],
  ["cpp", "struct A { int count GUARDED_BY(lock); };"],
  ["cpp", "void f() NOEXCEPT { }", "void f() blank"],
  ["cpp", 'extern "C" { void f(T); }', "void f(T) bodiless"],
  ["cpp", "void f(T a = {}, int b = 1'000) { }", "void f(T a, int b) blank"],
  ["cpp", "HANDLE A::f() { }", "type A: HANDLE f() blank"],
  ["cpp", "bool operator<(A a, A b);", "bool operator<(A a, A b) bodiless"],
  ["cpp", "struct A { operator std::vector<int>() { } };", "struct A: std::vector<int> operator() blank"],
  ["cpp", "struct A { struct B { }; A() noexcept : b(1) { } };", "struct A: noexcept constructor A() blank"],
  ["cpp", "template <class T> requires a::B<T> && C<T> void f(T t) { }", "void f(T t) blank"],
  ["cpp", "template <class T, ENABLE_IF(A<T>::value)> int f() { }\ntemplate int f<int>();", "int f() blank"],
  ["cpp", `#if A\n${opens("a")}\n#elif B\n${opens("b")}\n#else\n${opens("c")}\n#endif\n}`, ...inNamespace(..."abc")],
  [
    "cpp",
    `#if A\n${opens("a")}\n#else\n#if B\n${opens("b")}\n#else\n${opens("c")}\n#endif\n#endif\n}`,
    ...inNamespace(..."abc"),
  ],
  [
    "cpp",
    `#if A\n#if B\n${opens("a")}\n#else\n${opens("b")}\n#endif\n#else\n${opens("c")}\n#endif\n}`,
    ...inNamespace(..."abc"),
  ],
  ["cpp", `#if A\n${[..."abcdefghijk"].map(opens).join("\n#elif B\n")}\n#endif\n}`, ...inNamespace(..."abcdefghijk")],
  [
    "c",
    "#if A\nint f(int a) {\n#else\nint h(void) { }\nint f(long a) {\n#endif\ng(); }\nint k(void) { }",
    ...["int f(int a)", "function f: int h() blank", "int k() blank"],
  ],
  [
    "c",
    "#if 0\nint h(void) { }\nint f(long a) {\n#else\nint f(int a) {\n#endif\ng(); }",
    ...["int h() blank", "int f(int a)"],
  ],
  [
    "cs",
    "#if X\nclass A : B { int F() => 1;\n#else\nclass A { int G() => 2;\n#endif\nvoid H() { } }",
    ...["class A: int F()", "class A: int G()", "class A: void H() blank"],
  ],
  ["cs", "record struct R(int A) : B(A) { void F() { } }", "record R: void F() blank"],
  ["cs", "namespace N;\nrecord R(int A) { int F() => A; }", "record R: int F()"],
  [
    "cs",
    inClass("(int a, B b) F(in int c, (int, int) d = default) { }"),
    "class A: (int a, B b) F(in int c, (int, int) d) blank",
  ],
  ["cs", inClass("unsafe void F() { a?.G(); } internal delegate void D();"), "class A: unsafe void F()"],
  [
    "cs",
    inClass("int F() => a switch { 1 => 2, _ => 3 }; void G() { }"),
    "class A: int F()",
    "class A: void G() blank",
  ],
  [
    "cs",
    inClass("B F() => new B { C = x => 1 }; int P => 1; void G() { }"),
    "class A: B F()",
    "class A: void G() blank",
  ],
  [
    "cs",
    inClass('void F() { G($"{H("}")}", """ " """, @"\\"); } void G() { }'),
    "class A: void F()",
    "class A: void G() blank",
  ],
  ["cs", inClass("public static bool operator <(A a, A b) => true;"), "class A: public static bool <(A a, A b)"],
];

describe.each(["tree_sitter", "srcml"])("%s", (name) => {
  const unlessSkipped = test.skipIf(name === "srcml" && lacksPython);

  unlessSkipped.each(alike)("%s: %j", async (language, text, ...signatures) => {
    expect((await read(name, language, text)).signatures).toEqual(signatures);
  });

  unlessSkipped.each([
    ["c", "features.c"],
    ["cpp", "features.cpp"],
    ["cs", "Features.cs"],
  ])("%s with any one word or sign cut out is read or refused", async (language, file) => {
    const text = readFileSync(join(root, "test/fixtures/languages", file), "utf8");
    const cuts = [...text.matchAll(/\w+|\S/g)].filter((_, at) => at % 11 === 0);
    for (const { index, 0: token } of cuts) {
      const outcome = await read(name, language, text.slice(0, index) + text.slice(index + token.length)).then(
        () => "read",
        (error) => error.reason ?? error.stack,
      );
      expect(["read", "syntax error"], `without ${token} at ${index}`).toContain(outcome);
    }
  });
});

describe("tree_sitter alone", () => {
  test("a class with a macro before its name owns its members", async () => {
    const { signatures } = await read("tree_sitter", "cpp", "class API A : public B { A(int a) { } void f(); };");
    expect(signatures).toEqual(["class A: constructor A(int a) blank", "class A: void f() bodiless"]);
  });

  test("declarators may nest without end", async () => {
    const text = `int ${"*".repeat(20_000)}f(void);\nint g${"()".repeat(20_000)};\nint h(void) { }`;
    expect((await read("tree_sitter", "c", text)).signatures).toEqual(["int h() blank"]);
  });
});

describe.skipIf(lacksPython)("srcml alone", () => {
  test("of two branches that start one function, the first counts, and the other's tokens stay", async () => {
    const text = "#ifdef A\nint f(int a) {\n#else\nint f(long b) {\n#endif\n  return 1;\n}\nint g(void) { }";
    const { tree, signatures, problems } = await read("srcml", "c", text);
    expect([signatures, problems]).toEqual([["int f(int a)", "int g() blank"], []]);
    expect(tree.root.leaves().map(({ token }) => token)).toEqual(expect.arrayContaining(["long", "b"]));
  });

  test("a function in a branch that cannot be read with the others is a problem", async () => {
    const text = "#if A\nnamespace a {\n#else\nint f() { }\nnamespace a { namespace b {\n#endif\n}";
    expect((await read("srcml", "cpp", text)).problems).toEqual(["srcML cannot read the functions of this branch"]);
  });

  test("a later branch counts if only it opens what is closed afterwards", async () => {
    const text = "void f() {\n#if A\n#else\ntry {\n#endif\ng();\n#if !A\n} catch (...) { }\n#endif\n}";
    expect((await read("srcml", "cpp", text)).signatures).toEqual(["void f()"]);
  });

  test("prose under #if 0 is no error", async () => {
    const { signatures, problems } = await read("srcml", "c", "#if 0\nIt's (not code\n#endif\nint f(void) { }");
    expect([signatures, problems]).toEqual([["int f() blank"], []]);
  });

  test("a function that it misreads is a problem, and costs no other", async () => {
    const { signatures, problems } = await read(
      "srcml",
      "cs",
      inClass("void F() { if (G(new int[] { 1 }) < 0) { } } void H() { }"),
    );
    expect(signatures).toEqual(["class A: void F()", "class A: void H() blank"]);
    expect(problems).toEqual(["srcML cannot make out this function"]);
  });

  test.each([
    ["c", "#define OPEN {\nint f(void) {", 'line 2, column 13: "{" is never closed'],
    ["cpp", '/*😀*/ auto s = "open;', "line 1, column 17: a literal with no end"],
    ["cs", "class A {\n  int a = 1 + ;\n}", "line 2, column 13: an operator with no operand"],
  ])("%s: %j is refused", (language, text, message) =>
    expect(read("srcml", language, text)).rejects.toMatchObject({ reason: "syntax error", message }),
  );
});
