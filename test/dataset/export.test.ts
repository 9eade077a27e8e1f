import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { linkSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { exportTargets } from "../../src/dataset/export/targets.js";
import { pickle } from "../../src/dataset/export/pickle.js";
import { exportDataset, mine, openDataset, UsageError } from "../../src/index.js";
import { collect, contents, examples, folder, isInstalled, treemill } from "../support.js";

const hasNoPython = !isInstalled("python3") && !process.env.CI;
const method = "class A { int getSize(int size) { return size + 1; } }";
const holdouts = (train, val = method) => ({ "train/A.java": train, "val/A.java": val, "test/A.java": method });

async function dataset(input, storage, config = {}) {
  const outputDir = join(folder(), "dataset");
  const inputDir = typeof input === "string" ? input : folder(input);
  await mine({ inputDir, outputDir, numOfThreads: 1, storage, ...config });
  return outputDir;
}

async function exported(from, to, options = {}) {
  const output = join(folder(), "new", "java");
  const result = await exportDataset(from, { to, output, ...options });
  const rows = (holdout) =>
    readFileSync(result.files[holdout], "utf8")
      .split("\n")
      .slice(0, -1)
      .map((line) => line.split(" "));
  return { ...result, output, rows, written: contents(dirname(output)) };
}

function unpickled(path) {
  const script = [
    "import json, pickle, sys",
    "file, values = open(sys.argv[1], 'rb'), []",
    "while file.peek(1): values.append(pickle.load(file))",
    "print(json.dumps(values))",
  ];
  const { stdout, stderr, status } = spawnSync("python3", ["-c", script.join("\n"), path], { encoding: "utf8" });
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

describe.skipIf(hasNoPython)("Python's pickle (needs python3)", () => {
  test("reads any word and count", () => {
    const counts = { größe: 255, 名前: 65_536, "😀": 2 ** 31 - 1, "": 2 ** 31, ["x".repeat(70_000)]: 2 ** 53 - 1 };
    const bytes = Buffer.concat([new Map(Object.entries(counts)), new Map(), 0].flatMap((value) => [...pickle(value)]));
    expect(unpickled(join(folder({ file: bytes }), "file"))).toEqual([counts, {}, 0]);
  });

  test.each([
    ["code2seq", (text) => text.split("|"), [1000, 2], "größe"],
    ["code2vec", (text) => [text], [2], "größe|名前"],
  ])("reads the dictionaries of %s, counted over all of training and nothing else", async (to, split, last, word) => {
    const source = `class A { void größe名前() { f(${"größe_名前,".repeat(270)} 1); } int one() { return 1; } }`;
    const from = await dataset(holdouts(source), { name: to, width: null });
    const spell = (path) =>
      to === "code2seq"
        ? path.map((type) => type.replace(",", "%2C")).join("|")
        : createHash("sha256").update(path.join("|")).digest("hex").slice(0, 16);
    const [tokens, paths, labels] = [{}, {}, {}];
    const add = (counts, text) => split(text).forEach((entry) => (counts[entry] = (counts[entry] ?? 0) + 1));
    for await (const { label, contexts } of openDataset(from).samples({ holdout: "train" })) {
      add(labels, label);
      for (const { start, path, end } of contexts) {
        add(tokens, start);
        add(paths, spell(path));
        add(tokens, end);
      }
    }
    expect(tokens[word]).toBeGreaterThan(65_535);
    expect(unpickled((await exported(from, to)).files.dict)).toEqual([tokens, paths, labels, ...last]);

    const [top] = unpickled((await exported(from, to, { maxTokens: 1 })).files.dict);
    expect(top).toEqual({ [word]: tokens[word] });
  });

  test("code2vec keeps the contexts that its vocabularies know best", async () => {
    const from = await dataset(examples, "code2vec");
    const limits = { maxTokens: 6, maxPaths: 20 };
    const all = await exported(from, "code2vec", { ...limits, maxContexts: 5000 });
    const [tokens, paths] = unpickled(all.files.dict);
    const kinds = ([, ...contexts]) => {
      const known = contexts.filter(Boolean).map((context) => {
        const [start, path, end] = context.split(",");
        return Object.hasOwn(tokens, start) + Object.hasOwn(paths, path) + Object.hasOwn(tokens, end);
      });
      return [[3], [1, 2], [0]].map((kind) => known.filter((parts) => kind.includes(parts)).length);
    };
    const expected = all.rows("val").map((row) => {
      const [whole, partial] = kinds(row);
      return [Math.min(whole, 5), Math.min(partial, Math.max(0, 5 - whole)), 0];
    });
    expect(expected.some(([whole, partial]) => whole > 0 && partial > 0)).toBe(true);
    expect((await exported(from, "code2vec", { ...limits, maxContexts: 5 })).rows("val").map(kinds)).toEqual(expected);
  });
});

test("code2seq keeps more contexts for training, and pads every holdout alike", async () => {
  const from = await dataset(examples, "code2seq");
  const { rows, written } = await exported(from, "code2seq", { maxContexts: 20, maxTrainContexts: 60 });
  expect(Object.keys(written)).toEqual(["java.dict.c2s", "java.test.c2s", "java.train.c2s", "java.val.c2s"]);
  for (const [holdout, limit] of Object.entries({ train: 60, val: 20, test: 20 })) {
    const samples = await collect(openDataset(from).samples({ holdout }));
    const expected = samples.map(({ label, contexts }) => [label, Math.min(limit, contexts.length), 61]);
    const found = rows(holdout).map((row) => [row[0], [...row, ""].indexOf("") - 1, row.length]);
    expect(found.toSorted()).toEqual(expected.toSorted());
    // Only training is shuffled.
    expect(found.join() === expected.join()).toBe(holdout !== "train");
  }
});

test.each([
  ["code2seq", 1001, /^int,int\|integral_type\|method_declaration\|identifier,METHOD_NAME$/],
  ["code2vec", 201, /^int,[0-9a-f]{16},METHOD_NAME$/],
])("%s has the original's width, and needs no settings", async (to, width, context) => {
  const { rows, settings } = await exported(await dataset(holdouts(method), to), to);
  const [row] = rows("val");
  expect([row[0], row.length, settings]).toEqual(["get|size", width, {}]);
  expect(row).toContainEqual(expect.stringMatching(context));
});

test("the seed decides the output", async () => {
  const from = await dataset(examples, "code2vec");
  const run = async (seed) => (await exported(from, "code2vec", { seed, maxContexts: 10 })).written;
  const first = await run(1);
  expect(await run(1)).toEqual(first);
  expect((await run(2))["java.val.c2v"]).not.toBe(first["java.val.c2v"]);
});

describe("a sample with no context", () => {
  const files = { "train/A.java": method, "train/B.java": ";", "val/A.java": method, "test/A.java": method };
  const label = "file name";

  test("is left out and counted", async () => {
    const { holdouts, rows } = await exported(await dataset(files, "code2seq", { label }), "code2seq");
    expect(holdouts.train).toEqual({ written: 1, empty: 1 });
    expect(rows("train").map(([name]) => name)).toEqual(["A.java"]);
  });

  test("fails an export if its holdout has no other, and the earlier export stays", async () => {
    const { output, written } = await exported(await dataset(examples, "code2seq"), "code2seq");
    const from = await dataset({ ...files, "test/A.java": ";" }, "code2seq", { label });
    await expect(exportDataset(from, { to: "code2seq", output, force: true })).rejects.toThrow("in the test holdout");
    expect(contents(dirname(output))).toEqual(written);
    expect(readdirSync(dirname(output))).toHaveLength(4);
  });
});

test("a word that is one of the trainers' marks is escaped", async () => {
  const files = { "train/<PAD>/A.java": method, "val/<E>/A.java": method, "test/a<UNK>/A.java": method };
  const { rows } = await exported(await dataset(files, "code2seq", { label: "folder name" }), "code2seq");
  expect(["train", "val", "test"].map((holdout) => rows(holdout)[0][0])).toEqual(["%3CPAD>", "<E>", "a<UNK>"]);
});

test("replaces only with force, and then drops code2vec's stale count", async () => {
  const from = await dataset(examples, "code2vec");
  const { output, files, written } = await exported(from, "code2vec");
  writeFileSync(`${files.train}.num_examples`, "7");
  await expect(exportDataset(from, { to: "code2vec", output })).rejects.toThrow(
    "holds an export already. Pass --force",
  );
  await exportDataset(from, { to: "code2vec", output, force: true });
  expect(contents(dirname(output))).toEqual(written);
});

test.each(["train.c2v", "val.c2v", "test.c2v", "dict.c2v", "train.c2v.num_examples"])(
  "leaves a user's own java.%s alone, even with force",
  async (ending) => {
    // The start of a dictionary as Python's own pickler writes it.
    const files = { [`java.${ending}`]: Buffer.from("\x80\x02}q\x00X", "latin1") };
    const [from, out] = [await dataset(holdouts(method), "code2vec"), folder(files)];
    const before = contents(out);
    const result = exportDataset(from, { to: "code2vec", output: join(out, "java"), force: true });
    await expect(result).rejects.toThrow(UsageError);
    await expect(result).rejects.toThrow(`java.${ending} is in the way`);
    expect(contents(out)).toEqual(before);
  },
);

test.each([linkSync, symlinkSync])("refuses to replace a link to a file of the dataset (%#)", async (link) => {
  const from = await dataset(holdouts(method), "code2seq");
  const { output, files } = await exported(from, "code2seq");
  rmSync(files.train);
  link(join(from, "java/train/path_contexts.c2s"), files.train);
  await expect(exportDataset(from, { to: "code2seq", output, force: true })).rejects.toThrow("overlaps the input");
  await openDataset(from).verify();
});

test("a second export to the same files is refused while the first runs", async () => {
  const from = await dataset(examples, "code2seq");
  const { output, written } = await exported(from, "code2seq");
  const options = { to: "code2seq", output, force: true };
  let second;
  await exportDataset(from, options, () => (second ??= exportDataset(from, { ...options, seed: 9 }).catch(String)));
  expect(await second).toContain("Another run is writing");
  expect(contents(dirname(output))).toEqual(written);
});

test.each([
  ["another storage", examples, "json AST", "has: json AST. Mine it again with --storage code2seq."],
  ["no holdouts", { "A.java": method }, "code2seq", "no java samples in: train, val, test. Put sources in folders"],
  ["an empty holdout", holdouts(method, "class A {}"), "code2seq", "no java samples in: val."],
])("refuses a dataset with %s", async (_, input, storage, message) => {
  await expect(exported(await dataset(input, storage), "code2seq")).rejects.toThrow(message);
});

test.each([
  [{ to: "code2sec" }, /Did you mean "code2(seq|vec)"/],
  [{ output: "out/" }, "must end in the start of a file name"],
  [{ maxContexts: 0 }, "--max-contexts must be a whole number of at least 1"],
  [{ seed: NaN }, "--seed must be a whole number"],
  [{ maxTrainContexts: 100 }, "at least 200, which is --max-contexts"],
  [{ maxPaths: 5 }, "code2seq has no use for --max-paths"],
])("refuses the options %j", async (options, message) => {
  const result = exported(folder(), "code2seq", options);
  await expect(result).rejects.toThrow(UsageError);
  await expect(result).rejects.toThrow(message);
});

test("the command prints the settings and the command that the trainer needs", async () => {
  const from = await dataset(examples, [{ name: "code2seq", length: 11 }, "json AST"]);
  const output = join(folder(), "my set");
  const args = ["export", from, "--to", "code2seq", "-o", output, "--max-contexts", "50"];
  const { stdout, stderr, status } = treemill(args);
  expect(status, stderr).toBe(0);
  expect(stdout).toContain("config.py, set:\n  MAX_CONTEXTS = 50\n  MAX_PATH_LENGTH = 11\n");
  expect(stdout).toContain(`python3 code2seq.py --data '${output}' --test '${output}.val.c2s'`);
  expect(treemill(args)).toMatchObject({ status: 2, stderr: expect.stringContaining("--force") });
  expect(JSON.parse(treemill([...args, "--force", "--json"]).stdout).files.dict).toBe(`${output}.dict.c2s`);
});

describe("JetBrains' trainers", () => {
  const many = `class A { void addAll() { f(${Array.from({ length: 130 }, (_, at) => `g(a${at})`).join()}); } }`;

  test("code2seq gets a folder of unpadded lines, with a uniform choice of contexts outside training", async () => {
    const from = await dataset(holdouts(many, many), { name: "code2seq", length: 12 });
    const { rows, written, settings, output } = await exported(from, "jetbrains-code2seq", { maxContexts: 20 });
    expect(Object.keys(written)).toEqual(
      ["test.c2s", "train.c2s", "val.c2s", "vocabulary.pkl"].map((name) => `java/${name}`),
    );
    const [{ contexts }] = await collect(openDataset(from).samples({ holdout: "val" }));
    const all = contexts.map(({ start, path, end }) => `${start},${path.join("|")},${end}`);
    const [[label, ...kept]] = rows("val");
    expect([label, kept.length, kept.filter((context) => !all.includes(context))]).toEqual(["add|all", 20, []]);
    expect(all.indexOf(kept.at(-1))).toBeGreaterThan(all.length / 2);
    expect(rows("test")[0]).not.toContain("");
    expect(settings).toMatchObject({ data_folder: output, "data.labels_count": 1, "data.max_context": 20 });
    expect(settings["data.tokens_count"]).toBeLessThan(20);
  });

  test.each(["json AST", "parquet"])(
    "embeddings-for-trees gets the trees of %s under its own keys",
    async (storage) => {
      const from = await dataset(holdouts(method, many), storage);
      const { files, notes } = await exported(from, "embeddings-for-trees");
      const [{ ast }] = await collect(openDataset(from).samples({ holdout: "train" }));
      expect(JSON.parse(readFileSync(files.train, "utf8"))).toEqual({
        label: "get|size",
        tree: ast.map(({ token, typeLabel, children }) => ({ token, nodeType: typeLabel, children })),
      });
      expect(notes).toEqual([expect.stringContaining("skips 1 tree of over 250 nodes")]);
    },
  );

  test.skipIf(hasNoPython)("the vocabulary is Counters of the training data, without special words", async () => {
    const files = {
      "train/<EOS>/A.java": "class A { int aB = aB; }",
      "train/a/B.java": "",
      "val/a/C.java": method,
      "test/a/D.java": method,
    };
    const result = await exported(await dataset(files, "json AST", { label: "folder name" }), "embeddings-for-trees");
    expect(result.holdouts.train).toEqual({ written: 1, empty: 1 });
    expect(unpickled(result.files.dict)).toEqual([
      {
        label: { "%3CEOS>": 1 },
        token: expect.objectContaining({ a: 3, b: 2 }),
        nodeType: expect.objectContaining({ identifier: 3 }),
      },
    ]);
    const script = "import pickle, sys; print(pickle.load(open(sys.argv[1], 'rb'))['label'].most_common())";
    expect(spawnSync("python3", ["-c", script, result.files.dict], { encoding: "utf8" }).stdout).toBe(
      "[('%3CEOS>', 1)]\n",
    );
  });

  test("one trainer's export does not replace the other's vocabulary", async () => {
    const from = await dataset(holdouts(method), ["code2seq", "json AST"]);
    const { output } = await exported(from, "jetbrains-code2seq");
    await exportDataset(from, { to: "jetbrains-code2seq", output, force: true });
    await expect(exportDataset(from, { to: "embeddings-for-trees", output, force: true })).rejects.toThrow(
      /vocabulary.pkl is in the way/,
    );
  });
});

test("on Windows, the suggested commands start with python", () => {
  const { platform } = process;
  Object.defineProperty(process, "platform", { value: "win32" });
  try {
    for (const target of exportTargets) expect(target.command({ output: "out" })[0]).toBe("python");
  } finally {
    Object.defineProperty(process, "platform", { value: platform });
  }
});
