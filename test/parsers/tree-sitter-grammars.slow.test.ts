// What must hold for every built-in grammar. runtimes.test.ts goes further for Java, whose lexer the addon strides over.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openParser, splitFunctions } from "../../src/index.js";
import { languageOf, languages } from "../../src/languages/registry.js";
import { findAddon } from "../../src/parsers/tree-sitter/native-runtime.js";
import { seeded } from "../arbitraries.js";
import { folder, root, treemill } from "../support.js";
import { maskedTree } from "./name-uses.js";

const fixtures = join(root, "test/fixtures/languages");
const hasAddon = Boolean(findAddon() || process.env.CI);
const open = (language, runtime) => openParser("tree_sitter", language, { runtime });

const junk = fc.constantFrom(
  ...["", "", ..."\"'`{}();<#$\\\n\téÉ😀\u2003", '"""', "/*", "//", "\n    "],
  ...["<<~A\n", "<<<A\n", 'R"x(', 'r#"', "${", "#{", "?>", '$@"{', "f'{", "%w("],
);

describe.skipIf(!hasAddon)("the native addon and WebAssembly", () => {
  const outline = ({ tree, problems }) => ({
    // Types that the grammar does not declare are numbered as they come.
    types: tree.root
      .subtree()
      .map(({ type }) => type)
      .join(),
    columns: ["field", "parent", "size", "start", "end", "token"].map((column) => tree[column].join()),
    names: [tree.names.types.names.slice(0, tree.names.declaredTypes).join(), tree.names.fields.names.join()],
    problems,
  });

  test.each(languages.filter(({ name }) => name !== "java"))(
    "give the same trees for damaged $name, whose functions hold their names",
    async (language) => {
      const [native, wasm] = [await open(language.name, "native"), await open(language.name, "wasm")];
      const files = readdirSync(fixtures).filter((file) => languageOf(file, [language]));
      const edits = fc.array(fc.tuple(fc.nat(), fc.nat(30), junk), { minLength: 1, maxLength: 4 });
      const property = fc.asyncProperty(fc.constantFrom(...files), edits, async (file, changes) => {
        const characters = [...readFileSync(join(fixtures, file), "utf8")];
        for (const [at, length, inserted] of changes) characters.splice(at % (characters.length + 1), length, inserted);
        const parsed = await native.parse(characters.join(""), 60, file);
        expect(outline(parsed)).toEqual(outline(await wasm.parse(characters.join(""), 60, file)));
        for (const info of splitFunctions(parsed.tree, native.syntax)) {
          const masked = maskedTree(parsed.tree, native.syntax, language.name, "recursive", info);
          expect(masked.root.leaves().map(({ token }) => token)).toContain("METHOD_NAME");
        }
      });
      await fc.assert(property, { ...seeded, numRuns: 25 });
    },
  );

  test.each([
    ["rb", "text = <<É\nline\nÉ\n"],
    ["cs", 'class A { string s =\u2003$"a"; }'],
  ])("agree on the letters and spaces beyond ASCII that the scanner of %s meets", async (language, text) => {
    const parsed = await (await open(language, "native")).parse(text);
    expect(parsed.problems).toEqual([]);
    expect(outline(parsed)).toEqual(outline(await (await open(language, "wasm")).parse(text)));
  });
});

describe.each(hasAddon ? ["native", "wasm"] : ["wasm"])("%s survives what overflows a scanner", (runtime) => {
  const nested = Array.from({ length: 520 }, (_, depth) => `${" ".repeat(depth)}if a:\n`).join("");

  test.each([
    ["a long heredoc name", "rb", `puts <<"${"a".repeat(300)}"\nb\n`],
    ["many open heredocs", "rb", `f ${"<<AAAA,".repeat(127)}<<AAA\n`],
    ["deep indentation", "py", `${nested}${" ".repeat(520)}b = 'c'\n`],
  ])("%s", async (_, language, text) => {
    const parser = await open(language, runtime);
    await expect(parser.parse(text)).rejects.toMatchObject({ reason: "parser failed" });
    const { tree, problems } = await parser.parse("a = 'b'\n");
    expect([tree.root.text, problems]).toEqual(["a = 'b'\n", []]);
  });
});

test.each(hasAddon ? ["native", "wasm"] : ["wasm"])(
  "on %s, only the grammars of the files found are loaded",
  (runtime) => {
    // Runs in the workers too.
    const spy = `
    const fs = require("node:fs");
    for (const [owner, name] of [[process, "dlopen"], [fs.promises, "readFile"]]) {
      const original = owner[name];
      owner[name] = (...args) => {
        fs.appendFileSync("loaded.txt", args.filter((arg) => typeof arg === "string") + "\\n");
        return original(...args);
      };
    }
    require("node:module").syncBuiltinESMExports();`;
    const cwd = folder({
      "spy.cjs": spy,
      "in/A.java": "class A { int f() { return 1; } }",
      "in/b.go": "func f() { g() }",
    });
    const { status, stderr } = treemill(["mine", "in", "-o", "out", "--set", `parser.runtime=${runtime}`], {
      cwd,
      env: { NODE_OPTIONS: "--require ./spy.cjs" },
    });
    expect(status, stderr).toBe(0);
    const loaded = readFileSync(join(cwd, "loaded.txt"), "utf8").match(/(?<=vendor.tree-sitter-)[\w-]+/g);
    expect(new Set(loaded)).toEqual(new Set(["java", "go"]));
  },
);
