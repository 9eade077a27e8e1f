import { join } from "node:path";
import { expect, test } from "vitest";
import { readRows } from "../../src/dataset/storages/parquet-file.js";
import { collect, csv, folder, minedFrom } from "../support.js";

const table = (name, content) => join(folder({ [name]: content }), name);
const code = (name) => `int ${name}() { return 1; }`;
const columnsOf = (samples) => samples.map(({ metadata }) => metadata.columns);

test("a row's other columns reach the metadata and the parquet file, also where copies are dropped", async () => {
  const rows = [
    { code: code("a"), cwe: ["CWE-79", "CWE-80"], meta: { repo: "=x/😀" }, lines: [3, 4], other: 1 },
    { code: code("b"), cwe: "", meta: { repo: 7 } },
  ];
  const input = table("rows.jsonl", rows.map((row) => JSON.stringify(row)).join("\n"));
  const config = { carry: ["cwe", "meta.repo", "lines"], storage: "parquet", parser: { languages: ["java"] } };
  const { samples, outputDir } = await minedFrom(input, { ...config, deduplicate: "exact", label: "none" });
  const expected = [
    { cwe: "CWE-79 CWE-80", "meta.repo": "=x/😀", lines: "[3,4]" },
    { cwe: null, "meta.repo": "7", lines: null },
  ];
  expect(columnsOf(await samples())).toEqual(expected);
  const stored = await collect(readRows(join(outputDir, "java/data/samples.parquet")));
  expect(stored.map(({ columns }) => JSON.stringify(columns, (_, value) => value ?? null))).toEqual(
    expected.map((cells) => JSON.stringify(cells)),
  );
});

test("a column is found however its name is spelled, may have a role too, and is null for a file", async () => {
  const rows = table("rows.csv", `\ufeff${csv([{ code: code("a"), "CWE ID": " 79 ", project: "p" }])}`);
  const files = folder({ "A.java": `class A { ${code("b")} }` });
  const { samples } = await minedFrom([files, rows], { carry: ["cwe_id", "project"], parser: { languages: ["java"] } });
  expect(columnsOf(await samples())).toEqual([
    { cwe_id: null, project: null },
    { cwe_id: "79", project: "p" },
  ]);
});

test("a column that is not there is refused", async () => {
  const config = { carry: ["cve"], parser: { languages: ["java"] } };
  await expect(minedFrom(table("rows.csv", csv([{ code: code("a"), cwe: 1 }])), config)).rejects.toThrow(
    'rows.csv has no column "cve". It has: "code", "cwe". Name one of those.',
  );
  await expect(minedFrom(folder({ "A.java": "class A {}" }), config)).rejects.toThrow("no input is one");
});
