import { join } from "node:path";
import { expect, test } from "vitest";
import { mine } from "../../src/index.js";
import { resolveSettings } from "../../src/mine/settings/resolve.js";
import { examples, folder, mined, minedFrom } from "../support.js";

const range = (length) => Array.from({ length }, (_, at) => at);
const HOLDOUTS = ["train", "val", "test"];
const twoMethods = (at) => `class A { int one${at}() { return ${at}; } int two${at}() { return -${at}; } }`;
const projects = (count, files = () => 3) =>
  Object.fromEntries(
    range(count).flatMap((p) => range(files(p)).map((f) => [`p${p}/F${f}.java`, twoMethods(p * 100 + f)])),
  );
const rowsFile = (rows) => join(folder({ "rows.json": JSON.stringify(rows) }), "rows.json");
const byHoldout = (result, key, part) =>
  Promise.all(
    HOLDOUTS.map(async (holdout) => (await result.samples({ ...part, holdout })).map(({ metadata }) => metadata[key])),
  );
const disjoint = (lists) => new Set(lists.flat()).size === lists.reduce((sum, list) => sum + new Set(list).size, 0);

test.each([
  [true, [0.8, 0.1, 0.1, "auto"]],
  ["File", [0.8, 0.1, 0.1, "file"]],
  ["70/15/15", [0.7, 0.15, 0.15, "auto"]],
  [
    [0.9, 0, 0.1],
    [0.9, 0, 0.1, "auto"],
  ],
  [{ train: 0.6, by: "row" }, [0.6, 0.2, 0.2, "row"]],
  [{ validation: 5, test: 20 }, [0.75, 0.05, 0.2, "auto"]],
])("split: %j", async (split, values) => {
  const settings = await resolveSettings({ split });
  expect(Object.values(settings.split)).toEqual(values);
  expect((await resolveSettings(structuredClone(settings))).split).toEqual(settings.split);
});

test.each([
  [{ split: [8, 1, 1] }, "add up to 10"],
  [{ split: 0.2 }, "three shares"],
  [{ split: { val: 0.5, test: 0.5 } }, "nothing is left for train"],
  [{ split: "projects" }, 'Did you mean "project"'],
  [{ deduplicate: "nearly" }, 'Did you mean "near"'],
])("%j is refused", (config, message) => expect(resolveSettings(config)).rejects.toThrow(message));

test("projects stay together, and the seed decides where", async () => {
  const input = folder(projects(20));
  const [first, second] = [await mined(input, { split: true }), await mined(input, { split: true, seed: 1 })];
  const lists = await byHoldout(first, "project");
  expect(lists.map(({ length }) => length)).toEqual([96, 12, 12]);
  expect(disjoint(lists)).toBe(true);
  expect(first.manifest.split).toEqual({ by: "project", groups: { train: 16, val: 2, test: 2 } });
  expect(await byHoldout(second, "project")).not.toEqual(lists);
});

