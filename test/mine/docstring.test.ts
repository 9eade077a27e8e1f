import { describe, expect, test } from "vitest";
import { openParser, splitFunctions } from "../../src/index.js";
import { findDoc } from "../../src/languages/find-doc.js";
import { mined } from "../support.js";
import { documented, expectedDocs } from "./docstring-sources.js";

describe.each(Object.entries(documented))("%s", (language, source) => {
  test.each(["\n", "\r\n"])("each function has its own doc or none, with lines that end in %j", async (lineBreak) => {
    const parser = await openParser("tree_sitter", language);
    const { tree } = await parser.parse(source.replaceAll("\n", lineBreak));
    const docs = splitFunctions(tree, parser.syntax).map((info) => [
      info.name,
      findDoc(info, parser.syntax, language)?.text,
    ]);
    await parser.close();
    expect(Object.fromEntries(docs)).toStrictEqual(expectedDocs(source));
  });
});

const java = `class A {
  /** Counts {@code n} down. Never fails. */
  int down(int n) { /* on */ return down(n); }
  /** {@inheritDoc} */
  int heir() { return 1; }
  /** @return one */
  int tagged() { return 1; }
  int bare() { return 1; }
}`;

test("the label is the first sentence, and every other function is counted", async () => {
  const { labels, counts } = await mined({ "A.java": java }, { label: { name: "docstring" } });
  expect(await labels()).toEqual(["counts|n|down"]);
  expect(counts.samples.dropped).toEqual({
    "no docstring": 1,
    "inherited docstring": 1,
    "docstring without description": 1,
  });
});

test.each([
  [{}, "counts|n|down", "int down int n return down n"],
  [{ part: "whole", mask: "declaration" }, "counts|n|down|never|fails", "int METHOD_NAME int n return down n"],
])("with %j", async (options, expectedLabel, tokens) => {
  const config = { label: { name: "docstring", ...options }, storage: { name: "json AST" } };
  const { files } = await mined({ "A.java": java }, config);
  const { label, ast } = JSON.parse(files["java/data/asts.jsonl"]);
  expect(label).toBe(expectedLabel);
  expect(ast.flatMap(({ token }) => (token === "<E>" ? [] : token)).join(" ")).toBe(tokens);
});

test("a docstring is absent from its own tree, even where comments are kept", async () => {
  const source = 'def twice(x):\n    """Doubles it."""\n    # quickly\n    return x + x\n';
  const config = { label: { name: "docstring" }, parser: { comments: "keep" }, storage: { name: "json AST" } };
  const { files } = await mined({ "a.py": source }, config);
  const { label, ast } = JSON.parse(files["py/data/asts.jsonl"]);
  expect(label).toBe("doubles|it");
  expect(ast.map(({ token }) => token)).toContain("quickly");
  expect(JSON.stringify(ast)).not.toContain("doubles");
});

test("a docstring in another encoding is no label, and the message names the setting", async () => {
  const source =
    "class A {\n/** Gives the café. */ int f() { return 1; }\n/** Adds. Or a café. */ int g() { return 2; } }";
  const files = { "A.java": Buffer.from(source, "latin1") };
  const { labels, skipped } = await mined(files, { label: "docstring" });
  expect(await labels()).toEqual(["adds"]);
  expect(skipped).toMatchObject([{ reason: "encoding", message: expect.stringContaining("set `encoding`") }]);
  expect(await (await mined(files, { label: "docstring", encoding: "latin1" })).labels()).toEqual([
    "gives|the|café",
    "adds",
  ]);
});
