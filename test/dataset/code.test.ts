import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { mined } from "../support.js";
import { describeCode } from "./code-cases.js";

describeCode((parser) => parser === "tree_sitter");

const textsOf = ({ code, starts, ends }) => starts.map((start, node) => [...code].slice(start, ends[node]).join(""));

describe("parquet", () => {
  const source = `\ufeffclass A {\r\n  int sumAll(int n) { // 😀 sumAll\r\n    log("😀", "sumAll failed");\r\n    return /* 😀 */ sumAll(n);\r\n  }\r\n}`;

  test("gives each node's text and field, with emoji, CRLF, masks and dropped comments", async () => {
    const { samples } = await mined({ "A.java": source }, { storage: ["parquet", "tokens"] });
    const [sample] = await samples({ storage: "parquet" });
    const body = '{\n  log("😀", "METHOD_NAME failed");\n  return METHOD_NAME(n);\n}';
    expect(sample.code).toBe(`int METHOD_NAME(int n) ${body}`);
    expect((await samples({ storage: "tokens" }))[0].code).toBe(sample.code);
    const texts = textsOf(sample);
    expect(texts.filter((_, node) => sample.ast[node].children.length === 0)).toEqual([
      ...["int", "METHOD_NAME", "int", "n", "log", '"😀"', '"METHOD_NAME failed"', "return", "METHOD_NAME", "n"],
    ]);
    const under = (field) => texts.filter((_, node) => sample.fields[node] === field);
    expect([under("body"), under("arguments")]).toEqual([[body], ['("😀", "METHOD_NAME failed")', "(n)"]]);
  });

  test("gives a compressed chain the text of its outermost node", async () => {
    const files = { "A.java": "class A { void f(int n) { g(); } }" };
    const [sample] = await (await mined(files, { storage: "parquet", compressBeforeSaving: true })).samples();
    const node = sample.ast.findIndex(({ typeLabel }) => typeLabel.startsWith("block|"));
    expect([textsOf(sample)[node], sample.fields[node]]).toEqual(["{ g(); }", "body"]);
  });

  test("has the fields that json AST has with `withFields`, and the root has none", async () => {
    const files = { "a.js": "const o = { f: function (a) { return a + 1; } };" };
    const { samples } = await mined(files, { storage: ["parquet", { name: "json AST", withFields: true }] });
    const [[{ fields }], [{ ast }]] = [await samples({ storage: "parquet" }), await samples({ storage: "json AST" })];
    expect(ast.map(({ field = null }) => field)).toEqual(fields);
    expect(fields[0]).toBeNull();
    expect(fields.slice(-3)).toEqual(["left", "operator", "right"]);
  });
});

test("the label `none` takes constructors too, and masks nothing", async () => {
  const files = { "A.java": "class A { A() { f(); } void f() { f(); } }" };
  const { samples, outputDir, manifest } = await mined(files, { label: "none", storage: ["tokens", "code2seq"] });
  const lines = readFileSync(join(outputDir, "tokens/java/data/tokens.jsonl"), "utf8").trim().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { id: "A.java:1:11", label: "<E>", writtenLabel: "", code: "A() { f(); }" },
    { id: "A.java:1:29", label: "<E>", writtenLabel: "", code: "void f() { f(); }" },
  ]);
  expect((await samples({ storage: "code2seq" })).map(({ label }) => label)).toEqual(["<E>", "<E>"]);
  expect(manifest.quality.withLabelInTokens).toBe(0);
});
