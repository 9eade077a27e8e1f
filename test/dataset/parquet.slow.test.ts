// Parquet goes both ways between treemill and the programs that people use for it.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { openTable } from "../../src/inputs/tables/open-table.js";
import { javaCorpus } from "../arbitraries.js";
import { collect, folder, isInstalled, mined } from "../support.js";

const READ = `
import json, sys, duckdb, pyarrow.parquet
table = pyarrow.parquet.read_table(sys.argv[1])
table.validate(full=True)
result = duckdb.execute("select * from read_parquet(?)", [sys.argv[1]])
names = [column[0] for column in result.description]
print(json.dumps([table.to_pylist(), [dict(zip(names, row)) for row in result.fetchall()]]))
`;

const WRITE = `
import datetime, decimal, sys, pyarrow as pa, pyarrow.parquet
table = pa.table({
    "code": pa.array(["f(é)\\n" * 50, None, "g()"], pa.large_string()),
    "id": pa.array([2**64 - 1, 0, None], pa.uint64()),
    "label": pa.array(["a", "b", "a"]).dictionary_encode(),
    "flag": [True, False, None],
    "words": [["a", "b"], [], None],
    "score": pa.array([0.1, float("nan"), 1], pa.float32()),
    "exact": pa.array([decimal.Decimal(text) for text in ["12345678901234567890.12", "-0.05", "0"]]),
    "day": [datetime.date(2024, 2, 29), None, None],
    "nested": [None, {"a": 1}, None],
})
for codec in sys.argv[2:]:
    pyarrow.parquet.write_table(table, f"{sys.argv[1]}/{codec}", compression=codec, row_group_size=2)
`;

describe.skipIf(!isInstalled("python3") && !process.env.CI)("pyarrow and DuckDB, which need python3", () => {
  let packages: string;
  const python = (...args: string[]) =>
    execFileSync("python3", args, {
      encoding: "utf8",
      maxBuffer: 1 << 28,
      env: { ...process.env, PYTHONPATH: packages },
    });

  beforeAll(() => {
    packages = mkdtempSync(join(tmpdir(), "treemill-parquet-"));
    const flags = ["--quiet", "--no-input", "--no-compile", "--only-binary=:all:", "--no-user", "--target", packages];
    python("-m", "pip", "install", ...flags, "pyarrow==27.0.0", "duckdb==2.0.1");
    return () => rmSync(packages, { recursive: true });
  });

  test.each(["function name", "file name"])("read what is mined with the label %s", async (label) => {
    const files = {
      ...javaCorpus(20, 1, ["train/p"]),
      "train/A.java": 'class A { @B public int é(int a, C<D> b) { return "😀"; } }',
      // Enough nodes for a second row group.
      "train/Big.java": `class Big { void f() { ${"g(a || 1);".repeat(label === "file name" ? 40_000 : 1)} } }`,
      "val/Broken.java": "class {",
      "test/C.java": "class C {}",
    };
    const withRanges = label === "function name";
    const storage = ["parquet", "json AST"].map((name) => ({ name, withRanges }));
    const { samples, outputDir } = await mined(files, { label, storage });
    const read = (holdout) =>
      JSON.parse(python("-c", READ, join(outputDir, "parquet/java", holdout, "samples.parquet")));

    const ofFunctions = ["name", "parameters", "returnType", "modifiers", "annotations", "enclosing", "isConstructor"];
    const ours = await samples({ storage: "parquet", holdout: "train" });
    const expected = (await samples({ storage: "json AST", holdout: "train" })).map(({ ast, metadata }, at) => {
      const { code, starts, ends, fields } = ours[at];
      const parents = ast.map(() => -1);
      ast.forEach(({ children }, node) => children.forEach((child) => (parents[child] = node)));
      return {
        ...Object.fromEntries(ofFunctions.map((key) => [key, null])),
        hasSyntaxError: false,
        ...metadata,
        // Only metadata.jsonl has it.
        fingerprint: undefined,
        writtenLabel: metadata.name ?? expect.any(String),
        types: ast.map((node) => node.typeLabel),
        tokens: ast.map((node) => node.token),
        parents,
        ...{ code, starts, ends, fields },
        ...(withRanges && { ranges: ast.map((node) => node.range) }),
      };
    });
    expect(expected.length).toBeGreaterThan(10);
    expect(read("train")).toEqual([expected, expected]);
    expect(read("val")).toEqual([[], []]);
  });

  test("what pyarrow writes is read as input, under each compression", async () => {
    const path = folder();
    const codecs = ["none", "snappy", "gzip", "zstd", "brotli", "lz4"];
    python("-c", WRITE, path, ...codecs);
    for (const name of codecs) {
      const options = { encoding: "utf-8", delimiter: null, keyColumn: "code", maxCellBytes: null };
      const table = await openTable({ file: join(path, name), name, format: "parquet", ...options });
      expect((await collect(table.rows(table.columns.slice(0, -1)))).map((row) => row.cells)).toEqual([
        [
          "f(é)\n".repeat(50),
          "18446744073709551615",
          "a",
          "true",
          "a b",
          "0.1",
          "12345678901234567890.12",
          "2024-02-29",
        ],
        [null, "0", "b", "false", "", null, "-0.05", null],
        ["g()", null, "a", null, null, "1", "0.00", null],
      ]);
      expect((await collect(table.rows(["nested"]))).map((row) => row.reason)).toEqual([
        undefined,
        "bad row",
        undefined,
      ]);
    }
  });
});
