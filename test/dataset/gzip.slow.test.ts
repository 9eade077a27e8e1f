import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { END_BLOCK } from "../../src/dataset/gzip/blocks.js";
import { storages } from "../../src/dataset/storages/registry.js";
import { evaluate, exportDataset, loadModel, openDataset, train } from "../../src/index.js";
import { quickModel, workbench } from "../study/support.js";
import { quick, sources, workspace } from "../models/corpus.js";
import { collect, contents, examples, folder, isInstalled, treemill } from "../support.js";

const filesIn = (path) =>
  readdirSync(path, { recursive: true })
    .filter((name) => !/^manifest.json$|README.md$/.test(name) && statSync(join(path, name)).isFile())
    .sort();
const bytesOf = (...path) => readFileSync(join(...path));

async function bothForms(files, config) {
  const plain = await workspace(files, config);
  return [plain, await workspace(files, { ...config, gzip: true })];
}

test("every storage unpacks to the plain run's files, and reads back as they do", async () => {
  const plugin = `export const labels =
    { kind: "storage", name: "labels", description: "Labels.", file: "labels.txt", line: ({ label }) => label };`;
  const builtIn = storages.map(({ name }) => name);
  const [{ dataset: plain }, { dataset: packed }] = await bothForms(
    { ...sources, "train/a/Broken.java": "class B { void größe() { int 名前 = 1; } void f() { int = ; } }" },
    { plugins: [join(folder({ "labels.mjs": plugin }), "labels.mjs")], storage: [...builtIn, "labels"] },
  );

  const staysPlain = /^skipped.jsonl$|\.dot$|\.parquet$/;
  expect(filesIn(packed)).toEqual(
    filesIn(plain)
      .map((name) => (staysPlain.test(name) ? name : `${name}.gz`))
      .sort(),
  );
  for (const name of filesIn(plain)) {
    const stored = bytesOf(packed, staysPlain.test(name) ? name : `${name}.gz`);
    expect((staysPlain.test(name) ? stored : gunzipSync(stored)).equals(bytesOf(plain, name)), name).toBe(true);
    if (!staysPlain.test(name)) expect(stored.subarray(-END_BLOCK.length), name).toEqual(END_BLOCK);
  }

  const [one, other] = [openDataset(plain), openDataset(packed)];
  expect([one.manifest.formatVersion, other.manifest.formatVersion]).toEqual([4, 4]);
  await other.verify();
  expect(await collect(other.skipped())).toContainEqual(expect.objectContaining({ path: "train/a/Broken.java" }));
  for (const storage of builtIn) {
    const part = { storage, holdout: "train" };
    const samples = await collect(other.samples(part));
    expect(samples).toHaveLength(17);
    expect(samples).toEqual(await collect(one.samples(part)));
  }
});

test("--gzip gives the same bytes on any number of threads, which gzip itself reads", () => {
  const [plain, one, three] = [[], ["--gzip", "--threads", "1"], ["--gzip", "--threads", "3"]].map((flags) => {
    const out = join(folder(), "out");
    const { status, stderr } = treemill(["mine", examples, "-o", out, ...flags]);
    expect(status, stderr).toBe(0);
    return out;
  });
  expect(openDataset(three).manifest.checksums).toEqual(openDataset(one).manifest.checksums);
  if (!isInstalled("gzip") && !process.env.CI) return;
  expect(spawnSync("gzip", ["-dr", join(one, "java")]).status).toBe(0);
  expect(contents(one)).toEqual(contents(plain));
});

test("export writes the same files from either form", async () => {
  const forms = await bothForms(sources);
  for (const to of ["code2seq", "code2vec"]) {
    for (const { dataset, scratch } of forms) await exportDataset(dataset, { to, output: join(scratch, to, "java") });
    const [plain, packed] = forms.map(({ scratch }) => contents(join(scratch, to)));
    expect(Object.keys(packed)).toHaveLength(4);
    expect(packed).toEqual(plain);
  }
});

test.each([
  ["code2seq", "code2seq", {}],
  ["code2vec", "code2vec", { validationShare: 0.25 }],
  ["treelstm", "csv AST", {}],
])("%s learns and scores the same from either form, and resumes on the other", async (name, storage, own) => {
  // So that one epoch and then another is the same as two.
  const options = { ...own, schedule: "constant" };
  const [plain, packed] = await bothForms(sources, { storage });
  await train(plain.dataset, plain.out, quick(name, options));
  await train(packed.dataset, packed.out, quick(name, { ...options, epochs: 1 }));
  const switched = join(packed.scratch, "switched");
  cpSync(packed.out, switched, { recursive: true });
  await train(packed.dataset, packed.out, quick(name, options), { resume: true });
  await train(plain.dataset, switched, quick(name, options), { resume: true });
  for (const out of [packed.out, switched]) {
    for (const file of ["weights.safetensors", "model.json"])
      expect(bytesOf(out, file).equals(bytesOf(plain.out, file)), file).toBe(true);
  }

  const model = await loadModel(plain.out, { backend: "wasm" });
  try {
    const warnings = [];
    const scored = (dataset, holdout) =>
      evaluate(model, dataset, { holdout, onWarning: (text) => warnings.push(text) });
    const { predictions } = await scored(packed.dataset, "test");
    expect(predictions).toHaveLength(8);
    expect(predictions).toEqual((await scored(plain.dataset, "test")).predictions);
    await scored(packed.dataset, "train");
    // Size.java is in both holdouts. A validation share takes one file from training, and that file's near copies.
    const [ofTest, ofTrain] = "validationShare" in options ? [3, 9] : [4, 16];
    const shares = [`${ofTest} of these 8`, `${ofTest} of these 8`, `${ofTrain} of these 16`];
    expect(warnings).toEqual(shares.map((share) => expect.stringContaining(`trained on ${share}`)));
  } finally {
    await model.close();
  }
});

test("a study trains on packed datasets, and only writes them again when gzip is turned off", async () => {
  const bench = workbench();
  const study = { parsers: ["tree_sitter"], models: [quickModel("code2seq")], seeds: [1] };
  const files = () => filesIn(join(bench.outputDir, "datasets/tree_sitter"));
  await bench.run({ ...study, gzip: true });
  expect(files()).toContain("java/train/path_contexts.c2s.gz");
  expect(bench.read("models/tree_sitter/code2seq/seed-1/test-predictions.jsonl")).toContain("Colour.java");
  expect((await bench.run(study)).done).toEqual(["write tree_sitter"]);
  expect(files()).toContain("java/train/path_contexts.c2s");
});
