import { homedir } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadConfig } from "../../src/index.js";
import { examples, folder } from "../support.js";

const paths = `inputDir: ${examples}\noutputDir: out\n`;
const load = (text, overrides) => loadConfig(join(folder({ "c.yaml": text }), "c.yaml"), overrides);

test("the defaults", async () => {
  expect(await load(paths)).toEqual({
    input: [examples],
    outputDir: "out",
    preset: null,
    plugins: [],
    include: [],
    exclude: [],
    leaveOut: ["minified", "generated", "vendored"],
    columns: {},
    deduplicate: null,
    split: null,
    parser: {
      name: "tree_sitter",
      languages: null,
      punctuation: "drop",
      comments: "drop",
      onSyntaxError: null,
      grammar: null,
      dialect: null,
      extensions: null,
      language: null,
      table: null,
      runtime: "auto",
    },
    label: { name: "function name", mask: "recursive", constructors: false },
    filters: [{ name: "no blank functions" }],
    storage: { name: "code2seq", length: 9, width: 2, maxPathContextsPerEntity: null, nodesToNumbers: true },
    compressBeforeSaving: false,
    gzip: false,
    normalization: "subtokens",
    encoding: "utf-8",
    numOfThreads: 0,
    seed: 0,
    collectMetadata: true,
    limits: { maxFileBytes: 10_000_000, maxParseSeconds: 10, maxTreeDepth: 50_000, maxPathContexts: 5_000_000 },
  });
});

test.each([
  ["parser: Tree-Sitter", { parser: { name: "tree_sitter" } }],
  ["parser: { name: gumtree, languages: [java] }", { parser: { name: "jdt" } }],
  ["parser: { name: GumTree, languages: Python }", { parser: { name: "python_ast", languages: ["py"] } }],
  ["parser: GumTree", { parser: { name: "gumtree" } }],
  ["parser: { name: gumtree_srcML, languages: [java] }", { parser: { name: "srcml" } }],
  ["parser: spoon", { limits: { maxParseSeconds: 60 } }],
  ["storage: JSON_ast", { storage: { name: "json AST" } }],
  ["Parser: { Comments: Keep, languages: Java }", { parser: { comments: "keep", languages: ["java"] } }],
  ["compress_before_saving: yes", { compressBeforeSaving: true }],
  [
    "storage: { name: code2seq, maxPathLength: 5, maxPathWidth: .inf, nodesToNumber: false }",
    { storage: { length: 5, width: null, nodesToNumbers: false } },
  ],
  [
    "storage: { name: code2vec, length: '5', maxTokens: 10_000, maxPaths: null }",
    { storage: { length: 5, maxTokens: 10_000, maxPaths: null } },
  ],
  ["label:\r\u00a0\u00a0mask:\u00a0all\r", { label: { mask: "all" } }],
  ["filters: []", { filters: [] }],
  ["filters:\nlabel:", { filters: [{ name: "no blank functions" }] }],
  ["label: file name", { filters: [] }],
  [
    "preset: astminer\nlabel: { mask: all }",
    { normalization: "astminer", parser: { punctuation: "keep" }, label: { mask: "all" }, filters: [] },
  ],
])("accepts %s", async (text, expected) => {
  expect(await load(paths + text)).toMatchObject(expected);
});

test("a BOM, CRLF and a home folder", async () => {
  const config = await load(`\ufeff---\r\ninputDir: ${examples}\r\n\r\noutputDir: ~/out\r\n`);
  expect(config.outputDir).toBe(join(homedir(), "out"));
});

test("a resolved config is a config", async () => {
  const config = await load(`${paths}preset: astminer\nstorage: [code2vec, csv AST]`);
  expect(await load(JSON.stringify(config))).toEqual(config);
});

