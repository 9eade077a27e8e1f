import { describe, expect, test } from "vitest";
import { mined } from "../support.js";

const good = "class Good { int one() { return 1; } }";
const sum = (tally) => Object.values(tally).reduce((total, amount) => total + amount, 0);

test("each bad file is listed with its reason, the run goes on, and the counts add up", async () => {
  const { counts, skipped, labels, manifest } = await mined(
    {
      "Binary.java": Buffer.from([0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 61]),
      "Broken.java": "class B {\n  int bad() { return 1 }\n  int sound() { return 2; }\n}",
      "Deep.java": `class D { int f() { return ${"(".repeat(60_000)}1${")".repeat(60_000)}; } }`,
      "Good.java": good,
      "Large.java": " ".repeat(10_000_001),
      "Slow.java": "/* a ".repeat(400_000),
      "Wide.java": `class W { void f() { int[] a = {${"1,".repeat(4000)}}; } }`,
    },
    { limits: { maxParseSeconds: 2 }, storage: ["json AST", { name: "code2seq", width: null }] },
  );
  expect(skipped).toEqual([
    { path: "Large.java", reason: "too large", message: expect.stringContaining("limits.maxFileBytes") },
    { path: "Binary.java", reason: "binary", message: expect.stringContaining("NUL") },
    { path: "Broken.java", reason: "partly parsed", message: 'line 2, column 23: missing ";"' },
    { path: "Broken.java", id: "Broken.java:2:7", reason: "syntax error", message: 'line 2, column 23: missing ";"' },
    { path: "Deep.java", reason: "too deep", message: expect.stringContaining("limits.maxTreeDepth") },
    { path: "Slow.java", reason: "too slow", message: expect.stringContaining("limits.maxParseSeconds") },
    {
      path: "Wide.java",
      id: "Wide.java:1:16",
      reason: "too many paths",
      message: expect.stringContaining("maxPathContextsPerEntity"),
    },
  ]);
  for (const storage of ["json AST", "code2seq"]) expect(await labels({ storage })).toEqual(["sound", "one"]);
  const { files, samples } = counts;
  expect([files.found, files.parsed + files.partlyParsed + sum(files.skipped)]).toEqual([7, 7]);
  expect([samples.found, samples.written + sum(samples.dropped) + sum(samples.skipped)]).toEqual([4, 4]);
  expect(manifest.reproducible).toBe(false);
});

describe("a syntax error", () => {
  const files = { "A.java": "class A { int bad() { return 1 + ; } int sound() { return 2; } }" };

  test("is marked under keep", async () => {
    const samples = await (await mined(files, { parser: { onSyntaxError: "keep" } })).samples();
    expect(samples.map(({ metadata }) => [metadata.name, metadata.hasSyntaxError])).toEqual([
      ["bad", true],
      ["sound", undefined],
    ]);
  });

  test("stops the run under fail", async () => {
    await expect(mined(files, { parser: { onSyntaxError: "fail" } })).rejects.toThrow(
      /A.java, line 1, column \d+.*onSyntaxError/,
    );
  });

  test("outside any function still lists the file", async () => {
    const { skipped, labels } = await mined({ "A.java": good.slice(0, -1) });
    expect(skipped).toMatchObject([{ path: "A.java", reason: "partly parsed" }]);
    expect(await labels()).toEqual(["one"]);
  });
});

test("chains of 10,000 are real code in every storage", async () => {
  const { counts, samples } = await mined(
    {
      "Plus.java": `class A { int sum() { return 0${" + x".repeat(10_000)}; } }`,
      "Else.java": `class A { void pick() { if (a) b();${" else if (a) b();".repeat(10_000)} } }`,
    },
    {
      storage: ["code2seq", "code2vec", "json AST", "csv AST", "dot AST"],
      filters: [{ name: "by tree depth", minTreeDepth: 10_000 }],
      compressBeforeSaving: true,
    },
  );
  expect(counts.samples.written).toBe(2);
  expect((await samples({ storage: "csv AST" }))[1].ast.length).toBeGreaterThan(30_000);
});

describe("a file as people save it", () => {
  const clean =
    'class A {\n  /* two\n  lines */ String größe(int 名前) {\n    return """\n      é\n      """ + 名前; // end\n  }\n}\n';
  const config = {
    storage: ["code2seq", { name: "json AST", withRanges: true }],
    normalization: "raw",
    parser: { comments: "keep" },
  };
  const dataset = async (content, more = {}) =>
    (await mined({ "dossier é/Mon Été.java": content }, { ...config, ...more })).files;

  test.each([
    ["a BOM", `\ufeff${clean}`, {}],
    ["CRLF", clean.replaceAll("\n", "\r\n"), {}],
    ["CR", clean.replaceAll("\n", "\r"), {}],
    ["UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le"), { encoding: "utf-16le" }],
  ])("with %s gives the same bytes", async (_, content, more) => {
    const expected = await dataset(clean);
    expect(expected["code2seq/java/data/metadata.jsonl"]).toContain(
      '"id":"dossier é/Mon Été.java:3:19","label":"größe"',
    );
    expect(await dataset(content, more)).toEqual(expected);
  });

  test("with tabs gives the same samples", async () => {
    const contexts = async (content) => (await mined({ "A.java": content })).files["java/data/path_contexts.c2s"];
    expect(await contexts(clean.replaceAll("  ", "\t"))).toBe(await contexts(clean));
  });

  test("in UTF-16, unannounced, names `encoding`", async () => {
    await expect(mined({ "A.java": Buffer.from(clean, "utf16le") })).rejects.toThrow(/UTF-16.*`encoding`/);
  });

  const latin1 = Buffer.from(
    'class A {\n int comment() { /* café */ return 1; }\n String text() { return "café"; }\n int name() { return café; }\n}',
    "latin1",
  );

  test("with Latin-1 bytes loses only the samples that have one in a token", async () => {
    const { labels, skipped } = await mined({ "A.java": latin1 });
    expect(await labels()).toEqual(["comment"]);
    expect(skipped.filter(({ id }) => id)).toEqual([
      {
        path: "A.java",
        id: "A.java:3:9",
        reason: "encoding",
        message: expect.stringMatching(/line 3, column 29.*`encoding`/),
      },
      { path: "A.java", id: "A.java:4:6", reason: "encoding", message: expect.stringContaining("`encoding`") },
    ]);
    expect((await mined({ "A.java": latin1 }, { encoding: "latin1" })).counts.samples.written).toBe(3);
  });

  test("with a replacement character on purpose loses nothing", async () => {
    expect((await mined({ "A.java": "class A { char f() { return '\ufffd'; } }" })).skipped).toEqual([]);
  });
});
