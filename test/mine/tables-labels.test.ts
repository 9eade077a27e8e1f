import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { classSpeller } from "../../src/core/classes.js";
import { Inputs } from "../../src/inputs/inputs.js";
import { readingOptions } from "../../src/mine/open-inputs.js";
import { languagesFor } from "../../src/mine/parser-choice.js";
import { resolveConfig } from "../../src/mine/settings/resolve.js";
import { loadSteps } from "../../src/mine/steps.js";
import { resolveStudy } from "../../src/study/resolve-study.js";
import { collect, csv, folder, minedFrom, root } from "../support.js";

const saved = (name, content) => join(folder({ [name]: content }), name);
const rowsOf = (labels) => labels.map((label, at) => ({ code: `int f${at}(void) { return ${at}; }`, label }));
const configOf = (input, more = {}) => resolveConfig({ input, outputDir: "out", parser: { languages: "c" }, ...more });

/** The rows as the workers would get them, without starting any. */
async function read(input, more = {}) {
  const config = await configOf(input, more);
  const inputs = await Inputs.open(config.input, readingOptions(config, await loadSteps(config), languagesFor(config)));
  const rows = await collect(inputs.sources());
  return { rows, labels: rows.map(({ row }) => row.label), skipped: inputs.leftovers.skipped };
}

test("a column `label` is the label, with one class for each number or truth value", async () => {
  const table = saved("rows.csv", csv(rowsOf(["0", "0.0", "True", "true", "1.0", "007", "7"])));
  const result = await minedFrom(table, { parser: { languages: "c" }, storage: "tokens" });
  expect(await result.labels()).toEqual(["0", "0", "true", "true", "true", "007", "7"]);
});

test("a label that is named wins, and a study finds the column as mining does", async () => {
  const table = saved("rows.csv", "Title\n\nCode;Label\nint f() {};a\n");
  const labelOf = async (...given) => (await configOf(...given)).label;
  expect(await labelOf(table)).toMatchObject({ name: "column", mask: "none" });
  expect(await labelOf(table, { label: { mask: "all" } })).toMatchObject({ name: "column", mask: "all" });
  expect(await labelOf(table, { label: "function name" })).toMatchObject({ name: "function name" });
  expect(await labelOf(table, { columns: { project: "label" } })).toMatchObject({ name: "function name" });
  const study = await resolveStudy({ input: table, outputDir: "out", parsers: ["tree_sitter"] });
  expect(study.parsers[0].config.label.name).toBe("column");
  const mixed = [table, saved("other.csv", "code\nint g();\n")];
  await expect(configOf(mixed)).rejects.toThrow('rows.csv has a column "label", and other.csv has none');
  expect(await labelOf(mixed, { label: "function name" })).toMatchObject({ name: "function name" });
});

test.each([
  ["0", "0.0", "-0.0", "0.000000000000000000e+00", "False", "FALSE"],
  ["1", "+1", "1.", "1.00", "1e+00", "10.0E-1", "true"],
  ["-1", "-1.0", "%2D1.0e+00"],
  ["0.5", ".5", "0.50", "5e-01"],
  ["9007199254740993", "9007199254740993.0"],
])("%s is the class of each of its spellings", (...spellings) => {
  for (const spelling of spellings.slice(1)) expect(classSpeller([spellings[0]])(spelling)).toBe(spellings[0]);
});

test("what is not one value stays as it is written", () => {
  const labels = ["7", "007", "3.1", "3.10", "12e3", "12000", "9007199254740993", "9007199254740992", "1,0", "yes"];
  labels.push("e+1", ".", "-", "1.2.0", "0x1", "NaN", "True.", "1 ", "1".repeat(100_000));
  expect(labels.map(classSpeller())).toEqual(labels);
});

test("a label that is split into subtokens is text, and is not respelled", async () => {
  const table = saved("rows.csv", csv(rowsOf(["1.0", "True"])));
  expect((await read(table, { label: { normalize: true } })).labels).toEqual(["1.0", "True"]);
});

test("a label that is not in the encoding is skipped, and is read once that is stated", async () => {
  const table = saved("rows.csv", Buffer.from(csv(rowsOf(["sûr", "sér", "c\x9cur", "ok"])), "latin1"));
  const { labels, skipped } = await read(table);
  expect(labels).toEqual(["ok"]);
  const message = expect.stringMatching(/"label" has a byte that is not utf-8; set `encoding`/);
  expect(skipped).toMatchObject(Array(3).fill({ reason: "encoding", message }));
  expect((await read(table, { encoding: "cp1252" })).labels).toEqual(["sûr", "sér", "cœur", "ok"]);
  expect((await read(saved("rows.csv", csv(rowsOf(["\ufffd"]))))).labels).toEqual(["\ufffd"]);
});

test("a list of tokens is a label, and a list of texts is not", async () => {
  const { labels, skipped } = await read(
    saved(
      "rows.json",
      JSON.stringify(
        rowsOf([
          ["get", "it"],
          ["get it", "fetch it"],
        ]),
      ),
    ),
  );
  expect(labels).toEqual(["get it"]);
  expect(skipped[0].message).toContain("a list of 2 texts");
});

// pyarrow and zstandard wrote these. The zstd file has two frames, which part a row.
const fixture = (name) => join(root, "test", "fixtures", "tables", name);

test.each(["nested.jsonl.zst", "nested.parquet"])("a nested field of %s is a column", async (name) => {
  const { rows } = await read(fixture(name), {
    columns: { project: "meta.repo_name", label: "Meta.By.Kind", id: "meta.by.score" },
  });
  expect(rows.map(({ project, row }) => [project, row.label, row.id])).toEqual([
    ["p", "0", "0.25"],
    ["q", "1", "1.25"],
    [null, null, null],
  ]);
  await expect(read(fixture(name), { columns: { project: "repo_name" } })).rejects.toThrow('"meta.repo_name"');
});

test("zstd that is cut short, or whose window is too large, is refused", async () => {
  const whole = readFileSync(fixture("nested.jsonl.zst"));
  await expect(read(saved("a.jsonl.zst", whole.subarray(0, -10)))).rejects.toThrow("zstd data is cut short");
  const wide = Buffer.concat([whole.subarray(0, 4), Buffer.of(0, 17 << 3), whole.subarray(6)]);
  await expect(read(saved("a.jsonl.zst", wide))).rejects.toThrow("zstd -d --long=31");
  const afterSkipped = Buffer.concat([Buffer.from("502a4d1800000000", "hex"), wide]);
  await expect(read(saved("a.jsonl.zst", afterSkipped))).rejects.toThrow("zstd -d --long=31");
});

test("zstd with one bit changed is refused, or reads as it did", async () => {
  // zstd 1.5 wrote it, in three frames with checksums.
  const whole = readFileSync(fixture("checked.jsonl.zst"));
  const codes = async (bytes) => (await read(saved("a.jsonl.zst", bytes))).rows.map(({ content }) => content.text);
  const expected = Array.from({ length: 12 }, (_, at) => `int f${at}() { return ${at}; }`);
  expect(await codes(whole)).toEqual(expected);
  for (let at = 4; at < whole.length; at++) {
    const damaged = Buffer.from(whole);
    damaged[at] ^= 1 << (at % 8);
    const outcome = await codes(damaged).catch(String);
    expect(outcome).toEqual(typeof outcome === "string" ? expect.stringContaining("zstd") : expected);
  }
});