test.each([
  ["storag: code2seq", /c.yaml:3:1: storag: unknown key. Did you mean "storage"\?/],
  ["threads: 2", /c.yaml:3:1: threads: .*"numOfThreads"\?/],
  [
    "parser:\n  name: treesiter",
    /c.yaml:4:3: parser.name: there is no parser "treesiter". Did you mean "tree_sitter"\?/,
  ],
  [
    "parser:\n  languages:\n    - java\n    - jav",
    /c.yaml:6:7: parser.languages\[1\]: "jav" is not a choice. Did you mean "java"\?/,
  ],
  [
    "filters:\n  - no constructors\n  - name: by tree size\n    maxTreSize: 5",
    /c.yaml:6:5: filters\[1\].maxTreSize: .*"maxTreeSize"\?/,
  ],
  ["label: { mask: recursiv }", /c.yaml:3:10: label.mask: .*"recursive"\?/],
  ["storage: { length: nine }", /storage.length: expected a whole number, 3 or more, or null for no limit, not "nine"/],
  ["numOfThreads: -1", /numOfThreads: expected a whole number, 0 or more, not -1/],
  ["compressBeforeSaving: maybe", /expected true or false, not "maybe"/],
  ["encoding: klingon", /encoding: expected an encoding such as/],
  ["storage: { length: 5, maxPathLength: 6 }", /maxPathLength: it means the same as "length"/],
  ["storage: [json AST, json ast]", /storage\[1\]: "json AST" is in the list twice/],
  ["filters: [by modifiers]", /filters\[0\]: "modifiers" is required/],
  ["filters: [{ maxTreeSize: 5 }]", /filters\[0\]: expected the name of a filter/],
  ["filters: [{ name: by tree size, minTreeSize: 9, maxTreeSize: 5 }]", /9 is above maxTreeSize/],
  ["filters: [{ name: by label, exclude: ['get.*'] }]", /exclude\[0\]: .*wildcard or a regular expression/],
  ["label: file name\nfilters: [no constructors]", /c.yaml:4:11: .*is a filter of functions/],
  ["seed: 1\nseed: 2", /c.yaml:4:1: not valid YAML/],
  ["parser:\n\tname: tree_sitter", /c.yaml:4:1: not valid YAML. Tabs/],
  ["plugins: [missing.js]", /c.yaml:3:11: plugins\[0\]: missing.js cannot be loaded/],
  ["sed: 1\nlabel: nme", /sed: .*\n.*label: /],
])("refuses %s", async (text, message) => {
  await expect(load(paths + text)).rejects.toMatchObject({ exitCode: 2, message: expect.stringMatching(message) });
});

test.each([
  ["", /"inputDir" is required.*\n.*"outputDir"/],
  ["- a list", /expected keys with values/],
  ["outputDir: out\ninputDir: nowhere", /c.yaml:2:1: inputDir: nowhere does not exist/],
  [Buffer.from(paths, "utf16le"), /save it as UTF-8/],
])("refuses the whole file %#", async (text, message) => {
  await expect(load(text)).rejects.toThrow(message);
});

describe("overrides", () => {
  const text = `${paths}storage: { name: code2vec, maxPathLength: 5 }\nlabel: function name\nfilters: [by tree size]`;
  const set = (key, value) => ({ key, value, origin: "--set" });

  test("reach into names, lists and other spellings", async () => {
    const overrides = [
      set("storage.length", 7),
      set("label.mask", "all"),
      set("filters.0.maxTreeSize", 9),
      set("input", ["."]),
    ];
    expect(await load(text, overrides)).toMatchObject({
      input: ["."],
      storage: { name: "code2vec", length: 7 },
      label: { mask: "all" },
      filters: [{ name: "by tree size", maxTreeSize: 9 }],
    });
  });

  test.each([
    ["storage.lenght", /^--set: storage.lenght: unknown key. Did you mean "length"/],
    ["filters.maxTreeSize", /^--set: filters is a list of 1. Give a position/],
    ["__proto__.x", /not a key/],
  ])("name the flag when %s is wrong", async (key, message) => {
    await expect(load(text, [set(key, 7)])).rejects.toThrow(message);
  });
});
