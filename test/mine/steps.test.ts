import { describe, expect, test } from "vitest";
import { examples, mined } from "../support.js";

const source = {
  "lib/A.java": `abstract class A {
    A() { init(); }
    abstract void bodiless();
    void blank() { /* nothing */ }
    @java.lang.Override public int getSize() { return 1; }
    private void readAllTheLines() {
      log("one two three four five");
      if (a) { if (b) { c(); } }
    }
  }`,
};
const all = ["a", "bodiless", "blank", "get|size", "read|all|the|lines"];

describe("filters", () => {
  test.each([
    [{ name: "by tree size", minTreeSize: 6, maxTreeSize: 9 }, ["get|size", "read|all|the|lines", "blank"]],
    [{ name: "by tree depth", minTreeDepth: 3, maxTreeDepth: 6 }, ["blank", "read|all|the|lines"]],
    [{ name: "by words number", maxTokenWordsNumber: 4 }, ["read|all|the|lines"]],
    [{ name: "by words number", maxTokenWordsNumber: 5 }, []],
    [
      { name: "by function name length", minWordsNumber: 2, maxWordsNumber: 2 },
      ["a", "bodiless", "blank", "read|all|the|lines"],
    ],
    [{ name: "by body length", minLines: 1, maxLines: 3 }, ["bodiless", "read|all|the|lines"]],
    [{ name: "by label", include: ["B*", "getSize"], exclude: ["/less$/"] }, ["a", "bodiless", "read|all|the|lines"]],
    [{ name: "by label", exclude: ["get|*"] }, ["get|size"]],
    [{ name: "by annotations", annotations: ["override"] }, ["get|size"]],
    [{ name: "by modifiers", modifiers: ["abstract", "Private"] }, ["bodiless", "read|all|the|lines"]],
    [{ name: "no constructors" }, ["a"]],
    [{ name: "no blank functions" }, ["bodiless", "blank"]],
  ])("%j", async (filter, dropped) => {
    const { labels, counts } = await mined(source, { label: { constructors: true }, filters: [filter] });
    expect(await labels()).toEqual(all.filter((label) => !dropped.includes(label)));
    expect(counts.samples.dropped[filter.name] ?? 0).toBe(dropped.length);
  });

  test("see the tree before compression", async () => {
    const filters = [{ name: "by tree size", minTreeSize: 6, maxTreeSize: 6 }];
    const { samples } = await mined(source, { filters, compressBeforeSaving: true, storage: "json AST" });
    expect((await samples()).map(({ label, ast }) => [label, ast.length])).toEqual([["bodiless", 5]]);
  });
});

describe("labels", () => {
  test("by default, constructors and blank functions are dropped and counted", async () => {
    const { labels, counts, skipped } = await mined(source);
    expect(await labels()).toEqual(["get|size", "read|all|the|lines"]);
    expect(counts.samples).toEqual({
      found: 5,
      written: 2,
      dropped: { "no constructors": 1, "no blank functions": 2 },
      skipped: {},
    });
    expect(skipped).toEqual([]);
  });

  test.each([
    ["file name", ["My%20Thing.java", "Empty.java"]],
    ["folder name", ["a%2C%20b", "inner"]],
  ])("%s", async (label, expected) => {
    const { samples } = await mined({ "a, b/My Thing.java": "class T {}", "z/inner/Empty.java": "" }, { label });
    expect((await samples()).map((sample) => sample.label)).toEqual(expected);
    expect((await samples()).map((sample) => sample.metadata.id)).toEqual(["a, b/My Thing.java", "z/inner/Empty.java"]);
  });

  test("masking one function changes no other, and a constant named METHOD_NAME is no mask", async () => {
    const nested = "class A { void outer() { new B() { void inner() { outer(); inner(METHOD_NAME); } }; } }";
    const { samples } = await mined({ "A.java": nested }, { storage: "json AST" });
    const names = ({ ast }) => ast.filter(({ typeLabel }) => typeLabel === "identifier").map(({ token }) => token);
    expect((await samples()).map(names)).toEqual([
      ["METHOD_NAME", "inner", "METHOD_NAME", "inner", "method|name"],
      ["METHOD_NAME", "outer", "METHOD_NAME", "method|name"],
    ]);
  });
});

test("the astminer preset keeps punctuation and blank functions, masks less, and loses digits", async () => {
  const files = { "A.java": "class A { void to8Bit() { to8Bit(42); } void blank() {} }" };
  const samples = await (await mined(files, { preset: "astminer", storage: "json AST" })).samples();
  expect(samples.map(({ label }) => label)).toEqual(["to|bit", "blank"]);
  const leaves = samples[0].ast.filter(({ children }) => children.length === 0).map(({ token }) => token);
  expect(leaves.join(" ")).toBe("void METHOD_NAME ( ) { to|bit ( <E> ) ; }");
});

test("WebAssembly writes the same dataset", async () => {
  const wasm = await mined(examples, { parser: { runtime: "wasm" } });
  expect(wasm.manifest.versions.parsers.java.version).toContain("WebAssembly");
  expect(wasm.files).toEqual((await mined(examples)).files);
});
