// A snippet must give what the same code gives inside a file, under every parser.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { listParsers, show } from "../../src/index.js";
import { folder, isInstalled, minedFrom } from "../support.js";

const inFile =
  (before, after = "") =>
  (code) =>
    `${before}\n${code}\n${after}\n`;

/** `functions` are each one function, `file` puts one where it belongs, and `statements` are none. */
const cases = {
  java: {
    file: inFile("import a.B; abstract class Box {", "}"),
    functions: [
      "/** Doc. */\n@Deprecated public int f(int a) { return f(a); } // end",
      "public Box(int a) { this.a = a; }",
      '@SuppressWarnings("x") <T> Box(T a) { g(); }',
      "abstract void f(int a);",
      "List<V> f();",
      "int f() { /*\nimport it */ return a + z; }",
      "void record(int a) { g(A.class); }",
    ],
    statements: ["int a = 1;\nif (a > 2) { g(a); }", "return a;", "int a = b;"],
    broken: ["int f() { return 1 + ; }", "int f() { return 1; } } class B { int g() { return 2; }", "int f() { g();"],
  },
  py: {
    file: (code) => (code.startsWith(" ") ? `class Box:\n${code}\n` : `import a\n${code}\n`),
    functions: ['    @cached\n    def f(self, a):\n        return """a\nb""" + self.f(a)\n', "def f(a): return a"],
    statements: ["  a = 1\n  if a > 2:\n    g(a)", "return a"],
    broken: ["    def f(a):\n        return 1 +"],
  },
  js: {
    file: inFile("class Box {", "}"),
    functions: ["async f(a) { return await this.f(a); }", "constructor(a) { super(a); }"],
    statements: ["const a = 1; return g(a);"],
    broken: ["f(a) { return 1 + ; }"],
  },
  ts: {
    file: inFile("class Box {", "}"),
    functions: ["private f<T>(a: T): T { return this.f(a); }"],
    statements: ["const a: number = 1; return g(a);"],
    broken: ["f(a: T) { return 1 + ; }"],
  },
  c: {
    file: inFile("#include <a.h>"),
    functions: ["static int f(int a) { return f(a); }"],
    statements: ["a = 1;\nif (a > 2) { g(a); }\nreturn a;"],
    broken: ["int f() { g();"],
  },
  cpp: {
    file: (code) => (code.includes("Box") ? inFile("class Box {", "};") : inFile("#include <a>"))(code),
    functions: ["int f(int a) const { return f(a); }", "explicit Box(int a) : b(a) { g(); }"],
    statements: ["a = 1;\nfor (auto b : c) { g(b); }"],
    broken: ["int f() { g();"],
  },
  cs: {
    file: inFile("class Box {", "}"),
    functions: [
      "[Test] public int F(int a) { return F(a); }",
      "public Box(int a) : base(a) { G(); }",
      "int F(int a) => a + 1;",
    ],
    statements: ["var a = 1;\nif (a > 2) { G(a); }", "return a;"],
    broken: ["int F() { G();"],
  },
  go: {
    file: inFile("package p"),
    functions: ["func (b *Box) f(a int) int { return b.f(a) }"],
    statements: ["a := 1\nreturn g(a)"],
    broken: ["func f() { g("],
  },
  php: {
    file: inFile("<?php class Box {", "}"),
    functions: ["public function f($a) { return $this->f($a); }"],
    statements: ["$a = 1; return g($a);"],
    broken: ["function f() { return 1 + ; }"],
  },
  rb: {
    file: inFile("class Box", "end"),
    functions: ["def f(a)\n  f(a)\nend"],
    statements: ["a = 1\ng(a)"],
    broken: ["def f(a"],
  },
  rs: {
    file: inFile("impl Box {", "}"),
    functions: ["pub fn f(&self, a: i32) -> i32 { self.f(a) }"],
    statements: ["let a = 1;\ng(a) + 2"],
    broken: ["fn f() { g("],
  },
};

const hasJvm = isInstalled("javac", "-version") && isInstalled("mvn");
const hasPython = isInstalled("python3");
const lacksToolchain = (parser) =>
  (["javaparser", "jdt", "spoon", "psi"].includes(parser) && !hasJvm) ||
  (["javalang", "srcml", "python_ast"].includes(parser) && !hasPython);

const rowsOf = (codes) => ({
  path: join(folder({ "r.json": JSON.stringify(codes.map((code) => ({ code, label: "x" }))) }), "r.json"),
});

