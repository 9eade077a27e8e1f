import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exportDataset, findDoc, mine, openParser, splitFunctions, UsageError } from "../../src/index.js";
import { findLanguage, languages } from "../../src/languages/registry.js";
import { folder, root } from "../support.js";

const spellings = languages.flatMap(({ name, otherNames = [], title }) =>
  [...otherNames, title].map((spelling) => [spelling, name]),
);

test.each(spellings)("openParser takes %s for %s", async (spelling, name) => {
  const [parser, expected] = [await openParser("Tree-Sitter", spelling), await openParser("tree_sitter", name)];
  expect(parser.version).toBe(expected.version);
  await Promise.all([parser.close(), expected.close()]);
});

test("a parser other than tree_sitter takes a language's other name", async () => {
  const parser = await openParser("Chevrotain", "JAVA");
  const { tree } = await parser.parse("class A { void f() {} }");
  expect(splitFunctions(tree, parser.syntax).map(({ name }) => name)).toEqual(["f"]);
  await parser.close();
});

test.each([
  ["tree_sitter", "pyton", /There is no language "pyton"\. Did you mean "py(thon)?"/],
  ["jdt", "python", /There is no parser "jdt" for py\. The parsers for py are: tree_sitter, antlr, python_ast/],
])("openParser refuses %s for %s", async (parser, language, message) => {
  const opening = openParser(parser, language);
  await expect(opening).rejects.toThrow(UsageError);
  await expect(opening).rejects.toThrow(message);
});

test.each(["rs", "rust", "Rust"])("findDoc follows the convention of %s", async (language) => {
  const parser = await openParser("tree_sitter", language);
  const { tree } = await parser.parse("// Plain.\nfn f() {}\n/// Marked.\n#[inline]\nfn g() {}\n");
  const docs = splitFunctions(tree, parser.syntax).map((info) => findDoc(info, parser.syntax, language)?.text);
  expect(docs).toEqual([undefined, "Marked."]);
  await parser.close();
});

test("a dataset is mined and exported under other names of its parser and language", async () => {
  const files = ["train", "val", "test"].map((holdout) => [`${holdout}/a.py`, `def ${holdout}_it(a): return a + 1\n`]);
  const [input, outputDir] = [folder(Object.fromEntries(files)), join(folder(), "out")];
  await mine({ input, outputDir, parser: { name: "Tree-Sitter", languages: ["python3"] }, storage: "code2seq" });
  const output = join(folder(), "data");
  await exportDataset(outputDir, { to: "code2seq", output, language: "Python" });
  expect(readFileSync(`${output}.val.c2s`, "utf8")).toMatch(/^val\|it /);
});

test("each language's folder is registered", () => {
  const folders = readdirSync(join(root, "src/languages"), { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name !== "shared")
    .map(({ name }) => findLanguage(name)?.name);
  expect(folders.sort()).toEqual(languages.map(({ name }) => name).sort());
});
