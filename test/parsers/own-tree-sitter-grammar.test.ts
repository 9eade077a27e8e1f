import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openDataset, openParser, splitFunctions } from "../../src/index.js";
import { resolveSettings } from "../../src/mine/settings/resolve.js";
import { findAddon } from "../../src/parsers/tree-sitter/native-runtime.js";
import { collect, folder, mined, minedFrom, root, treemill } from "../support.js";
import { signature } from "./signature.js";

const ORCHARD = { grammar: "tree-sitter-java-orchard", language: "java" };
const java21 = join(root, "examples/java-21");
const installed = (path) => join(root, "node_modules", path);
const javaWasm = readFileSync(installed("tree-sitter-java/tree-sitter-java.wasm"));
const packageOf = (files) => folder({ "package.json": '{ "version": "1.2.3" }', ...files });
const open = (options) => openParser("tree_sitter", options.language, options);

async function signatures(options, text, path) {
  const parser = await open(options);
  const { tree, problems } = await parser.parse(text, 10, path);
  expect(problems).toEqual([]);
  return splitFunctions(tree, parser.syntax).map(signature);
}

describe("a fork", () => {
  test("needs two keys, and mines Java that the built-in grammar rejects", async () => {
    const input = folder({ "A.java": "class A { void reset(int a) { (a) = 1; } }" });
    await expect(mined(input)).rejects.toThrow("syntax error");
    const { labels, skipped, manifest } = await minedFrom([input, java21], { parser: ORCHARD });
    expect([(await labels()).sort(), skipped]).toEqual([["area", "describe", "reset"], []]);
    expect(JSON.stringify(manifest.versions)).toContain("tree-sitter-java-orchard 0.5");
  });

  test("finds the functions that the built-in grammar does", async () => {
    const text = readFileSync(join(root, "test/fixtures/Features.java"), "utf8");
    expect(await signatures(ORCHARD, text)).toEqual(await signatures({ language: "java" }, text));
  });

  test("leaves other languages to their own grammars", async () => {
    const { labels } = await mined(
      { "A.java": "class A { int a() { return 1; } }", "b.go": "func b() { c() }" },
      { parser: ORCHARD },
    );
    expect([await labels({ language: "java" }), await labels({ language: "go" })]).toEqual([["a"], ["b"]]);
  });

  test("of TypeScript keeps both its grammars, by any name of the language", async () => {
    const options = { grammar: "tree-sitter-typescript", language: "typescript" };
    const parser = await openParser("tree_sitter", "ts", options);
    expect((await parser.parse("<a />;", 10, "a.tsx")).problems).toEqual([]);
    expect((await parser.parse("<a>b;", 10, "a.ts")).problems).toEqual([]);
  });
});

test("a package in the working directory comes before treemill's, and brings a language of its own", async () => {
  const parser = {
    grammar: "tree-sitter-go",
    extensions: [".jav"],
    table: { functions: { method_declaration: { name: "@name", body: "@body" } } },
  };
  const cwd = folder({
    "node_modules/tree-sitter-go/package.json": '{ "version": "1.2.3", "exports": {} }',
    "node_modules/tree-sitter-go/tree-sitter-other.wasm": javaWasm,
    "in/A.jav": "class A { int size() { return 1; } }",
    "in/b.go": "func b() { c() }",
    "config.yaml": JSON.stringify({ inputDir: "in", outputDir: "out", numOfThreads: 1, parser }),
  });
  const { status, stdout, stderr } = treemill(["mine", "config.yaml", "--json"], { cwd });
  expect(status, stderr).toBe(0);
  expect(stdout).toContain("tree-sitter-go 1.2.3, WebAssembly");
  const samples = await collect(openDataset(join(cwd, "out")).samples({ language: "jav" }));
  expect(samples.map(({ label }) => label)).toEqual(["size"]);
});

test.each(["auto", "wasm"])("on %s, `dialect` chooses among a package's grammars", async (runtime) => {
  const options = { grammar: "tree-sitter-php", language: "php", runtime };
  expect(await signatures(options, "function f() {}")).toEqual([]);
  expect(await signatures({ ...options, dialect: "php_only" }, "function f() {}")).toEqual(["f() blank"]);
});

