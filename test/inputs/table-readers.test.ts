import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { writeToString } from "fast-csv";
import { parquetWriteBuffer } from "hyparquet-writer";
import { afterAll, describe, expect, test } from "vitest";
import { TreemillError } from "../../src/core/errors.js";
import { formatOfFile } from "../../src/inputs/tables/formats.js";
import { openTable } from "../../src/inputs/tables/open-table.js";
import type { TableOptions } from "../../src/inputs/tables/table.js";

type Content = string | Buffer;
const folder = mkdtempSync(join(tmpdir(), "treemill-tables-"));
afterAll(() => rmSync(folder, { recursive: true }));

function open(name: string, content: Content, options: Partial<TableOptions> = {}) {
  const file = join(folder, name);
  writeFileSync(file, content);
  const defaults = { encoding: "utf-8", keyColumn: "code", maxCellBytes: null };
  return openTable({ file, name, ...defaults, ...options });
}

/** Each row as its number and then its cells, or its reason and problem. A row with bad bytes ends in `true`. */
async function read(name: string, content: Content, options: Partial<TableOptions> = {}) {
  const table = await open(name, content, options);
  const wanted = ["code", "label"].flatMap((own) => table.columns.find((name) => name.toLowerCase() === own) ?? []);
  const rows = [];
  for await (const row of table.rows(wanted)) {
    if ("problem" in row) rows.push([row.number, `${row.reason}, ${row.problem}`]);
    else rows.push([row.number, ...row.cells, ...(row.hasBadBytes ? [true] : [])]);
  }
  return rows;
}

const CODE = 'int f(int a, int b) {\n\treturn g("é;|");\n}';
const clean = [
  [1, CODE, "0"],
  [2, "  x++", "1"],
];
const quoted = `"${CODE.replaceAll('"', '""')}"`;
const csv = `code,label\n${quoted},0\n  x++,1\n`;
const objects = clean.map(([, code, label]) => ({ code, label: Number(label) }));
const jsonLines = objects.map((object) => `${JSON.stringify(object)}\n`).join("");
const bytesOf = (text: string) => Buffer.from(text, "latin1");
const utf16 = (text: string) => Buffer.from(text, "utf16le");

function parquet(columns: Record<string, unknown[]>, more: Partial<Parameters<typeof parquetWriteBuffer>[0]> = {}) {
  const columnData = Object.entries(columns).map(([name, data]) => ({ name, data }));
  return Buffer.from(parquetWriteBuffer({ columnData, rowGroupSize: 1, ...more }));
}
const columns = { label: [0n, 1n], other: [true, false], code: [CODE, "  x++"] };

test("a file's name gives its format", () => {
  const names = ["a.TSV", "a.csv.gz", "a.ndjson", "a.JSONL.GZ", "a.json.gz", "a.parquet", "a.txt", "a.tar.gz"];
  expect(names.map(formatOfFile)).toEqual(["csv", "csv", "jsonl", "jsonl", "json", "parquet", undefined, undefined]);
});

describe("a table as people save it gives the clean rows", () => {
  test.each<[string, Content, Partial<TableOptions>?]>([
    ["clean.csv", csv],
    ["semicolons.csv", `code;label\n${quoted};0\n  x++;1`],
    ["tabs.tsv", `code\tlabel\n${quoted}\t0\n  x++\t1`],
    ["hint.csv", `sep=:\r\ncode:label\r\n${quoted}:0\r\n  x++:1`],
    ["given.csv", `code<>label\n${quoted}<>0\n  x++<>1`, { delimiter: "<>" }],
    ["windows.csv", `\ufeff${csv.replaceAll("\n", "\r\n")}`],
    ["old-mac.csv", csv.replaceAll("\n", "\r")],
    ["empty-rows.csv", `\n,\ncode,label\n\n${quoted},0\n,\n  \n"",""\n  x++,1\n,,,\n`],
    [
      "titles.csv",
      `Functions, by hand; all of them\nCode;;\nExported;2024-01-01\n\n${csv.replace(/,(?=\w+\n)/g, ";")}`,
    ],
    ["title-says-code.csv", `Code,\n${csv}`],
    ["header-case.csv", csv.replace("code,label", " CODE , Label ")],
    ["spaced.csv", `label, code\n0, ${quoted} \n1, "  x++"\n`],
    ["pandas.csv", `,code,label\n0,${quoted},0\n1,  x++,1\n`],
    ["repeated.csv", `code,label,code\n${quoted},0,a\n  x++,1,b\n`],
    ["trailing.csv", `code,label\n${quoted},0,\n  x++,1,\n`],
    ["joined.csv", `code,label\n${quoted},0\n\ufeffcode,label\n  x++,1\n`],
    ["marked-16.csv", utf16(`\ufeff${csv}`)],
    ["marked-16-be.csv", utf16(`\ufeff${csv}`).swap16()],
    ["bare-16.csv", utf16(csv), { encoding: "utf-16le" }],
    ["latin.csv", bytesOf(csv), { encoding: "windows-1252" }],
    ["packed.csv.gz", gzipSync(csv)],
    ["unpacked.csv.gz", csv],
    ["clean.jsonl", jsonLines],
    ["windows.jsonl", `\ufeff\r\n${jsonLines.replaceAll("\n", "\r\n\r\n")}`],
    ["lines.json", jsonLines],
    ["lines.out", jsonLines],
    ["array.jsonl", JSON.stringify(objects)],
    ["array.json.gz", gzipSync(JSON.stringify(objects, null, 2))],
    ["from-jq.json", objects.map((object) => JSON.stringify(object, null, 2)).join("\n")],
    ["marked-16.json", utf16(`\ufeff${JSON.stringify(objects)}`)],
    ["snappy.parquet", parquet(columns)],
    ["gzip.parquet", parquet(columns, { codec: "GZIP", compressors: { GZIP: (bytes) => gzipSync(bytes) } })],
    ["brotli.parquet", parquet(columns, { codec: "BROTLI", compressors: { BROTLI: (b) => brotliCompressSync(b) } })],
  ])("%s", async (name, content, options) => {
    expect(await read(name, content, options)).toEqual(clean);
  });
});

