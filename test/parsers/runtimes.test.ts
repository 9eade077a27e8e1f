import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openParser } from "../../src/index.js";
import { findAddon } from "../../src/parsers/tree-sitter/native-runtime.js";
import { javaClasses, seeded } from "../arbitraries.js";
import { contents, examples, root } from "../support.js";

const features = readFileSync(join(root, "test/fixtures/Features.java"), "utf8");

describe.skipIf(!findAddon() && !process.env.CI)("the native addon and WebAssembly", async () => {
  const open = (runtime) => openParser("tree_sitter", "java", { runtime });
  const outline = ({ tree, problems }) => ({
    columns: ["type", "field", "parent", "size", "start", "end", "token"].map((column) => tree[column].join()),
    names: [tree.names.types.names.join(), tree.names.fields.names.join()],
    problems,
  });
  let parsers;
  async function expectSame(text) {
    parsers ??= [await open("native"), await open("wasm")];
    const [native, wasm] = await Promise.all(parsers.map(async (parser) => outline(await parser.parse(text))));
    expect(native).toEqual(wasm);
    return native.problems.length > 0;
  }

  test("give the same trees for sound and broken files", async () => {
    const sources = fc.oneof(javaClasses, fc.constantFrom(features, ...Object.values(contents(examples))));
    const junk = fc.constantFrom("", "", ..."\"'{}();<#\\\né😀", '"""', "/*", "*/", "//", "/  a", "class ");
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(30), junk), { maxLength: 4 });
    let broken = 0;
    await fc.assert(
      fc.asyncProperty(sources, edits, async (source, changes) => {
        const characters = [...source];
        for (const [at, length, inserted] of changes) characters.splice(at % (characters.length + 1), length, inserted);
        if (await expectSame(characters.join(""))) broken++;
      }),
      { ...seeded, numRuns: 600 },
    );
    expect(broken).toBeGreaterThan(300);
  });

  test("agree on any run of the pieces that the addon's lexer jumps over or stops at", async () => {
    const pieces = [
      ..." \t\r\n\0*/\"'\\-_$1é😀",
      ...["/* ", "// ", "*/", '"""', "non", "sealed", "class", "aB_1", "\n  "],
    ];
    const runs = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 20, size: "max" });
    const places = fc.constantFrom("", "class A { ", 'class A { String s = "', 'class A { String s = """\n');
    await fc.assert(
      fc.asyncProperty(
        places,
        runs,
        async (place, run) => void (await expectSame(`${place}${run.join("")} class B {}`)),
      ),
      { ...seeded, numRuns: 1000 },
    );
    expect(await expectSame("non-sealed class A { int b = non-sea + none - non; }")).toBe(false);
  });

  test("agree on lists long enough for the stock runtime to rebalance them", async () => {
    const names = Array.from({ length: 500 }, (_, at) => `a${at}${at % 7 ? "" : " /* b */"}`);
    expect(await expectSame(`class A { int ${names.join()}; void f() { ${names.join("();")}(); } }`)).toBe(false);
  });

  test("agree where a word, a pair of surrogates, a comment or indentation spans two pieces of text", async () => {
    for (const shift of ["", " "]) {
      expect(await expectSame(`${shift}class A { int ${"a".repeat(70_000)}; }`)).toBe(false);
      expect(await expectSame(`${shift}class A { int ${"𝒳".repeat(20_000)}; }`)).toBe(false);
      expect(
        await expectSame(`${shift}/* ${"a b ".repeat(20_000)}*/${" ".repeat(70_000)}class A { String s = "/* a"; }`),
      ).toBe(false);
    }
  });

  test("native gives up on a file whose recovery would take gigabytes", async () => {
    const parser = await open("native");
    await expect(parser.parse(`class A { int f() { ${"a<".repeat(30_000)} } }`)).rejects.toMatchObject({
      reason: "parser failed",
    });
    expect((await parser.parse(features)).problems).toEqual([]);
  });

  test.each(["native", "wasm"])("%s gives up on a slow file, and parses the next from its start", async (runtime) => {
    const parser = await open(runtime);
    await expect(parser.parse("/* a ".repeat(200_000), 0.05)).rejects.toMatchObject({ reason: "too slow" });
    expect(outline(await parser.parse(features))).toEqual(outline(await (await open(runtime)).parse(features)));
  });
});
