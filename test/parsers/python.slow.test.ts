import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { describeFunctions, lostTokens } from "../../bench/compare-trees.js";
import { openParser } from "../../src/index.js";
import { findParser } from "../../src/languages/parsers.js";
import { contents, examples, folder, isInstalled, treemill } from "../support.js";

const isSkipped = !isInstalled("python3") && !process.env.CI;
const treeSitter = await openParser("tree_sitter", "java");
const inMethod = (statements) => `class A { void f() { ${statements} } int after() { return 1; } }`;
const mineWith = (parser, output, options) =>
  treemill(["mine", examples, "-o", output, "--parser", parser, "--set", "storage=json AST"], options);

/** Java 8 on which one of the two libraries, left alone, loses something. */
const awkward = [
  inMethod("(a.b(new B() { void inner() { } }).c()).d(); x = -(int) y + -(-z) + (a + b).c;"),
  inMethod("try { } catch (final @C a.B | D e) { } one: two: for (int i; ; ) { } this.<T>g(super::h, int[].class);"),
  inMethod("a.b(x -> !x).c(y -> { g(); }); o.new B() { void inner() { } };"),
  inMethod("x = a < b >>> 8 || c < d && e > 0x1.8p-3;"),
  "class A { /* \\u00e9\\uuu0041 */ char c = '\\u0041'; String s = \"\\\\u0041\"; void f() { } } // \\",
  "class A { // \\\n void f() { } /* \f \u0001 <&amp;> */ \f void g() { } }",
  "class A { <T> T[] f(Class<? extends T[]> a, int /* [] */ b[], a./* c */B... c)[] { } @B <T> void g() { } {} static {} }",
  "enum E { @A B(1) { void f() { } }; } @interface M { int[] a() default {}; int b() default 1; }",
];

const refused = [
  "class A { record R(int x) { } }",
  "interface A { record R(int x) { } }",
  "sealed class A permits B { }",
  "module a.b { }",
  "class A { } trailing",
  "class A { } /* open",
  "class A { void f() { @B(",
  inMethod('s = """\n  void g() { }\n  """;'),
  inMethod("switch (a) { case 1 -> g(); }"),
  inMethod("return switch (a) { default: yield 1; };"),
  inMethod("x = a * ;"),
  inMethod("x = (a];"),
];

describe.skipIf(isSkipped).each(["javalang", "srcml"])("%s", (name) => {
  let parser;
  beforeAll(async () => {
    parser = await openParser(name, "java");
  });
  afterAll(() => parser?.close());

  test.each(awkward)("agrees with tree-sitter on %j", async (text) => {
    const ours = { tree: (await parser.parse(text, 60)).tree, parser };
    const theirs = { tree: (await treeSitter.parse(text)).tree, parser: treeSitter };
    expect([...describeFunctions(ours)]).toEqual([...describeFunctions(theirs)]);
    expect(lostTokens(theirs, ours)).toEqual([]);
  });

  test.each(refused)("refuses %j", (text) =>
    expect(parser.parse(text, 60)).rejects.toMatchObject({
      reason: "syntax error",
      message: expect.stringMatching(/^line \d+, column \d+: /),
    }),
  );

  test("a refusal's column counts UTF-16 units of the text as written", () =>
    expect(parser.parse("class A {\n/*😀\\u0041*/ # }")).rejects.toThrow("line 2, column 14: "));

  test("the working directory, PYTHONPATH and the locale do not reach it", () => {
    const shadows = folder({ "json.py": "raise SystemExit(3)", "src/A.java": "class A { int größe() { return 1; } }" });
    const env = { PYTHONPATH: shadows, LC_ALL: "C", PYTHONIOENCODING: "ascii" };
    const run = treemill(["mine", "src", "-o", "out", "--parser", name], { cwd: shadows, env });
    expect(run.status, run.stderr).toBe(0);
    expect(readFileSync(join(shadows, "out/java/data/metadata.jsonl"), "utf8")).toContain('"name":"größe"');
  });

  test("--bare gets past a broken file, and prints nothing", () => {
    const files = folder({ "A.java": "class A { # ", "B.java": "class B { }" });
    const list = join(folder({ list: `${join(files, "A.java")}\n${join(files, "B.java")}\n` }), "list");
    const [program, ...args] = findParser(name, "java", {}).command().argv;
    expect(spawnSync(program, [...args, "--bare", list], { encoding: "utf8" })).toMatchObject({
      status: 0,
      stdout: "",
    });
  });
});

describe.skipIf(isSkipped)("toolchains", () => {
  const python = () => spawnSync("python3", ["-c", "import sys; print(sys.executable)"]).stdout.toString().trim();
  function programs(files) {
    const path = folder(files);
    for (const name of Object.keys(files)) chmodSync(join(path, name), 0o755);
    symlinkSync(process.execPath, join(path, "node"));
    return path;
  }

  test.each([
    ["Python", () => ({}), "javalang needs python3"],
    // Without its site packages, a Python has no pip.
    ["pip", () => ({ python3: `#!/bin/sh\nexec "${python()}" -S "$@"\n` }), "pip, which python3 lacks"],
  ])("a machine with no %s is told what to install", (_, files, message) => {
    const run = treemill(["setup", "javalang"], { env: { PATH: programs(files()), TREEMILL_CACHE: folder() } });
    expect(run.status).toBe(1);
    expect(run.stderr).toContain(message);
    expect(run.stderr).toContain("Install Python 3.9 or later, with pip");
  });

  test.skipIf(isInstalled("srcml"))("a machine for which srcml has no wheel is told of the program", () => {
    const env = { PIP_NO_INDEX: "1", PIP_FIND_LINKS: folder(), TREEMILL_CACHE: folder() };
    expect(treemill(["setup", "srcml"], { env })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/CPython 3.11 to 3.14.*put `srcml` on PATH. This is CPython 3/),
    });
  });

  test.skipIf(isInstalled("srcml"))("a srcml program on PATH is used in place of the wheel", async () => {
    // No registry has the program, so this takes its flags and calls the same library.
    const wheel = await findParser("srcml", "java", {}).install({});
    const srcml = `#!${python()} -B
import sys
sys.path.insert(0, ${JSON.stringify(wheel)})
import srcml_caller
if sys.argv[1:] == ["--version"]:
    print("srcml 9.8.7")
else:
    assert "--language=Java" in sys.argv
    xml = srcml_caller.to_srcml(sys.stdin.buffer.read().decode(), srcml_caller.CodeLanguage.java, False)
    sys.stdout.buffer.write(f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\\n{xml}\\n'.encode())
`;
    const [byWheel, byProgram] = [join(folder(), "out"), join(folder(), "out")];
    const env = { PATH: programs({ srcml }) + delimiter + process.env.PATH, TREEMILL_CACHE: folder() };
    expect(mineWith("gumtree_srcML", byWheel).status).toBe(0);
    expect(mineWith("srcml", byProgram, { env }).status).toBe(0);
    const version = (output) =>
      JSON.parse(readFileSync(join(output, "manifest.json"), "utf8")).versions.parsers.java.version;
    expect(version(byWheel)).toBe("srcml-caller 0.5.0 (the wheel)");
    expect(version(byProgram)).toBe("srcml 9.8.7 (the program)");
    expect(contents(byProgram)).toEqual(contents(byWheel));
  });
});
