// One suite for every Java parser. tree-sitter is the reference, and java.test.ts pins what it gives.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { describeFunctions, lostTokens, storedLeaves } from "../../bench/compare-trees.js";
import { listParsers, openParser, splitFunctions } from "../../src/index.js";
import { examples, folder, isInstalled, mined, root, treemill } from "../support.js";
import { maskedTree, nameUses } from "./name-uses.js";

const fixture = (name) => readFileSync(join(root, "test/fixtures", name), "utf8");
const classic = fixture("Classic.java");

// These may refuse newer syntax, but must then refuse the whole file.
const KNOW_OLDER_JAVA = ["javalang", "srcml"];

const hasJvm = isInstalled("javac", "-version") && isInstalled("mvn");
const hasPython = isInstalled("python3");
const hasToolchain = {
  javaparser: hasJvm,
  jdt: hasJvm,
  spoon: hasJvm,
  psi: hasJvm,
  javalang: hasPython,
  srcml: hasPython,
};

const names = listParsers()
  .filter(({ language }) => language === "java")
  .map(({ parser }) => parser);

test("there are nine", () => {
  expect(names).toEqual([
    "tree_sitter",
    "antlr",
    "chevrotain",
    "javaparser",
    "jdt",
    "spoon",
    "psi",
    "javalang",
    "srcml",
  ]);
});

const treeSitter = await openParser("tree_sitter", "java");
const reference = async (text) => ({ tree: (await treeSitter.parse(text)).tree, parser: treeSitter });
let referenceMetadata;

