import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { transform } from "../../src/probe/transform/transform.js";
import { folder } from "../support.js";

type Files = Record<string, string>;

/** Renames everything, and gives the first file's result, and its reasons to decline. */
async function renamed(files: Files, kinds = ["rename-parameter", "rename-variable", "rename-method"]) {
  const out = folder();
  await transform([folder(files)], out, { kinds, sites: "all" });
  const read = (name: string): string => readFileSync(join(out, name), "utf8");
  const [first] = Object.keys(files);
  const log = read("transform.jsonl").match(/.+/g) ?? [];
  const reasons = log
    .map((line) => JSON.parse(line))
    .flatMap(({ id, declined = [] }) => (id === first ? declined : []));
  return { text: read(first), reasons: reasons.map(({ reason }) => reason).join("\n"), read };
}

/** Each case has the name `it`, which must stay, and `other`, which must go. */
async function expectDeclined(reason: string, files: Files): Promise<void> {
  const { text, reasons } = await renamed(files);
  const count = (own: string): number | undefined => own.match(/\b(?:on_?)?it\b/gi)?.length;
  expect(reasons).toContain(reason);
  expect(count(text)).toBe(count(Object.values(files)[0]));
  expect(text).not.toMatch(/\bother\b/);
}

const FUNCTION = "def it(other):\n  return other\n";
const PARAMETER = "def area(it, other):\n  return it * other\n";
const method = (name: string, more = ""): string =>
  `class A:\n  def ${name}(self, other):\n    return self.${name}(other)\n${more}`;

test.each([
  ["by keyword", PARAMETER, "import lib\nlib.area(it=2)"],
  ["by keyword", PARAMETER, "from lib import area as size\nsize(it=2)"],
  ["by keyword", PARAMETER, "import lib\ndef f(**kw):\n  lib.area(**kw)\nf(it=2)"],
  ["by keyword", "class A:\n  def __init__(self, it, other): pass\n", "import lib\nclass B(lib.A): pass\nB(it=1)"],
  ["by keyword", "def area(other, /, it): pass\n", "import lib\nlib.area(1, **load())"],
  ["a library may pass", "import argparse\nclass A(argparse.Action):\n  def __init__(self, it, *other): pass\n", ""],
  ["signature", "def area(other, /, it): pass\n", "import inspect, lib\ninspect.signature(lib.area)"],
  ["another file", FUNCTION, "import lib\nlib.it(2)"],
  ["another file", FUNCTION, "from lib import it"],
  ["another file", FUNCTION, "from lib import *\nit(2)"],
  ["another file", FUNCTION, '"""\n>>> lib.it(2)\n"""'],
  ["a string", FUNCTION, 'patch("lib.it")'],
  ["computed names", FUNCTION, "import lib as m\ngetattr(m, input())(1)"],
  ["does not parse", FUNCTION, "lib.it(2"],
  ["__name__", `${FUNCTION}show(it)`, "def show(f):\n  print(f.__name__)"],
  ["another file", method("it"), "def f(a):\n  a.it(1)"],
  ["another file", method("it"), "import lib\nclass B(lib.A):\n  def it(self, a): pass"],
  ["override", method("it").replace("other)", "other, /)"), "import lib, http\nclass B(lib.A, http.Handler): pass"],
  ["a library may", "class A:\n  def it(self, other): pass\nregister(A())", ""],
  ["computed name", method("on_it", '  def run(self, k):\n    getattr(self, "on_" + k)(1)'), ""],
  ["computed name", method("on_it"), 'def run(a, k):\n  name = f"on_{k}"\n  getattr(a, name)(1)'],
  ["computed names", "class A:\n  def it(self, *other): pass\n  def run(self, k):\n    getattr(self, k)(1)", ""],
  ["before it is defined", `from m import *\nit(1)\n${FUNCTION}`, ""],
  ["before hiding", `${FUNCTION}class A:\n  it = staticmethod(it)`, ""],
])("Python declines, for %s: %j beside %j", (reason, lib, main) =>
  expectDeclined(reason, { "lib.py": lib, "main.py": `${main}\n` }),
);

test.each([
  ["write", method("write", "print(1, file=A())")],
  ["keys", method("keys", "dict(A())")],
  ["max", "print(max(1, 2))\ndef max(other):\n  return other\n"],
  ["max", "def f():\n  return max(1, 2)\nf()\ndef max(other):\n  return other\n"],
])("Python keeps %s, which has a meaning outside the file", async (name, source) => {
  const { text } = await renamed({ "a.py": source });
  expect(text).toContain(`def ${name}(`);
  expect(text).not.toContain("other");
});

const JAVA = "class A { public int it(int other) { return other; } }";

test.each([
  ["another file", JAVA, "class B { int f(A a) { return a.it(1); } }"],
  ["another file", JAVA, "class B { int f() { return make().it(1); } }"],
  ["another file", JAVA, "class B { <T extends A> int f(T a) { return a.it(1); } }"],
  ["another file", JAVA, "class B { Object f = A::it; }"],
  ["another file", JAVA, "class B extends A { public int it(int a) { return 0; } }"],
  ["another file", JAVA, "class C extends A {} class B { int f(C c) { return c.it(1); } }"],
  ["another file", JAVA.replace("public", "static"), "import static p.A.*; class B { int f = it(1); }"],
  ["implement an interface", JAVA, "class C extends A {} class B extends C implements Operator {}"],
  ["a string", JAVA.replace("public", "private"), 'class B { Object m = A.class.getDeclaredMethod("it"); }'],
  ["computed name", JAVA.replace("it", "onIt"), 'class B { Object m = A.class.getMethod("on" + k); }'],
  ["does not parse", JAVA, "class B { int f = a.it(1) "],
])("Java declines, for %s: %j beside %j", (reason, a, b) => expectDeclined(reason, { "A.java": a, "B.java": b }));

