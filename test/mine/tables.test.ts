import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { csv, folder, minedFrom, treemill } from "../support.js";

const rows = [
  { idx: "a1", func: "int one(void) {\n  return one();\n}", target: 0, project: "p" },
  { idx: "a2", func: 'void two(char *s) { puts("a;b,c"); }', target: 1, project: "q" },
];
const jsonl = (data) => data.map((row) => `${JSON.stringify(row)}\n`).join("");
const saved = (name, content) => join(folder({ [name]: content }), name);
const inC = { parser: { languages: "c" }, storage: "tokens" };
const table = (path, more) => ({ path, code: "func", label: "target", ...more });
const described = async (result, part) =>
  (await result.samples(part)).map(({ metadata: { id, label, path, project, name } }) =>
    [id, label, path, project, name].join(" "),
  );

test("a named label column makes a sample of each row, with 0 and 1 as labels and the name unmasked", async () => {
  const result = await minedFrom(table(saved("rows.csv", csv(rows))), inC);
  expect(await described(result)).toEqual(["rows.csv#1 0 rows.csv#1 p one", "rows.csv#2 1 rows.csv#2 q two"]);
  expect(result.files["c/data/tokens.jsonl"]).not.toContain("METHOD_NAME");
  expect(result.manifest.unit).toBe("function");
  const masked = await minedFrom(table(saved("rows.csv", csv(rows))), { ...inC, label: { mask: "recursive" } });
  expect(masked.files["c/data/tokens.jsonl"]).not.toMatch(/\bone\b/);
});

test.each([
  [
    "rows.csv",
    `\ufeffExport of May\r\n\r\n${csv(rows, { delimiter: ";" })
      .replace(/^.*/, (header) => header.toUpperCase())
      .replaceAll("\n", "\r\n")};;;\r\n`,
  ],
  ["rows.tsv", csv(rows, { delimiter: "\t" })],
  ["rows.csv.gz", gzipSync(csv(rows))],
  ["rows.jsonl", `\n${jsonl(rows)}`],
  ["rows.jsonl.gz", gzipSync(jsonl(rows))],
  ["rows.json", JSON.stringify(rows, null, 2)],
])("%s gives the clean table's dataset", async (name, content) => {
  const [clean, other] = [
    await minedFrom(table(saved("rows.csv", csv(rows))), inC),
    await minedFrom(table(saved(name, content)), inC),
  ];
  expect(JSON.stringify(other.files).replaceAll(name, "rows.csv")).toBe(JSON.stringify(clean.files));
});

test("an id column gives the ids, of functions too", async () => {
  const input = table(saved("rows.csv", csv(rows)), { id: "IDX" });
  expect(await described(await minedFrom(input, inC))).toEqual(["a1 0 rows.csv#1 p one", "a2 1 rows.csv#2 q two"]);
  expect(await described(await minedFrom(input, { ...inC, label: "function name" }))).toEqual([
    "a1:1:5 one rows.csv#1 p one",
    "a2:1:6 two rows.csv#2 q two",
  ]);
});