test.each<[string, string, string[]]>([
  ["names.csv", ",code, code ,,x,,\n0,a,b,c,d,,", ["Unnamed: 0", "code", "code.1", "Unnamed: 3", "x"]],
  ["no-key.csv", "My table\nfunc;target\nf(a, b);0\ng(a, b);1\n", ["func", "target"]],
  ["key-as-value.csv", "kind,source\ncode,f()\ncode,g()\n", ["kind", "source"]],
  ["keys.jsonl", '{"a":1}\nbroken\n{"b":1,"a":2}', ["a", "b"]],
])("the columns of %s", async (name, content, expected) => {
  expect((await open(name, content)).columns).toEqual(expected);
});

const long = "x".repeat(2_000_000);
const problem = (pattern: RegExp) => expect.stringMatching(pattern) as string;

// prettier-ignore
test.each<[string, Content, unknown[][], Partial<TableOptions>?]>([
  ["one-column.csv", 'code\nf(a, b);\n"g(""c"")"\n', [[1, "f(a, b);"], [2, 'g("c")']]],
  ["dictionaries.txt", '{"a": 1}\nx = 1', [[1, '{"a": 1}'], [2, "x = 1"]]],
  ["bare-quotes.tsv", "code\tlabel\nf('\"')\t0\ng()\t1", [[1, "f('\"')", "0"], [2, "g()", "1"]]],
  ["ragged.csv", 'code,label\r\n"a\r\nb",0\r\nf(a,b),\r\n\r\nc\r\n"say "hi" now",0\r\nd,1\r\ne,1\r\nf,1\r\ng,1', [
    [1, "a\nb", "0"], [2, problem(/^bad row, line 4: the header has 2 cells, and this row 3/)],
    [3, problem(/^bad row, line 6/)], [4, problem(/^bad row, line 7: text follows/)],
    [5, "d", "1"], [6, "e", "1"], [7, "f", "1"], [8, "g", "1"],
  ]],
  ["large.csv", `code,label,rest\n"${long}\n""\n",0,\nééé,0,\nabcd,1,not wanted`, [
    [1, problem(/^too large, lines 2 to 4/)], [2, problem(/^too large, line 5: "code" has 6 bytes/)], [3, "abcd", "1"],
  ], { maxCellBytes: 4 }],
  ["large.json", JSON.stringify([{ code: `${long}"],` }, { code: "a" }]), [[1, problem(/^too large/)], [2, "a"]], { maxCellBytes: 4 }],
  ["large.txt", `${long}\na`, [[1, problem(/^too large, line 1/)], [2, "a"]], { maxCellBytes: 4 }],
  ["bytes.csv", bytesOf("code\n\xe9\n\xef\xbf\xbd"), [[1, "\ufffd", true], [2, "\ufffd"]]],
  ["bytes.json", bytesOf('[{"code":"\xe9"},{"code":"\\ufffd"}]'), [[1, "\ufffd", true], [2, "\ufffd"]]],
  ["bytes.parquet", parquet({ code: [bytesOf("\xe9"), Buffer.from("\ufffd")] }), [[1, "\ufffd", true], [2, "\ufffd"]]],
  ["bad-16.txt", utf16("\ufeffa\n\ud800b"), [[1, "a"], [2, "\ufffdb", true]]],
  ["good-16.txt", utf16("\ufeff\ufffd"), [[1, "\ufffd"]]],
  ["snippets.txt.gz", gzipSync("a\r\n\n \rb\u2028c\fd\x85\n\"e"), [[1, "a"], [4, "b\u2028c\fd\x85"], [5, '"e']]],
  ["values.jsonl", [
    '{"code":["a","b"],"label":12345678901234567890123}', '{"code":"1 \\" 2","label":1.0}', '{"code":"NaN","label":NaN}',
    '{"label":false}', '{"code":"a","label":[1]}', '{"code":"cut', "", "[1]", '{"code":"","label":0,"x":{}}',
  ].join("\n"), [
    [1, "a b", "12345678901234567890123"], [2, '1 " 2', "1.0"], [3, "NaN", null], [4, null, "false"],
    [5, problem(/^bad row, line 5: "label" is nested/)], [6, problem(/^bad row, line 6: it is not valid JSON/)],
    [7, problem(/^bad row, line 8: it is not a JSON object/)], [8, "", "0"],
  ]],
  ["items.json", '[\n{"code":"a"},\n\n7,\n{"code":"b"}]', [[1, "a"], [2, problem(/item 2 at line 4/)], [3, "b"]]],
  ["ids.parquet", parquet({ code: ["a", null], label: [2n ** 62n + 1n, null] }), [[1, "a", "4611686018427387905"], [2, null, null]]],
])("the rows of %s", async (name, content, expected, options) => {
  expect(await read(name, content, options)).toEqual(expected);
});