const isClassNamed = ({ ast }) => ast.filter(({ token }) => ["snippet", "box", "f", "record"].includes(token)).length;

for (const { parser: name, language } of listParsers()) {
  const { file, functions, statements, broken } = cases[language];
  const parser = { name, languages: [language], onSyntaxError: "skip" };

  describe.skipIf(lacksToolchain(name) && !process.env.CI)(`${language} under ${name}`, () => {
    test("a lone function has the tree that it has in a file, one line higher", async () => {
      const config = {
        parser,
        label: { name: "function name", constructors: true },
        filters: [],
        storage: { name: "json AST", withRanges: true },
      };
      const result = await minedFrom(rowsOf([...functions, ...functions.map(file)]), config);
      expect(result.skipped).toEqual([]);
      const samples = await result.samples();
      // Spoon adds the class's name where `this` is implicit.
      if (name === "spoon")
        return expect(samples.slice(0, functions.length).map(isClassNamed)).toEqual(functions.map(() => 0));
      const described = (lines) => (sample) => [
        { ...sample.metadata, id: 0, path: 0, range: 0, enclosing: 0 },
        sample.ast.map(({ range: { start }, ...node }) => [node, start.l - lines, start.c]),
      ];
      expect(samples.slice(0, functions.length).map(described(0))).toEqual(
        samples.slice(functions.length).map(described(1)),
      );
      expect(samples.length).toBe(2 * functions.length);
      if (language !== "go") expect(samples[0].metadata.enclosing).toBe(null);
    });

    test("statements hold nothing of the wrapper, and broken code is listed", async () => {
      const config = {
        parser: { ...parser, punctuation: "keep" },
        label: "column",
        normalization: "raw",
        storage: "json AST",
      };
      const result = await minedFrom(rowsOf([...statements, ...broken]), config);
      const samples = await result.samples();
      expect(samples.map(({ metadata }) => metadata.id)).toEqual(statements.map((_, at) => `r.json#${at + 1}`));
      samples.forEach(({ ast }, at) => {
        // Spoon infers types, such as boolean.
        const tokens = ast.flatMap(({ token }) => (token === "<E>" ? [] : decodeURIComponent(token).trim()));
        expect(tokens.filter((token) => !`${statements[at]} boolean`.includes(token))).toEqual([]);
        expect(tokens.filter((token) => token === "{").length).toBeLessThanOrEqual(
          statements[at].split("{").length - 1,
        );
        expect(tokens.map((token) => token.replace("$", ""))).toContain("a");
        expect(
          ast.map(({ typeLabel }) => typeLabel).filter((type) => /class|field_?decl|CtField$|memberDecl/i.test(type)),
        ).toEqual([]);
      });
      expect(new Set(result.skipped.map(({ path }) => path)).size).toBe(broken.length);
      for (const { message } of result.skipped) expect(message).not.toMatch(/Snippet|line [3-9]/);
    });
  });
}

test.each(["js", "ts"])("in %s, a row that is an anonymous function is no method named function", async (language) => {
  const rows = ["function(a) { return a; }", "/** Doc. */ async function (a) { return a; }", "g(a) { return a; }"];
  const table = rows.map((code) => JSON.stringify({ code, language })).join("\n");
  const result = await minedFrom(join(folder({ "a.jsonl": table }), "a.jsonl"), { label: "function name" });
  expect(await result.labels()).toEqual(["g"]);
});

test("show wraps a file that holds a lone method", async () => {
  const file = join(folder({ "a.txt": "Box(int a) { g(a); }" }), "a.txt");
  const [{ sample }] = await show(file, { function: "Box", config: { parser: { name: "antlr", languages: "java" } } });
  expect([sample.id, sample.function.isConstructor, sample.function.enclosing]).toEqual(["a.txt:1:1", true, null]);
});

test("a file with no package is never wrapped, whatever stands before its class or lies in it", async () => {
  const rootsOf = async (text) => {
    const [{ sample }] = await show(join(folder({ "A.java": text }), "A.java"), { config: { parser: "antlr" } });
    return sample.tree.root.children.map(({ type }) => type);
  };
  const plain = await rootsOf("class A { }");
  expect(await rootsOf('@SuppressWarnings({ "a" }) class A { }')).toEqual(plain);
  expect(await rootsOf(`class A { String s = "${"a".repeat(200_000)}"; }`)).toEqual(plain);
});