test("columns of languages and holdouts are found by their names, and a bad row is skipped with its number", async () => {
  const row = (code, language, holdout) => ({ Code: code, Language: language, Holdout: holdout });
  const data = [
    row("def a(): return 1", "Python", "test"),
    row("int b() { return 1; }", "java", "valid"),
    row("def c(): return 1", "py", "TRAIN"),
    row("", "py", "train"),
    row("d", "cobol", "train"),
    row("def e(): return 1", "py", "later"),
  ];
  const result = await minedFrom(saved("t.jsonl", `${jsonl(data)}{broken\n`));
  expect(result.manifest.holdouts).toEqual({ py: { train: 1, test: 1 }, java: { val: 1 } });
  expect(result.skipped.map(({ path, reason, message }) => `${path} ${reason}: ${message}`)).toEqual([
    't.jsonl#4 bad row: in row 4, the column "Code" is empty',
    't.jsonl#5 bad row: in row 5, the column "Language" says "cobol", which is no language that treemill knows',
    't.jsonl#6 bad row: in row 6, the column "Holdout" says "later", which is not train, val or test',
    expect.stringMatching(/^t.jsonl#7 bad row: .*line 7/),
  ]);
  expect(result.counts.files).toMatchObject({ found: 7, parsed: 3 });
  expect((await minedFrom(saved("t.jsonl", jsonl(data)), { parser: { languages: "python" } })).otherFiles).toBe(1);
});

test("tables that are named for the three holdouts are those", async () => {
  const root = folder({
    "train-0.csv": csv(rows),
    "train-1.csv": csv(rows),
    "dev.csv": csv(rows),
    "test.csv": csv(rows),
  });
  const result = await minedFrom(table(join(root, "*.csv"), { language: "c" }));
  expect(result.manifest.holdouts).toEqual({ c: { train: 4, val: 2, test: 2 } });
});

test("a text is one snippet per line, under its line's number", async () => {
  const file = saved("test.fixed", "int a () { return 1 ; }\r\n\r\nint b ( { \0\r\npublic Box () { c = 1 ; }\r\n");
  const result = await minedFrom(file, { parser: { languages: "java" }, label: { constructors: true } });
  expect((await result.samples()).map(({ metadata }) => metadata.id)).toEqual(["test.fixed#1:1:5", "test.fixed#4:1:8"]);
  expect(result.skipped).toMatchObject([{ path: "test.fixed#3", reason: "binary" }]);
  await expect(minedFrom(file)).rejects.toThrow(/one snippet per line.*--language/);
});

test("what is missing is named, with what to set", async () => {
  const file = saved("rows.csv", csv(rows));
  await expect(minedFrom(file, inC)).rejects.toThrow(
    /no column "code". It has: "idx", "func", "target", "project".*--column code=/,
  );
  await expect(minedFrom({ path: file, code: "func" }, { ...inC, label: "column" })).rejects.toThrow(
    'no column "label"',
  );
  await expect(minedFrom(table(file, { holdout: "part" }), inC)).rejects.toThrow('no column "part"');
  await expect(minedFrom(table(file))).rejects.toThrow("--language");
  await expect(minedFrom(folder({ "a.c": "" }), { label: "column" })).rejects.toThrow("is not a table");
  await expect(minedFrom(folder({ "rows.csv": "" }))).rejects.toThrow("only when it is named as an input");
  await expect(minedFrom({ path: file, cod: "func" })).rejects.toThrow('Did you mean "code"');
});

test("a row that is no single function is one tree, and a filter of functions drops it", async () => {
  const data = [
    { code: "int a() { return 1; } int b() { return 2; }", label: "x" },
    { code: "f(1);", label: "y" },
    { code: "int c() { return 3; }", label: "z" },
  ];
  const file = saved("rows.json", JSON.stringify(data));
  const config = { parser: { languages: "c" }, label: "column", storage: "json AST" };
  const result = await minedFrom(file, config);
  expect((await result.samples()).map(({ ast }) => ast[0].typeLabel)).toEqual([
    "translation_unit",
    "translation_unit",
    "function_definition",
  ]);
  expect(result.manifest.unit).toBe("file");
  expect((await minedFrom(file, { ...config, filters: ["no blank functions"] })).counts.samples.dropped).toEqual({
    "not one function": 2,
  });
});

test("the summary shows losses by label, and a C row with a macro is kept", () => {
  const data = [
    ...rows,
    rows[1],
    { ...rows[0], func: "av_cold int f(int a) { FOR_EACH(a) g(a) }" },
    { ...rows[1], func: "a<NUL>" },
  ];
  // fast-csv writes no NUL.
  const cwd = folder({ "rows.csv": csv(data).replace("<NUL>", "\0") });
  const flags = "--language c --column code=func --column label=target --deduplicate exact".split(" ");
  const { stdout, stderr } = treemill(["mine", "rows.csv", "-o", "out", ...flags], { cwd });
  expect(stdout, stderr).toMatch(/^5 rows\n[^]*1 dropped: exact copy\n2 labels\n/);
  expect(stdout).toContain("  1  1 of 3 written, 66.7% lost: 1 binary, 1 exact copy\n  0  2 of 2 written\n");
});

test("the summary tells rows that are written with a syntax error from those that are lost", () => {
  const broken = [1, 2, 3, 4].map((at) => ({ code: `av_cold int f${at}(int a) { FOR_EACH(a) g(a) }`, label: at }));
  const run = (data, ...flags) => {
    const cwd = folder({ "rows.jsonl": jsonl(data) });
    const args = ["mine", "rows.jsonl", "-o", "out", "--language", "c", "--label", "column", ...flags];
    return treemill(args, { cwd }).stdout;
  };
  const written = run(broken);
  expect(written).toContain("Partly parsed rows were mined with their syntax errors, which metadata.jsonl marks.");
  expect(written).not.toMatch(/lost|failed/);
  expect(run([...broken, { code: "a\0", label: 1 }])).toMatch(
    /What was lost is listed in .*\n {2}rows.jsonl#5: binary: .*\nPartly parsed rows .*\nThey are .*\n {2}rows.jsonl#1: partly/,
  );
  expect(run([broken[0], { code: rows[0].func, label: 1 }], "--set", "parser.onSyntaxError=skip")).toMatch(
    /What was lost .*\n {2}rows.jsonl#1: syntax error: .*\nPartly parsed rows were mined without the samples that hold an error\./,
  );
});

test("operators that a tokenizer has cut are joined in a row, but not in its strings", async () => {
  const line = 'void f ( int . . . a ) { while ( i -- > 0 ) g ( ( ) - > "- >" , A : : b ) ; }';
  const result = await minedFrom(saved("a.txt", line), { parser: { languages: "java" }, storage: "tokens" });
  expect(result.skipped).toEqual([]);
  expect(JSON.parse(result.files["java/data/tokens.jsonl"]).code).toBe(
    'void METHOD_NAME ( int ...   a ) { while ( i -- > 0 ) g ( ( ) ->  "- >" , A ::  b ) ; }',
  );
});

const reference = process.env.TREEMILL_REFERENCE_DATA;
if (!reference) console.warn("Skipping the bug-fix methods: TREEMILL_REFERENCE_DATA is not set.");

test.skipIf(!reference)("each line of the bug-fix methods is mined or listed, and 99% are mined", async () => {
  const file = join(reference, "bugfix-concrete", "test.fixed");
  const config = { parser: { languages: "java" }, label: { constructors: true }, filters: [], storage: "tokens" };
  const result = await minedFrom(file, config);
  const minedRows = new Set((await result.samples()).map(({ metadata }) => metadata.path));
  const lines = readFileSync(file, "latin1").trimEnd().split("\n").length;
  expect([lines, new Set([...minedRows, ...result.skipped.map(({ path }) => path)]).size]).toEqual([5831, 5831]);
  expect(minedRows.size / lines).toBeGreaterThanOrEqual(0.99);
});

test("a row is read as the function that it was meant for, whatever its strings and comments hold", async () => {
  const data = [
    ["js", "area: function (x) { return x; }"],
    ["js", "size(x)\n{ return x; }"],
    ["php", 'function tag() { return "<?php"; }'],
    ["cpp", 'void fence() { asm("" : : : "memory"); }'],
  ].map(([language, code]) => ({ language, code }));
  const result = await minedFrom(saved("t.jsonl", jsonl(data)), { storage: "tokens" });
  expect([result.skipped, result.counts.samples.written]).toEqual([[], 4]);
  expect(result.files["cpp/data/tokens.jsonl"]).toContain(": : :");
});

test("two tables are two holdouts, and a table may be given its own", async () => {
  const root = folder({ "train.csv": csv(rows), "test.csv": csv(rows), "more.csv": csv(rows) });
  const holdoutsOf = async (...inputs) => (await minedFrom(inputs, inC)).manifest.holdouts.c;
  expect(await holdoutsOf(table(join(root, "t*.csv")))).toEqual({ train: 2, test: 2 });
  expect(await holdoutsOf(table(join(root, "more.csv"), { holdout: "dev" }))).toEqual({ val: 2 });
});

test("the wrong column as code, the name as label, and copies of another class each get a warning", async () => {
  const data = Array.from({ length: 12 }, (_, at) => ({
    idx: at,
    func: `int f${at >> 1}() { return 1; }`,
    name: `f${at >> 1}`,
    target: at % 2,
  }));
  const warningsOf = async (columns, config) =>
    (await minedFrom(table(saved("rows.csv", csv(data)), columns), { ...inC, ...config })).manifest.warnings;
  expect(await warningsOf({ code: "idx" })).toEqual([expect.stringContaining("12 of 12 samples hold a syntax error")]);
  expect(await warningsOf({ label: "name" })).toEqual([expect.stringContaining("the label is the function's name")]);
  expect(await warningsOf({ label: "name" }, { label: { mask: "all" } })).toEqual([]);
  expect(await warningsOf({}, { deduplicate: "exact" })).toEqual([
    expect.stringContaining("another label than the sample that is kept: 6"),
  ]);
});

test.each([
  ["exact", ["same"], { exact: false, none: true }],
  ["exact", ["same", "similar"], { exact: false, none: true }],
  ["near", ["same"], { exact: false, none: true }],
  ["near", ["similar"], { exact: true, none: false }],
  ["near", ["same", "similar"], { exact: true, none: true }],
])("under `deduplicate: %s`, %j code in another class gets advice that applies", async (deduplicate, kinds, advice) => {
  const body = Array.from({ length: 30 }, (_, at) => `v${at} = w${at};`).join(" ");
  const code = { same: `void f() { ${body} }`, similar: `void f() { ${body} fix(); }` };
  const data = [{ func: code.same, target: 0 }, ...kinds.map((kind) => ({ func: code[kind], target: 1 }))];
  const { manifest } = await minedFrom(table(saved("rows.csv", csv(data))), { ...inC, deduplicate });
  expect(manifest.warnings).toHaveLength(1);
  expect({
    exact: manifest.warnings[0].includes("use `deduplicate: exact`"),
    none: /In 1 of them the code is the same.*mine without `deduplicate`/.test(manifest.warnings[0]),
  }).toEqual(advice);
});

test("a format that is not read is refused by name", () =>
  expect(minedFrom(saved("a.tar.xz", "x"))).rejects.toThrow("does not read .xz files"));

test("a Python docstring goes and stays with the comments", async () => {
  const file = saved(
    "a.json",
    JSON.stringify([{ language: "py", code: '@a\n    def size(self):\n        """The size."""\n        return 1' }]),
  );
  const stored = async (comments) =>
    JSON.parse(
      (await minedFrom(file, { parser: { name: "antlr", comments }, storage: "tokens" })).files["py/data/tokens.jsonl"],
    );
  const [dropped, kept] = [await stored("drop"), await stored("keep")];
  expect(dropped.code + dropped.tokens).not.toContain("size");
  expect([kept.code, kept.tokens]).toEqual([expect.stringContaining("The size"), expect.arrayContaining(["the|size"])]);
});
