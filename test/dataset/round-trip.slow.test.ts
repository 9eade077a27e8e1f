import { join } from "node:path";
import { expect, test } from "vitest";
import { wrongSpans } from "../../bench/wrong-spans.js";
import { codeWithSpans } from "../../src/dataset/code/sample-code.js";
import { pathContexts, show, storedToken } from "../../src/index.js";
import { javaCorpus } from "../arbitraries.js";
import { contents, folder, mined } from "../support.js";

const paths = { length: 7, width: 3, maxPathContextsPerEntity: 30 };
const everyStorage = (code2seq = {}, punctuation = "keep") => [
  { name: "code2seq", ...paths, ...code2seq },
  { name: "code2vec", ...paths },
  "json AST",
  "csv AST",
  "dot AST",
  { name: "tokens", punctuation },
  "parquet",
];

function expectedAst(sample) {
  return sample.tree.root.subtree().map((node) => ({
    token: storedToken(sample, node.index),
    typeLabel: node.type,
    children: node.children.map((child) => child.index),
  }));
}

const expectedTokens = (sample) => expectedAst(sample).flatMap(({ token }) => (token === "<E>" ? [] : token));

function expectedContexts(sample, id, step) {
  return pathContexts(sample.tree, { length: 7, width: 3, cap: 30, seed: 5, id }).map(({ nodes, top }) => ({
    start: storedToken(sample, nodes[0]),
    path: nodes.map((node, at) => step(sample.tree.typeOf(node), Math.sign(at - nodes.indexOf(top)))),
    end: storedToken(sample, nodes.at(-1)),
  }));
}

test.each([
  [1, {}, {}],
  [2, { compressBeforeSaving: true }, {}],
  [3, { normalization: "raw", parser: { punctuation: "keep", comments: "keep" } }, { nodesToNumbers: false }],
  [4, { preset: "astminer", compressBeforeSaving: true }, { nodesToNumbers: false }],
])("every storage reads back what was written: corpus %d, %j", async (corpusSeed, settings, code2seq) => {
  // More files than one batch holds, so that ids must agree across chunks.
  const corpus = javaCorpus(140, corpusSeed);
  const input = folder(corpus);
  const config = { ...settings, label: "file name", seed: 5 };
  const { samples } = await mined(input, { ...config, storage: everyStorage(code2seq, "drop") });

  const ids = Object.keys(corpus).sort();
  const written = [];
  for (const id of ids) written.push((await show(join(input, id), { config }))[0].sample);
  const read = async (storage) =>
    (await samples({ storage })).map(({ metadata, ...stored }) => ({ id: metadata.id, ...stored }));
  const expected = (describe) =>
    written.map((sample, at) => ({ id: ids[at], label: sample.label, ...describe(sample, ids[at]) }));
  const expectRead = async (storage, describe) =>
    expect((await read(storage)).map((sample) => JSON.stringify(sample))).toEqual(
      expected(describe).map((sample) => JSON.stringify(sample)),
    );

  for (const storage of ["json AST", "csv AST", "dot AST"])
    await expectRead(storage, (sample) => ({ ast: expectedAst(sample) }));
  await expectRead("parquet", (sample) => {
    const { code, starts, ends } = codeWithSpans(sample);
    expect(wrongSpans(sample)).toEqual([]);
    const fields = sample.tree.root.subtree().map(({ field }) => field);
    const { writtenLabel } = sample;
    return { writtenLabel, ast: expectedAst(sample), code, starts: [...starts], ends: [...ends], fields };
  });
  expect((await read("tokens")).map(({ tokens }) => tokens)).toEqual(written.map(expectedTokens));
  await expectRead("code2seq", (sample, id) => ({ contexts: expectedContexts(sample, id, (type) => type) }));
  const directed = (type, side) => `${type} ${["UP", "TOP", "DOWN"][side + 1]}`;
  await expectRead("code2vec", (sample, id) => ({ contexts: expectedContexts(sample, id, directed) }));
});

test.each([false, true])(
  "by default, tokens are those of a tree that keeps its punctuation, compression %s",
  async (compressBeforeSaving) => {
    const corpus = javaCorpus(30, 6);
    const input = folder(corpus);
    const config = { label: "file name", compressBeforeSaving };
    const expected = [];
    for (const id of Object.keys(corpus).sort()) {
      const [{ sample }] = await show(join(input, id), { config: { ...config, parser: { punctuation: "keep" } } });
      expected.push(expectedTokens(sample));
    }
    const { samples } = await mined(input, { ...config, storage: "tokens" });
    expect((await samples()).map(({ tokens }) => tokens)).toEqual(expected);
    expect(expected.flat()).toContain("{");
  },
);

test.each([false, true])(
  "the bytes are the same for 1, 2 and 5 threads, compression %s",
  async (compressBeforeSaving) => {
    const input = folder(
      javaCorpus(420, 7, ["train/a", "train/b", "train/c", "train/d", "train/e", "val/f", "test/g"]),
    );
    const config = {
      compressBeforeSaving,
      storage: everyStorage(),
      filters: [{ name: "by tree size", maxTreeSize: 60 }],
    };
    const one = await mined(input, config);
    expect(one.counts.samples.written).toBeGreaterThan(500);
    for (const numOfThreads of [2, 5]) {
      const several = await mined(input, { ...config, numOfThreads });
      expect(several.threads).toBe(numOfThreads);
      expect(contents(several.outputDir)).toEqual(one.files);
      expect(several.manifest.checksums).toEqual(one.manifest.checksums);
    }
  },
);

test("another seed keeps other contexts, and another file changes none", async () => {
  const corpus = javaCorpus(3, 8);
  const lines = async (files, seed) =>
    (await mined(files, { seed, storage: { maxPathContextsPerEntity: 3 } })).files["java/data/path_contexts.c2s"];
  const original = await lines(corpus, 1);
  expect(await lines(corpus, 2)).not.toBe(original);
  expect(await lines({ ...corpus, "a/First.java": corpus["p/F0.java"] }, 1)).toContain(original);
});
