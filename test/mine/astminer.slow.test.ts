import { describe, expect, test } from "vitest";
import { resolveSettings } from "../../src/mine/settings/resolve.js";
import { isInstalled, mined } from "../support.js";

const files = {
  "A.java": "class A { int one() { return 1; } @Override public int hashCode() { return 2; } }",
  "a.js": "function two() { return 2; }",
  "a.py": "def three():\n    return 3\n",
  "a.c": "int four(void) { return 4; }",
};
const hasToolchains = isInstalled("javac", "-version") && isInstalled("mvn") && isInstalled("python3");
const underPreset = (config) => mined(files, { preset: "astminer", ...config });
const parsersOf = ({ manifest }) =>
  Object.entries(manifest.versions.parsers)
    .map(([language, { name }]) => `${language} ${name}`)
    .sort();

test("a pair that only astminer has runs on tree-sitter under the preset, with a warning", async () => {
  const result = await underPreset({ parser: { name: "antlr", languages: ["java", "js", "py"] }, label: "file name" });
  expect(parsersOf(result)).toEqual(["java antlr", "js tree_sitter", "py antlr"]);
  expect(result.manifest.warnings).toEqual([expect.stringContaining('no "antlr" parser for js')]);
  expect(parsersOf(await underPreset({ parser: "fuzzy" }))).toEqual(["c tree_sitter"]);
});

test("without the preset it is refused, with the parsers that there are", async () => {
  await expect(resolveSettings({ parser: { name: "antlr", languages: ["js"] } })).rejects.toThrow(
    /for js are: tree_sitter, foreign. With `--preset astminer`/,
  );
  await expect(resolveSettings({ parser: "fuzzy" })).rejects.toThrow("--preset astminer");
  await expect(resolveSettings({ preset: "astminer", parser: { name: "jdt", languages: ["py"] } })).rejects.toThrow(
    "The parsers for py are: tree_sitter, antlr, python_ast",
  );
});

test("a parser with no languages named mines those that it reads", async () => {
  const result = await mined(files, { parser: "antlr" });
  expect([parsersOf(result), result.otherFiles]).toEqual([["java antlr", "py antlr"], 2]);
});

describe.skipIf(!hasToolchains && !process.env.CI)("gumtree", () => {
  test("is jdt for Java and python_ast for Python", async () => {
    const result = await underPreset({
      parser: "gumtree",
      filters: [{ name: "by annotations", annotations: ["override"] }],
    });
    expect(parsersOf(result)).toEqual(["java jdt", "py python_ast"]);
    expect(await result.labels({ language: "java" })).toEqual(["one"]);
  });
});