test.each([
  [
    { grammar: "tree-sitter-absent", language: "java" },
    /no package tree-sitter-absent in .*npm install tree-sitter-absent/,
  ],
  [{ grammar: "./absent", language: "java" }, "relative to the working directory"],
  [{ grammar: "yaml", language: "java" }, "yaml has no tree-sitter grammar"],
  [{ grammar: "tree-sitter-php", extensions: [".inc"] }, 'Name one under "dialect": php, php_only'],
  [{ grammar: "tree-sitter-php", language: "php", dialect: "only" }, 'no grammar "only". Did you mean "php_only"?'],
  [{ grammar: "tree-sitter-go", language: "lua" }, 'needs "extensions"'],
  [{ grammar: "tree-sitter-go", extensions: [".lua"] }, 'needs a "table"'],
  [{ language: "py" }, 'choose among the built-in languages with "languages"'],
])("the config %j is refused", async (parser, message) => {
  await expect(resolveSettings({ parser })).rejects.toThrow(message);
});

test.each([
  [
    { functions: { method_decl: { name: "@name" } } },
    /functions: .* no node type "method_decl". Did you mean "method_declaration"\?$/,
  ],
  [{ functions: { method_declaration: { name: "@nmae" } } }, 'no field "nmae". Did you mean "name"?'],
  [
    { functions: {}, calls: { method_invocation: { name: "identifer[0]" } } },
    'calls: the grammar has no node type "identifer"',
  ],
  [{ functions: {}, punctuationUnder: { "<": ["type_args"] } }, 'no node type "type_args"'],
])("the table %j is refused", async (table, message) => {
  await expect(open({ ...ORCHARD, table })).rejects.toThrow(message);
});

test("a mistake in the table stops the run, with no stack trace", () => {
  const settings = ["grammar=tree-sitter-java-orchard", "language=java", "table={functions: {method: {name: x}}}"];
  const flags = settings.flatMap((setting) => ["--set", `parser.${setting}`]);
  const { status, stderr } = treemill(["mine", java21, "-o", join(folder(), "out"), ...flags]);
  expect(status).toBeGreaterThan(0);
  expect(stderr).toContain('no node type "method"');
  expect(stderr).not.toContain("    at ");
});

test("a grammar for another language is no fork", async () => {
  await expect(open({ grammar: "tree-sitter-ruby", language: "java" })).rejects.toThrow("none of the node types");
});

test("a .wasm file that is no grammar is named", async () => {
  const grammar = packageOf({ "other.wasm": "text" });
  await expect(open({ grammar, language: "java" })).rejects.toThrow(
    "other.wasm does not load as a tree-sitter grammar",
  );
});

describe("an ABI that is too new", () => {
  /** The grammar's struct starts with its ABI version, 14, and its number of symbols, 320. */
  function withAbi16(build) {
    const copy = Buffer.from(build);
    copy[copy.indexOf(Buffer.from(Uint32Array.of(14, 320).buffer))] = 16;
    return copy;
  }

  test("is named on WebAssembly", async () => {
    const grammar = packageOf({ "tree-sitter-java.wasm": withAbi16(javaWasm) });
    await expect(open({ grammar, language: "java" })).rejects.toThrow("ABI versions 13 to 15");
  });

  test.skipIf(!findAddon() && !process.env.CI)("is named natively, and WebAssembly needs a .wasm file", async () => {
    const build = `prebuilds/${process.platform}-${process.arch}/tree-sitter-java.node`;
    const grammar = packageOf({ [build]: withAbi16(readFileSync(installed(`tree-sitter-java/${build}`))) });
    symlinkSync(installed("."), join(grammar, "node_modules"));
    await expect(open({ grammar, language: "java" })).rejects.toThrow("ABI versions 13 to 15");
    await expect(open({ grammar, language: "java", runtime: "wasm" })).rejects.toThrow("has no .wasm file");
  });
});