test("a split is what mining its holdouts as folders gives, in every storage and on any number of threads", async () => {
  const files = projects(3, () => 100);
  const storage = ["code2seq", "code2vec", "json AST", "csv AST", "tokens"];
  const split = await mined(files, { split: "file", storage, numOfThreads: 2 });
  const lists = await byHoldout(split, "path", { storage: "tokens" });
  expect([lists.map(({ length }) => length), disjoint(lists)]).toEqual([[480, 60, 60], true]);
  const moved = lists.flatMap((paths, at) => paths.map((path) => [`${HOLDOUTS[at]}/${path}`, files[path]]));
  const plain = await mined(Object.fromEntries(moved), { storage });
  // An id starts with its file's path, which has the holdout's folder in only one of the two.
  const data = ({ files }) =>
    Object.entries(files)
      .filter(([name]) => !name.includes("metadata"))
      .map(([name, text]) => [name, text.replace(/^\{"id":"(?:train|val|test)\//gm, '{"id":"')]);
  expect(data(split)).toEqual(data(plain));
});

test("one large project stays in train, with a warning where the shares cannot be met", async () => {
  const result = await mined(
    projects(3, (p) => (p === 1 ? 60 : 1)),
    { split: true },
  );
  expect(result.manifest.holdouts.java).toEqual({ train: 120, val: 2, test: 2 });
  expect(result.manifest.warnings).toEqual([expect.stringContaining("test has 2 samples, not 12")]);
});

test("by file, each language is split as if it were alone, and one with too few files is named", async () => {
  const java = projects(1, () => 40);
  const python = Object.fromEntries(range(3).map((at) => [`p0/f${at}.py`, `def f${at}():\n  return ${at}\n`]));
  const all = await mined({ ...java, ...python, "p0/a.js": "function f() { return 1; }" }, { split: "file" });
  expect(all.manifest.holdouts).toMatchObject({
    java: { train: 64, val: 8, test: 8 },
    py: { train: 1, val: 1, test: 1 },
    js: { train: 1 },
  });
  expect(await byHoldout(all, "id", { language: "java" })).toEqual(
    await byHoldout(await mined(java, { split: "file" }), "id"),
  );
  expect(all.manifest.warnings).toEqual([
    expect.stringMatching(/as asked\. In js, test has no samples, and val has no samples\. Add files/),
  ]);
});

test("by project, a language that is in one project alone is named", async () => {
  const { manifest } = await mined({ ...projects(20), "p0/a.py": "def f():\n  return 1\n" }, { split: "project" });
  expect(manifest.warnings).toEqual([expect.stringMatching(/In py, \w+ has no samples/)]);
});

test("too few projects is an error that suggests splitting by file", async () => {
  await expect(mined(projects(2), { split: true })).rejects.toThrow(/2 projects \(p0, p1\).*split: file/);
  const rows = range(9).map((at) => ({ code: twoMethods(at), language: "java", project: "only" }));
  await expect(minedFrom(rowsFile(rows), { split: true })).rejects.toThrow(/1 project.*split: file/);
});

test("rows are split with their labels in proportion", async () => {
  const rows = range(300).map((at) => ({
    code: `int f() { return ${at}; }`,
    language: "c",
    label: at % 10 === 3 ? 1 : 0,
  }));
  const result = await minedFrom(rowsFile(rows), { label: "column", split: true });
  const tallies = (await byHoldout(result, "label")).map((labels) =>
    ["0", "1"].map((one) => labels.filter((label) => label === one).length),
  );
  expect(tallies).toEqual([
    [216, 24],
    [27, 3],
    [27, 3],
  ]);
  expect(result.manifest.split.by).toBe("row");
});

test("labels that all differ are split by the shares, and classes that are folders by file", async () => {
  const rows = range(1200).map((at) => ({ code: `f(${at});`, language: "c", label: `text ${at}` }));
  const { manifest } = await minedFrom(rowsFile(rows), { label: "column", split: true });
  expect([manifest.holdouts.c, manifest.labels]).toEqual([{ train: 960, val: 120, test: 120 }, undefined]);
  const classes = await mined(
    projects(2, () => 10),
    { label: "folder name", split: true },
  );
  expect((await byHoldout(classes, "label"))[2]).toEqual(["p0", "p1"]);
});

test("an input's own holdouts are pooled, with a warning", async () => {
  const { manifest } = await mined(examples, { split: "50/25/25" });
  expect(manifest.split.by).toBe("project");
  expect(manifest.warnings[0]).toContain("holdouts of its own");
});

const long = (name, last) =>
  `int ${name}(int a, int b) { int c = a + b * 2; int d = c - 3; if (d > 4) { e = f(c, d); } g = h[5] / i % j; return ${last}; }`;
const inClass = (...methods) => `class A { ${methods.join("\n")} }`;

test("copies go, the training one where they cross holdouts, and are listed", async () => {
  const files = {
    "train/p/A.java": inClass(
      long("sum", "c"),
      "int own() { return (1 + 2) * 3; }",
      "int own() { /* again */ return (1+2)*3; }",
      "int own() { return 1 + 2 * 3; }",
    ),
    "train/q/B.java": inClass(long("total", "c")),
    "val/r/C.java": inClass("int other() { return 7; }"),
    "test/s/D.java": inClass(long("sum", "c")),
  };
  const exact = await mined(files, { deduplicate: "exact" });
  expect(exact.counts.samples).toMatchObject({
    written: 5,
    dropped: { "exact copy": 1, "exact copy of a held-out sample": 1 },
  });
  const near = await mined(files, { deduplicate: "near" });
  expect(near.manifest.holdouts.java).toEqual({ train: 2, val: 1, test: 1 });
  expect(near.files["copies.jsonl"].trim().split("\n").map(JSON.parse)).toEqual([
    { id: "train/p/A.java:1:15", copyOf: "test/s/D.java:1:15", reason: "exact copy of a held-out sample" },
    { id: "train/p/A.java:3:5", copyOf: "train/p/A.java:2:5", reason: "exact copy" },
    { id: "train/q/B.java:1:15", copyOf: "test/s/D.java:1:15", reason: "near copy of a held-out sample" },
  ]);
  expect((await mined(files, { deduplicate: { minTokens: 100 } })).counts).toEqual(exact.counts);
});

test("with nothing to drop, deduplicating changes no byte", async () => {
  const storage = ["code2seq", "code2vec", "dot AST"];
  const { "copies.jsonl": copies, ...files } = (await mined(examples, { deduplicate: "near", storage })).files;
  expect([copies, files]).toEqual(["", (await mined(examples, { storage })).files]);
});

test("a stray file does not make classes into projects, and a class kept out of training gets a warning", async () => {
  const files = { ...projects(10), "Runner.java": twoMethods(0) };
  expect((await mined(files, { label: "folder name", split: true })).manifest.split.by).toBe("file");
  const { warnings } = (await mined(files, { label: "folder name", split: "project" })).manifest;
  expect(warnings).toContainEqual(expect.stringContaining("with no training sample"));
});

test("the seed decides where labels all differ", async () => {
  const file = rowsFile(range(100).map((at) => ({ code: `f(${at});`, language: "c", label: `text ${at}` })));
  const tested = async (seed) =>
    (await byHoldout(await minedFrom(file, { label: "column", split: true, seed }), "id"))[2];
  expect(await tested(1)).not.toEqual(await tested(2));
});

test("a docstring does not tell copies apart, and the place of an operand does", async () => {
  const files = {
    "a.py": 'def f():\n  "One."\n  return 1\ndef f():\n  "One. "\n  return 1\n',
    "a.c": "int f() { return s.a; }\nint f() { return s->a; }\n",
    "a.go": "package a\nfunc f() { g(x[n:]) }\nfunc f() { g(x[:n]) }\n",
  };
  expect((await mined(files, { deduplicate: "exact" })).manifest.holdouts).toEqual({
    c: { data: 2 },
    go: { data: 2 },
    py: { data: 1 },
  });
});

test("after a split that is refused, another needs no --force", async () => {
  const rows = range(9).map((at) => ({ code: twoMethods(at), language: "java", project: "only" }));
  const config = { input: rowsFile(rows), outputDir: join(folder(), "out") };
  await expect(mine({ ...config, split: true })).rejects.toThrow("--split row");
  expect((await mine({ ...config, split: "row" })).manifest.split.by).toBe("row");
});
