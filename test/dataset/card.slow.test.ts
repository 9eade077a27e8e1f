// Hugging Face's `datasets` and pandas load real datasets.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mine } from "../../src/index.js";
import { readRows } from "../../src/dataset/storages/parquet-file.js";
import { collect, csv, folder, minedFrom } from "../support.js";

const python = process.env.TREEMILL_TEST_PYTHON ?? "python3";
const isReady = process.env.CI || spawnSync(python, ["-c", "import datasets"]).status === 0;
if (!isReady) console.warn(`Skipping dataset cards: ${python} lacks datasets.`);

const LOAD = `
import json, sys, datasets, pandas
calls, holdout = json.load(sys.stdin)
loaded = [{split: rows.to_list() for split, rows in datasets.load_dataset(*call).items()} for call in calls]
print(json.dumps([loaded, list(pandas.read_parquet(holdout, ignore_prefixes=["metadata"])["label"])]))
`;

/** `datasets` gives null for a key that a line lacks. */
const withoutNulls = (value) => JSON.parse(JSON.stringify(value, (_, own) => own ?? undefined));

const files = {
  "train/A.java": "class A { int getA(int a) { return a; } void broken() { int = ; } }",
  "train/a.py": 'def add(a):\n    return "😀" + a',
  "val/B.java": "class B {}",
  "val/b.py": "def sub(b):\n    return b",
  "test/C.java": "class C {}",
};
const storage = [
  { name: "json AST", withPaths: true, withRanges: true, withFields: true },
  ...["parquet", "code2seq", "tokens", { name: "graph", level: "statement" }, "parquet graph"],
];
const FILES = {
  "json AST": "asts.jsonl",
  parquet: "samples.parquet",
  tokens: "tokens.jsonl",
  graph: "graphs.jsonl",
  "parquet graph": "graphs.parquet",
};

test.skipIf(!isReady)("load_dataset gives the stored rows of every JSONL and Parquet storage", async () => {
  const config = { storage, parser: { onSyntaxError: "keep" } };
  const input = folder(files);
  const [plain, packed] = [await minedFrom(input, config), await minedFrom(input, { ...config, gzip: true })];
  async function stored(
    name,
    file = FILES[name],
    parts = { train: ["java/train", "py/train"], validation: ["py/val"] },
  ) {
    const rowsIn = (path) =>
      file.endsWith(".parquet")
        ? collect(readRows(path))
        : readFileSync(path, "utf8")
            .trim()
            .split("\n")
            .map((line) => JSON.parse(line));
    const splits = {};
    for (const [split, places] of Object.entries(parts))
      splits[split] = (
        await Promise.all(places.map((place) => rowsIn(join(plain.outputDir, name, place, file))))
      ).flat();
    return withoutNulls(splits);
  }
  const cases = [
    [[plain.outputDir], await stored("json AST")],
    [[packed.outputDir, "graph"], await stored("graph")],
    [[plain.outputDir, "tokens-java"], await stored("tokens", FILES.tokens, { train: ["java/train"] })],
    [[packed.outputDir, "metadata"], await stored("code2seq", "metadata.jsonl")],
  ];
  for (const name of Object.keys(FILES)) cases.push([[join(packed.outputDir, name)], await stored(name)]);

  // Both folders are called `out`, and their cards would be alike but for the digests.
  for (const cell of ["yes", "no"]) {
    const table = join(
      folder({ "rows.csv": csv([{ code: "void f() { g(); }", language: "java", on: cell }]) }),
      "rows.csv",
    );
    for (const name of ["parquet", "code2seq"]) {
      const outputDir = join(folder(), "out");
      await mine({ input: table, outputDir, carry: ["on"], storage: name, numOfThreads: 1 });
      cases.push([[outputDir], { train: [expect.objectContaining({ label: "f", columns: { on: cell } })] }]);
    }
  }

  const { status, stdout, stderr } = spawnSync(python, ["-c", LOAD], {
    input: JSON.stringify([cases.map(([call]) => call), join(plain.outputDir, "parquet/java/train")]),
    encoding: "utf8",
    env: { ...process.env, HF_HOME: folder(), HF_HUB_OFFLINE: "1" },
  });
  expect(status, stderr).toBe(0);
  const [loaded, labels] = JSON.parse(stdout);
  expect(loaded[1].train.map(({ hasSyntaxError }) => hasSyntaxError)).toEqual([null, true, null]);
  expect(withoutNulls(loaded)).toEqual(cases.map(([, splits]) => splits));
  expect(labels).toEqual(["get|a", "broken"]);
});
