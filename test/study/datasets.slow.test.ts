import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openDataset, tTest } from "../../src/index.js";
import { classesIn, sources } from "../models/corpus.js";
import { collect, contents, examples, folder, mined } from "../support.js";
import { compressed, picky, quickModel, workbench } from "./support.js";

test("every dataset holds the same samples in the same order, and each loss has its reason", async () => {
  const bench = workbench({
    ...sources,
    "train/a/Broken.java": "class Broken { int whole() { return 1; } int torn() { return 1 +; } }",
    "train/a/Nested.java": "class Nested { void outer() { new Object() { int inner() { return 2; } }; } }",
  });
  const { report } = await bench.run({ parsers: ["tree_sitter", "chevrotain", picky] });

  for (const holdout of ["train", "val", "test"]) {
    const ids = await bench.ids("tree_sitter", holdout);
    expect(ids).toHaveLength(report.samples.holdouts[holdout]);
    for (const parser of ["chevrotain", "picky"]) expect(await bench.ids(parser, holdout)).toEqual(ids);
  }
  expect(report.samples).toMatchObject({ common: 32, fromAnyParser: 43 });
  expect(report.parsers.map(({ losses }) => losses)).toMatchObject([
    { lost: 0, reasons: [] },
    {
      lost: 1,
      lostAlone: 1,
      reasons: [{ reason: "file skipped: syntax error", example: { id: "train/a/Broken.java:1:20" } }],
    },
    { lost: 10, lostAlone: 10, share: 10 / 42, reasons: [{ reason: "dropped: by label", count: 10 }] },
  ]);
  expect(bench.read("lost.jsonl").trim().split("\n")).toHaveLength(11);
  expect(report.warnings).toEqual([
    expect.stringMatching(/^chevrotain shrinks the common set by 3.0%/),
    expect.stringMatching(/^picky shrinks/),
  ]);
  const { counts } = openDataset(join(bench.outputDir, "datasets", "tree_sitter")).manifest;
  expect(counts.samples).toEqual({
    found: 44,
    written: 32,
    dropped: { "lost by another parser": 11 },
    skipped: { "syntax error": 1 },
  });
});

test.each([
  [99, 0],
  [98, 1],
])("one sample lost beside %i common ones gives %i warnings", async (common, warnings) => {
  const getters = Array.from({ length: common }, (_, at) => `int get${at}() { return ${at}; }`);
  const bench = workbench({ "A.java": `class A { void set() { a(); }\n${getters.join("\n")} }` });
  expect((await bench.run({ parsers: ["tree_sitter", picky] })).report.warnings).toHaveLength(warnings);
});

test("a dataset is byte for byte what `mine` writes of the same samples, in every storage", async () => {
  const storage = ["code2seq", { name: "code2vec", maxPaths: 40 }, "json AST", "csv AST", "dot AST"];
  // Enough files for several batches, of which one loses all its samples.
  const setters = Array.from({ length: 260 }, (_, at) => [
    `train/b/S${at}.java`,
    `class S { void set(int é${at}) { b(); } }`,
  ]);
  const bench = workbench({ ...sources, ...Object.fromEntries(setters), ...classesIn("train/c") });
  await bench.run({ parsers: [compressed, picky], storage, numOfThreads: 2 });
  const { files } = await mined(bench.inputDir, { storage, compressBeforeSaving: true, filters: picky.filters });
  expect(contents(join(bench.outputDir, "datasets", "compressed"))).toEqual(files);
});

test("the measures of one tree, counted from its drawing in docs/reference/trees.md", async () => {
  const bench = workbench({ "A.java": "class A { int inc(int myN) { return myN + 1; } }" });
  const raw = { name: "tree_sitter", as: "raw", normalization: "raw" };
  const { report } = await bench.run({ parsers: ["tree_sitter", compressed, raw] });
  const medians = report.parsers.map(({ trees }) => Object.values(trees).map(({ median }) => median));
  // The subtokens are int, METHOD_NAME, my, n, return, + and 1.
  expect(medians).toEqual([
    [16, 5, 15 / 8, 7, 7],
    [14, 5, 13 / 6, 6, 7],
    [16, 5, 15 / 8, 7, 7],
  ]);
  expect(report.example.trees.map(({ nodes }) => nodes.length)).toEqual([16, 14, 16]);
});