const inFunction = (body: string): string => `int main(int other) {\n${body}\nreturn other; }\n`;
const C_FUNCTION = "int it(int other) { return other; }\n";

test.each([
  ["#if", `int it;\n${inFunction("#ifdef A\nint it = 1;\n#endif\nf(it);")}`, ""],
  ["#if", inFunction("int it = 0; {\n#ifdef A\nint it = 1;\n#endif\nf(it); }"), ""],
  ["#if", `#ifndef HAVE_IT\n${C_FUNCTION}#endif\nint x = it(1);`, ""],
  ["paste", "int main(void) { int on_it = 1; return GET(it); }", "#define GET(x) on_##x"],
  [
    "paste",
    "static int on_it(int other) {}\nint x = CALL(it);",
    "#define CAT(a, b) a##b\n#define CALL(x) CAT(on_, x)(1)",
  ],
  ["a macro has", inFunction("int it = 1; next();"), "#define step() it++\n#define next() step()"],
  ["a macro takes", inFunction("int it = 1; show(it);"), "#define text(x) #x\n#define show(x) puts(text(x))"],
  ["not parsed", inFunction("int it = 1;\n#pragma omp parallel private(it)\nf(it);"), ""],
  ["a macro takes", inFunction("int it = 1; each(node, it) { f(node); }"), ""],
  ["#if", inFunction("int it = 1;\n#if A\nif (a) {\n#else\nfor (int it = 0; it < 2; it++) {\n#endif\nf(it); }"), ""],
  ["not parsed", inFunction("int it = 1; DECLARE(static const char *p[it]);"), "#define DECLARE(a) a"],
  ["another file", C_FUNCTION, "int it(int);"],
  ["another file", `static ${C_FUNCTION}`, "API WINAPI static int it(int) NOTHROW ("],
  ["a string", C_FUNCTION, 'int g(int) __attribute__((alias("it")));'],
  ["not parsed", C_FUNCTION, 'void g(void) { __asm__("call it"); }'],
])("C declines, for %s: %j beside %j", (reason, source, header) =>
  expectDeclined(reason, { "a.c": source, "a.h": `${header}\n` }),
);

test("a getter stays if its property is looked up by name", async () => {
  const b = 'class B { Object d = new PropertyDescriptor("size", A.class); }';
  expect((await renamed({ "A.java": JAVA.replace("it", "getSize"), "B.java": b })).text).toContain("getSize");
});

test("a use in a file that is too large to change counts", () =>
  expectDeclined("does not parse", { "A.java": JAVA, "B.java": `a.it(1)${" ".repeat(10_000_000)}` }));

test("a C function that C++ calls stays", () =>
  expectDeclined("another file", { "a.c": C_FUNCTION, "b.cpp": 'extern "C" int it(int);' }));

test.each([
  ["a.c", 'int f(int in) { __asm__("inc %[in]" : [in] "+r"(in)); return in; }', '"inc %[in]" : [in] "+r"(VAR_1)'],
  ["a.c", "void f(void) { __attribute__((unused)) int unused; }", "((unused)) int VAR_1"],
  ["a.py", "def f(x):\n  match x:\n    case P(x=1): pass\n", "match VAR_1:\n    case P(x=1)"],
])("in %s, a namesake that is no variable stays: %j", async (name, source, expected) => {
  expect((await renamed({ [name]: source }, ["abstract"])).text).toContain(expected);
});

test.each([
  ["py", "def solve(n):\n  return solve(n=n)\nsolve(1)\n"],
  ["c", "#define SQUARE(n) n * n\nint solve(int n) { return solve(SQUARE(n)); }\n"],
  ["java", "class A { int solve(int n) { return solve(n); } }"],
])("separate programs in .%s files do not hold each other's names", async (extension, source) => {
  const { read } = await renamed({ [`a.${extension}`]: source, [`b.${extension}`]: source });
  expect(read(`a.${extension}`) + read(`b.${extension}`)).not.toContain("solve");
});

test("a new name overrides no method of another file", async () => {
  const files = { "A.java": "class A { static void f() {} }", "B.java": "class B extends A { private void g() {} }" };
  const { read } = await renamed(files, ["abstract"]);
  expect([read("A.java"), read("B.java")].map((text) => /METHOD_\d/.exec(text)?.[0])).toEqual(["METHOD_1", "METHOD_2"]);
});

test("a function's new name still shows which parameters its calls pass by keyword", async () => {
  const { text } = await renamed({ "a.py": "def f(it): pass\nf(it=1)\n" }, ["rename-method", "rename-parameter"]);
  expect(text).toMatch(/^def (\w{6})\(it\): pass\n\1\(it=1\)/);
});

test("a System in the same package is not java.lang's", async () => {
  const files = { "A.java": "package p; class A { void f() {} }", "System.java": "package p; class System {}" };
  expect((await renamed(files, ["insert-log"])).reasons).toContain("a System of its own");
});
