// What the JVM adapters must do beyond the conformance suite.
import { chmodSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { describeFunctions, lostTokens, storedLeaves } from "../../bench/compare-trees.js";
import { openParser } from "../../src/index.js";
import { findParser } from "../../src/languages/parsers.js";
import { folder, isInstalled, root, treemill } from "../support.js";

const isSkipped = !(isInstalled("javac", "-version") && isInstalled("mvn")) && !process.env.CI;
const jvmParsers = ["javaparser", "jdt", "spoon", "psi"].map((name) => findParser(name, "java", {}));
const treeSitter = await openParser("tree_sitter", "java");

const awkward = [
  "/** m */ @Deprecated open module a.b { requires transitive c.d; exports e to f, g; provides h.I with j.K; }",
  "/** p */ @Deprecated package a.b;\nimport static c.D.*;\nimport e.F;",
  "class A { int f() { int a = 1, b[] = {-2}, c = (int) 0x1p-3; return a /* - */ - (b[0]) - -c; } }",
  "class A { void f(/* a */ final /* b */ int /* c */ [] a /* d */ [], @B String // e\n... b) { } }",
  "class A { <T> A(T t) { <T>this(t, 1); } class B extends A.C { B(A a) { a.super(); } } }",
  "class A { Object f() { return (Runnable & B) () -> g(int[]::new, A.super::f, B.<C>d(), '\"', \"'\"); } }",
  "class A { Object f() { B<C>.D<E> x = b.new D<E>(); return new F<>(x) { int g() { return 1; } }; } }",
  "class A { boolean f() { return a instanceof @B(1)C<?> d; } Object g() { return new D<>() { @E void h() { } }; } }",
  "interface A<K> extends Missing<K> { Map.Entry<K, K> f(K k); <T extends B & C<? super T>> T g(); }",
  "record R<T>(@A int x, T... ys) implements I { R { } public int x() { return x; } static int y; }",
  "interface I { @A(b = @C({1, 2})) default <T extends D & E> T[] f(T t) throws F { synchronized (t) { } } }",
  "class A { void f() { for (a(), b(); c; ) { for (/* d */ e.g(h(1), 2), i++; ; ) { } } for (a()[0] = 1; ; ) { } } }",
  "class A { void f() { int record = 1, when = record, to = when; class L { L() { } } } } // last",
];

describe.skipIf(isSkipped).each(jvmParsers.map((adapter) => [adapter.name, adapter]))("%s", (name, adapter) => {
  let parser;
  beforeAll(async () => {
    parser = await openParser(name, "java");
  });
  afterAll(() => parser?.close());

  test.each(awkward)("agrees with tree-sitter on %s", async (text) => {
    const ours = { tree: (await parser.parse(text, 120)).tree, parser };
    const theirs = { tree: (await treeSitter.parse(text)).tree, parser: treeSitter };
    expect([...describeFunctions(ours)]).toEqual([...describeFunctions(theirs)]);
    expect(lostTokens(theirs, ours)).toEqual([]);
    const comments = (parsed) =>
      storedLeaves(parsed, "keep")
        .map(({ token }) => token)
        .filter((token) => /^\/[/*]/.test(token))
        .sort();
    expect(comments(ours)).toEqual(comments(theirs));
  });

  // PSI's lexer, like tree-sitter's, knows no escapes in names.
  test.skipIf(name === "psi")("a name with a Unicode escape keeps its spelling", async () => {
    const { tree } = await parser.parse("class A { int \\u0066g(int \\u0061) { return a; } }", 120);
    expect(describeFunctions({ tree, parser }).get("1:15")).toMatchObject({
      name: "\\u0066g",
      parameters: [{ name: "\\u0061", type: "int" }],
    });
  });

  test("a refusal says where the error is", async () => {
    await expect(parser.parse("class A {\n  void f() {\n    int a = 1 + ;\n  }\n}", 120)).rejects.toMatchObject({
      reason: "syntax error",
      message: expect.stringMatching(/^line 3, column 1[5-7]: /),
    });
  });

  test.each(["class A { } /* open", "class A { } /** open\n * @see B\n"])("refuses %j", async (text) => {
    await expect(parser.parse(text, 120)).rejects.toMatchObject({ reason: "syntax error" });
  });

  test("errors that only a compiler would find are no reason to refuse a file", async () => {
    const text = "import no.Such; class A extends Missing { int f() { int a, a; return g(b) + true; } void h() { } }";
    expect(describeFunctions({ tree: (await parser.parse(text, 120)).tree, parser }).size).toBe(2);
  });

  test("a bare run prints no tree, and names the files that it refuses", () => {
    const broken = join(folder({ "Broken.java": "class {" }), "Broken.java");
    const list = join(folder({ list: `${broken}\n${join(root, "test/fixtures/Classic.java")}\n` }), "list");
    const [program, ...args] = adapter.command().argv;
    const { status, stdout, stderr } = spawnSync(program, [...args, "--bare", list], { encoding: "utf8" });
    expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
    expect(stderr).toContain("Broken.java");
    expect(stderr).not.toContain("Classic.java");
  });
});

test.each(jvmParsers.map((adapter) => [adapter.name, adapter.status("java", {}).version]))(
  "%s reports the version that it pins",
  (name, version) => {
    const pom = readFileSync(join(root, "adapters/jvm", name, "pom.xml"), "utf8");
    expect(/<dependency>.*?<version>(.*?)</s.exec(pom)[1]).toBe(version.split(" ")[1]);
  },
);

test("gumtree means jdt", () => {
  expect(findParser("gumtree", "java", {}).name).toBe("jdt");
});

describe("a missing tool is named", () => {
  const setUp = (env) => treemill(["setup", "jdt"], { env: { TREEMILL_CACHE: folder(), JAVA_HOME: "", ...env } });

  test.each([
    ["no JDK on PATH", () => ({ PATH: folder() })],
    ["no javac in JAVA_HOME", () => ({ JAVA_HOME: folder({ "bin/java": "" }) })],
    [
      "an old JDK",
      () => {
        const home = folder({ "bin/javac": "#!/bin/sh\necho javac 11.0.2\n" });
        chmodSync(join(home, "bin/javac"), 0o755);
        return { JAVA_HOME: home };
      },
    ],
  ])("%s", (_, env) => {
    expect(setUp(env())).toMatchObject({ status: 1, stderr: expect.stringContaining("Install a JDK, version 17") });
  });

  test.skipIf(isSkipped)("no Maven", () => {
    const path = folder();
    symlinkSync(spawnSync("which", ["javac"], { encoding: "utf8" }).stdout.trim(), join(path, "javac"));
    expect(setUp({ PATH: path })).toMatchObject({ status: 1, stderr: expect.stringContaining("Install Apache Maven") });
  });
});

test.skipIf(isSkipped)("spoon leaves no copy of the source in the temporary folder", () => {
  const [input, temporary] = [folder({ "A.java": "class A { int f() { return 1; } }" }), folder()];
  const env = { JAVA_TOOL_OPTIONS: `-Djava.io.tmpdir=${temporary}` };
  const { status, stderr } = treemill(["mine", input, "-o", folder(), "--parser", "spoon"], { env });
  expect(status, stderr).toBe(0);
  expect(readdirSync(temporary).filter((name) => name.endsWith(".java"))).toEqual([]);
});