test("the figures are those of the trees in the datasets", async () => {
  const bench = workbench();
  const { report } = await bench.run({ inputDir: examples, parsers: ["tree_sitter", compressed] });
  const sizes = [];
  for (const { name, trees, speed, datasetBytes } of report.parsers) {
    const place = join(bench.outputDir, "datasets", name);
    const parts = await Promise.all(
      ["train", "val", "test"].map((holdout) => collect(openDataset(place).samples({ holdout }))),
    );
    const own = parts.flat().map(({ ast }) => ast.length);
    sizes.push(own);
    expect(trees.size).toMatchObject({ min: Math.min(...own), max: Math.max(...own) });
    expect(trees.size.mean).toBeCloseTo(own.reduce((sum, size) => sum + size) / own.length, 10);
    for (const { histogram } of Object.values(trees))
      expect(histogram.reduce((sum, count) => sum + count)).toBe(own.length);
    expect(datasetBytes).toBe(Buffer.byteLength(Object.values(contents(place)).join("")));
    expect(speed.filesPerSecond * speed.seconds).toBeCloseTo(report.input.files);
    expect(speed.peakMegabytes).toBeGreaterThan(0);
  }
  const { t, df, p } = tTest(sizes[0], sizes[1]);
  const ofMeasure = (name) => report.treeTests.find(({ measure }) => measure === name);
  expect(ofMeasure("size")).toMatchObject({
    t,
    df,
    p,
    isSignificant: p < 0.01,
    greaterShare: 1,
    pairedP: tTest(sizes[0], sizes[1], "paired").p,
  });
  expect(ofMeasure("subtokens")).toMatchObject({ p: 1, cohensD: 0, greaterShare: 0.5, isSignificant: false });
});

test("labels that differ between parsers are pointed out", async () => {
  const { report } = await workbench().run({
    parsers: ["tree_sitter", { name: "tree_sitter", as: "raw", normalization: "raw" }],
  });
  expect(report.warnings).toEqual([
    expect.stringContaining("Under raw, the label of 40 samples is not the one under tree_sitter"),
  ]);
});

test("with no sample in common, the error says what each parser had", async () => {
  const none = { name: "tree_sitter", as: "none", filters: [{ name: "by tree size", maxTreeSize: 2 }] };
  await expect(workbench().run({ parsers: ["tree_sitter", none] })).rejects.toThrow(
    "tree_sitter has 40 samples\n  none has 0 samples, and lacks others: 40 (dropped: by tree size)",
  );
});

test("parsers that are not ready stop the study before any work, and all are named", async () => {
  const bench = workbench();
  const absent = (mode) => ({ name: "foreign", as: mode, mode, command: ["no-such-program-anywhere"] });
  const run = bench.run({ label: "file name", parsers: ["tree_sitter", absent("simple"), absent("fast")] });
  await expect(run).rejects.toThrow(/"simple" is not ready[^]*"fast" is not ready[^]*has not started/);
  expect(existsSync(bench.outputDir)).toBe(false);
});

test("so do a parser that starts and then dies, and a backend that is not installed", async () => {
  vi.stubEnv("TREEMILL_CACHE", folder());
  onTestFinished(() => vi.unstubAllEnvs());
  const bench = workbench();
  const dying = { name: "foreign", command: [process.execPath, "-e", "import('not-installed')", "--"] };
  const models = [quickModel("treelstm", { backend: "tensorflow" })];
  await expect(bench.run({ label: "file name", parsers: ["tree_sitter", dying], models })).rejects.toThrow(
    /"foreign" is not ready[^]*not-installed[^]*"treelstm" cannot train.*treemill setup tensorflow/,
  );
  expect(existsSync(bench.outputDir)).toBe(false);
});