const manyRows = `code,label\n${Array.from({ length: 20_000 }, (_, at) => `f${at * 7919}(a + b + c),0\n`).join("")}`;

test.each<[string, Content, RegExp, Partial<TableOptions>?]>([
  ["open.csv", 'code,label\na,0\n"b,1\nc,0\n', /line 3 is never closed/],
  ["swallowing.csv", 'code,label\n"a,0\n"b",1\n', /line 2 has a quote that is not closed or not doubled/],
  ["backslashes.csv", 'code,label\n"f(\\"a\\");\ng(a,b)\n",0\n', /line 2 has a quote/],
  ["colons.csv", "id:code\n1:a\n", /one column.*`delimiter`/],
  ["wrong.csv", csv, /one column.*`delimiter`/, { delimiter: ";" }],
  ["json.csv", jsonLines, /`format: json`/],
  ["csv.json", csv, /`format`/],
  ["csv.parquet", csv, /not a Parquet file.*`format`/],
  ["parquet.csv", parquet(columns), /`format: parquet`/],
  ["pointer.parquet", "version https://git-lfs.example/spec/v1\n", /git lfs pull/],
  ["bare-16.csv", utf16(csv), /`encoding`/],
  ["not-16.csv", csv, /`encoding`/, { encoding: "utf-16le" }],
  ["empty.csv", "", /is empty/],
  ["empty.json", "[ ]", /is empty/],
  ["cut.csv.gz", gzipSync(manyRows).subarray(0, -1000), /gzip data is cut short or damaged near byte/],
  ["cut.json", '[{"code":"a"},\n{"code":"b"}', /cut short.*item 2 at line 2/],
  ["no-comma.json", '[{"code":"a"},\n{"code":"b"}\n{"code":"c"}]', /item 2 at line 2 is not valid JSON/],
  ["by-column.json", '{"code":{"0":"a"},"label":{"0":1}}', /orient="records"/],
  ["wrapped.json", JSON.stringify({ version: 1, data: objects }, null, 1), /one object/],
  ["cut.parquet", parquet(columns).subarray(0, -20), /cut off or damaged/],
  ["damaged.parquet", parquet(columns).fill(0xff, 4, 40), /rows 1 to 1 is damaged/],
])("%s is refused with its cause", async (name, content, message, options) => {
  const error = (await read(name, content, options).catch((thrown: unknown) => thrown)) as Error;
  expect(error).toBeInstanceOf(TreemillError);
  expect(error.message).toContain(name);
  expect(error.message).toMatch(message);
});

test("any cells come back, wherever the file's chunks end", async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a "\\,;\t\n[]{}é😀1'), maxLength: 8 });
  const rows = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 6 });
  const property = fc.asyncProperty(rows, fc.nat(60), fc.constantFrom(",", ";", "\t"), async (rest, gap, delimiter) => {
    const cells = [["x".repeat(65_536 - 20 - gap), ""], ...rest.map(([code, label]) => [code, `.${label}.`])];
    const expected = cells.map((row, at) => [at + 1, ...row]);
    const text = (await writeToString([["code", "label"], ...cells], { delimiter })).replaceAll("\n", "\r\n");
    expect(await read("any.csv", text)).toEqual(expected);
    expect(await read("any.json", JSON.stringify(cells.map(([code, label]) => ({ code, label }))))).toEqual(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test.each(["many.csv", "many.csv.gz"])("%s can be read again, and is closed when left early", async (name) => {
  const openFiles = () => readdirSync("/dev/fd").length;
  const before = openFiles();
  const table = await open(name, name.endsWith(".gz") ? gzipSync(manyRows) : manyRows);
  for await (const row of table.rows(["label", "code"])) {
    expect(row).toMatchObject({ number: 1, cells: ["0", "f0(a + b + c)"] });
    break;
  }
  expect(openFiles()).toBe(before);
  let last;
  for await (const row of table.rows([])) last = row;
  expect(last).toMatchObject({ number: 20_000, bytesRead: statSync(join(folder, name)).size });
});