for (const name of names) {
  const isSkipped = hasToolchain[name] === false && !process.env.CI;
  if (isSkipped) console.warn(`Skipping ${name}: its toolchain is not installed.`);

  describe.skipIf(isSkipped)(name, () => {
    let parser;
    beforeAll(async () => {
      parser = await openParser(name, "java");
    });
    afterAll(() => parser?.close());

    async function parse(text) {
      const { tree, problems } = await parser.parse(text, 120);
      expect(problems).toEqual([]);
      return { tree, parser };
    }
    const isRefused = (text) =>
      parser.parse(text, 120).then(
        ({ problems }) => problems.length > 0,
        (error) => error.reason === "syntax error",
      );

    async function expectSameAsReference(text) {
      const [ours, theirs] = [await parse(text), await reference(text)];
      expect([...describeFunctions(ours)]).toEqual([...describeFunctions(theirs)]);
      expect(lostTokens(theirs, ours)).toEqual([]);
    }

    test("Java 8 gives the same functions, and loses no name, literal, operator or modifier", () =>
      expectSameAsReference(classic));

    test("so does Java 21, unless the whole file is refused", async () => {
      const text = fixture("Features.java");
      if (KNOW_OLDER_JAVA.includes(name) && (await isRefused(text))) return;
      await expectSameAsReference(text);
    });

    test("nodes lie within their parents' text, and leaves come in source order", async () => {
      const { tree } = await parse(classic);
      const { start, end, parent } = tree;
      const nodes = tree.root.subtree();
      const outside = nodes.filter(
        ({ index }) => index > 0 && (start[index] < start[parent[index]] || end[index] > end[parent[index]]),
      );
      expect(outside.map(({ type, text }) => `${type}: ${text}`)).toEqual([]);
      expect(nodes.filter((node) => !node.isLeaf && node.token !== null).map(({ type }) => type)).toEqual([]);
      const statements = splitFunctions(tree, parser.syntax).find((info) => info.name === "operators").body;
      const places = statements
        .leaves()
        .filter((leaf) => leaf.token !== null && leaf.token === leaf.text)
        .map(({ index }) => start[index]);
      expect(places).toEqual(places.toSorted((one, other) => one - other));
    });

    test("comments and needless punctuation are dropped, or comments kept whole", async () => {
      const parsed = await parse(classic);
      const tokens = (of, comments) => storedLeaves(of, comments).map(({ token }) => token);
      const isComment = (token) => /^\/[/*]/.test(token);
      expect(tokens(parsed, "drop").filter((token) => isComment(token) || /Documented/.test(token))).toEqual([]);
      const plain = await parse("class A { @B int f(int a, C<D> b) { g(); if (a) { return b.c(new E(), a[0]); } } }");
      expect(tokens(plain, "drop").filter((token) => /^[(){}[\]<>;,.@]+$/.test(token))).toEqual([]);
      expect(tokens(parsed, "keep").filter(isComment).sort()).toEqual(
        tokens(await reference(classic), "keep")
          .filter(isComment)
          .sort(),
      );
    });

    async function masked(source, mask) {
      const { tree } = await parse(source);
      const tokens = maskedTree(tree, parser.syntax, "java", mask)
        .root.leaves()
        .map(({ token }) => token);
      return {
        masks: tokens.filter((token) => token === "METHOD_NAME").length,
        leaks: tokens.filter((token) => /(?<!")\bf\b/.test(token ?? "")).length,
      };
    }

    test.each(nameUses)("masks %s", async (statement, recursive, all) => {
      const source = `class A { /** See {@link #f()}. */ void f() { ${statement}; } }`;
      const [underRecursive, underAll] = [await masked(source, "recursive"), await masked(source, "all")];
      // A parser may repeat a name, so these are least counts; the leaks are what must be exact.
      expect(underRecursive.masks).toBeGreaterThanOrEqual(1 + recursive);
      expect(underRecursive.leaks > 0).toBe(all > recursive);
      expect(underAll.masks).toBeGreaterThanOrEqual(1 + all);
      expect(underAll.leaks).toBe(0);
    });

    test("masks the name in a qualified name, and in a constructor", async () => {
      expect((await masked("class A { void f(a.f.B b) { a.f.c.g(); x = f.y.z; } }", "all")).leaks).toBe(0);
      expect((await masked("class f { f(int a) { g(a); } }", "declaration")).leaks).toBe(0);
      expect((await masked("class A { int f(int a) { return a; } }", "declaration")).leaks).toBe(0);
    });

    test.each(["", "// nothing\n", "package a;"])("a file with no class is no error: %j", async (text) => {
      expect(describeFunctions(await parse(text)).size).toBe(0);
    });

    test.each([
      "class A { int f() { return 1 + ; } }",
      "class A { void f() { if (a) { g(); } void h() { } }",
      "class A { void f() { } } }",
      "class A { void f() { # } }",
      'class A { void f() { g("open); } }',
    ])("a syntax error is noticed: %s", async (text) => {
      expect(await isRefused(text)).toBe(true);
      expect(describeFunctions(await parse("class A { void f() {} }")).size).toBe(1);
    });

    test("mining gives the same metadata, with emoji, tabs, a BOM and CRLF before the names", async () => {
      const files = {
        "é $(x) ;/Classic.java": `\ufeff${classic.replaceAll("\n", "\r\n")}`,
        "Chain.java": `class Chain { void pick() { if (a) b();${" else if (a) b();".repeat(2000)} } }`,
        "Latin.java": Buffer.from("class Latin { int one() { /* café */ return 1; } }", "latin1"),
      };
      const config = {
        label: { constructors: true },
        storage: ["json AST", "code2seq"],
        limits: { maxParseSeconds: 120 },
      };
      // `otherTokens` is what the path contexts lack, so it goes with the parser's tree.
      const described = async ({ samples }) =>
        (await samples({ storage: "json AST" })).map(({ metadata }) => ({
          ...metadata,
          range: metadata.range.end.l,
          otherTokens: undefined,
        }));
      const ours = await mined(files, { ...config, parser: name });
      const isChainListed = ours.skipped.length > 0;
      expect(ours.skipped).toMatchObject(isChainListed ? [{ path: "Chain.java", reason: "too deep" }] : []);
      referenceMetadata ??= await described(await mined(files, config));
      expect(await described(ours)).toEqual(referenceMetadata.slice(isChainListed ? 1 : 0));
      expect(ours.manifest.versions.parsers.java).toEqual({ name, version: expect.stringMatching(/\d+\.\d+/) });
    });

    test("a bad byte in a name is listed with advice, and onSyntaxError: fail stops the run", async () => {
      const files = {
        "A.java": Buffer.from("class A { int f() { return café; } }", "latin1"),
        "B.java": "class B { int g() { return 1; } }",
      };
      expect((await mined(files, { parser: name })).skipped.at(-1).message).toContain("`encoding`");
      const failing = mined({ "A.java": "class A { void f() { # } }" }, { parser: { name, onSyntaxError: "fail" } });
      await expect(failing).rejects.toThrow(/A.java, .*onSyntaxError/s);
    });

    test("docs/reference/trees.md shows what it gives", () => {
      const page = readFileSync(join(root, "docs/reference/trees.md"), "utf8");
      const cwd = folder({ "A.java": /```java\n([^]*?)```/.exec(page)[1] });
      const { stdout } = treemill(["show", "A.java", "--function", "inc", "--parser", name], { cwd });
      expect(page).toContain(`\`\`\`text\n${stdout.slice(stdout.indexOf("\n") + 1)}\`\`\``);
    });

    test("the output is the same on 1 and 2 threads", async () => {
      const config = { parser: name, storage: ["code2seq", "csv AST"] };
      expect((await mined(examples, { ...config, numOfThreads: 2 })).files).toEqual(
        (await mined(examples, config)).files,
      );
    });
  });
}