test("no parser is blamed alone for samples that another lacks too", async () => {
  const { report } = await workbench().run({ parsers: ["tree_sitter", picky, { ...picky, as: "twin" }] });
  expect(report.warnings).toEqual([expect.stringMatching(/several parsers lack: picky \(25.0%.*twin \(25.0%/)]);
});

test("files that one parser's size limit keeps from all are pointed out", async () => {
  const bench = workbench({ "A.java": "class A { int a() { return 1; } }", ...classesIn("big") });
  const { report } = await bench.run({ parsers: ["tree_sitter", { ...compressed, limits: { maxFileBytes: 50 } }] });
  expect(report.warnings).toEqual([expect.stringMatching(/No parser gets 4 files.*least limits.maxFileBytes/)]);
});

test("models without holdouts stop the study before any work", async () => {
  const bench = workbench(classesIn("all"));
  await expect(bench.run({ parsers: ["tree_sitter"], models: [quickModel("treelstm")] })).rejects.toThrow(
    "no file is in train or val or test",
  );
  expect(existsSync(bench.outputDir)).toBe(false);
});

test("a folder with the user's own datasets is left alone, even by force", async () => {
  const outputDir = folder({ "datasets/tree_sitter/mine.txt": "precious" });
  await expect(workbench().run({ outputDir, parsers: ["tree_sitter"] }, { force: true })).rejects.toThrow(
    "datasets is in the way",
  );
  expect(contents(outputDir)).toEqual({ "datasets/tree_sitter/mine.txt": "precious" });
});

test("a table is split and freed of copies once, for every parser alike, and a new split mines nothing", async () => {
  const row = (at) => ({ id: `r${at % 30}`, code: `int f() { return ${at % 38}; }`, label: at % 2 });
  const rows = [
    ...Array.from({ length: 40 }, (_, at) => row(at)),
    { id: "torn", code: "int f() { return 1 +; }", label: 1 },
  ];
  const bench = workbench({ "rows.json": JSON.stringify(rows) });
  const study = {
    input: { path: join(bench.inputDir, "rows.json"), label: "label" },
    parsers: [{ name: "tree_sitter", onSyntaxError: "keep" }, "chevrotain"],
    deduplicate: "exact",
    split: "50/25/25",
  };
  const { report } = await bench.run(study);
  expect(report.samples).toMatchObject({ common: 38, copies: 2, holdouts: { train: 20, val: 9, test: 9 } });
  expect(report.example.trees).toHaveLength(2);
  expect(report.parsers[1].losses.reasons).toMatchObject([
    { reason: "file skipped: syntax error", example: { id: "torn" } },
  ]);
  for (const holdout of ["train", "val", "test"]) {
    expect(await bench.ids("chevrotain", holdout)).toEqual(await bench.ids("tree_sitter", holdout));
  }
  expect(openDataset(join(bench.outputDir, "datasets", "tree_sitter")).manifest.labels).toEqual([
    { label: "0", written: 19, lost: { "exact copy": 1 } },
    { label: "1", written: 19, lost: { "exact copy": 1, "lost by another parser": 1 } },
  ]);
  expect((await bench.run({ ...study, split: "80/10/10" })).done).toEqual(["write tree_sitter", "write chevrotain"]);
});

test("a split drops the same training copies for every parser, and a study that was mined otherwise says so", async () => {
  const fileAt = (at) => [`F${at}.java`, `class A { int own${at}() { return ${at}; } int get${at}() { return x; } }`];
  const bench = workbench(Object.fromEntries(Array.from({ length: 10 }, (_, at) => fileAt(at))));
  const study = { parsers: ["tree_sitter", compressed], split: "file" };
  const { report } = await bench.run(study);
  expect(report.samples).toMatchObject({ copies: 8, holdouts: { train: 8, val: 2, test: 2 } });
  expect(await bench.ids("compressed", "train")).toEqual(await bench.ids("tree_sitter", "train"));

  const marker = bench.read("steps/study.json").replace(/,"the revision[^"]*":\d+/, "");
  writeFileSync(join(bench.outputDir, "steps/study.json"), marker);
  const notices = [expect.stringContaining("now mines source otherwise")];
  expect(await bench.run(study)).toEqual({ report, done: [], notices });
  writeFileSync(join(bench.inputDir, "F0.java"), "class A {}");
  await expect(bench.run(study, { resume: true })).rejects.toThrow("its input or a plugin has changed");
});
