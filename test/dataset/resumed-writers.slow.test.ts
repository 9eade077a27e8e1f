import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { deserialize, serialize } from "node:v8";
import { ByteWriter, ParquetWriter } from "hyparquet-writer";
import { expect, test } from "vitest";
import { BatchMiner } from "../../src/mine/batch-miner.js";
import { planBatches } from "../../src/mine/batches.js";
import { resolveConfig } from "../../src/mine/settings/resolve.js";
import { openInputs } from "../../src/mine/open-inputs.js";
import { loadSteps } from "../../src/mine/steps.js";
import { javaCorpus } from "../arbitraries.js";
import { folder } from "../support.js";

/** A storage, and its chunks of these files, two files to a chunk. */
async function encode(files, settings) {
  const config = await resolveConfig({ input: folder(files), outputDir: folder(), filters: [], ...settings });
  const steps = await loadSteps(config);
  const inputs = await openInputs(config, steps);
  const miner = new BatchMiner(config, steps);
  const chunks = [];
  for await (const batch of planBatches(inputs)) {
    for (let at = 0; at < batch.files.length; at += 2) {
      const memory = [new SharedArrayBuffer(16), new SharedArrayBuffer(16)];
      const mined = await miner.mine({ ...batch, files: batch.files.slice(at, at + 2) }, memory);
      chunks.push({ holdout: batch.holdout, chunk: mined.chunks[0] });
    }
  }
  await miner.close();
  return { ...steps.storages[0], chunks };
}

/**
 * Takes a new writer from a checkpoint to the end. Returns every call that wrote, and each new checkpoint with all that
 * a run would find on disk there.
 */
async function write({ step, options, chunks }, start = { journal: [], calls: [], work: [], next: 0 }, saves = true) {
  const state = structuredClone(start);
  const checkpoints = [];
  const record = (path, data) => state.calls.push(`${path} ${createHash("sha1").update(data).digest("hex")}`);
  const checkpoint = async () => {
    if (!saves) return;
    state.journal.push(serialize(writer.save()));
    checkpoints.push({ ...state, journal: [...state.journal], calls: [...state.calls], work: [...state.work] });
  };
  const writer = step.writer(options, {
    append: record,
    appendChunk: record,
    writeNumbered: (pattern, number, data) => record(`${pattern} ${number}`, data),
    workFile: () => ({
      append: (value) => state.work.push(serialize(value)),
      read: (from = 0) => state.work.slice(from).map(deserialize),
    }),
    checkpoint,
  });
  for (const saved of state.journal) await writer.restore(deserialize(saved));
  await checkpoint();
  while (state.next < chunks.length) {
    const { chunk, holdout } = chunks[state.next++];
    const bytes = new Uint8Array(chunk.bytes);
    await writer.write({ ...chunk, bytes }, holdout);
    bytes.fill(0xff);
    await checkpoint();
  }
  await writer.finish?.();
  // A finished writer is still asked while others finish, and is restored, but not finished again.
  const again = step.writer(options, { workFile: () => ({}) });
  for (const saved of [...state.journal, serialize(writer.save())]) await again.restore(deserialize(saved));
  again.save();
  return { calls: state.calls, checkpoints };
}

async function expectSameFromEveryCheckpoint(storage, stopsTwice = true) {
  expect(storage.step.resumes).toBe(true);
  const { calls } = await write(storage, undefined, false);
  const unbroken = await write(storage);
  expect(unbroken.calls).toEqual(calls);
  for (const checkpoint of unbroken.checkpoints) {
    const resumed = await write(storage, checkpoint, stopsTwice);
    expect(resumed.calls).toEqual(calls);
    if (!stopsTwice) continue;
    const second = resumed.checkpoints[resumed.checkpoints.length >> 1];
    expect((await write(storage, second, false)).calls).toEqual(calls);
  }
  return unbroken;
}

const corpus = {
  ...javaCorpus(15, 7, ["train", "val", "test"]),
  "train/0.java": "class NoSample {}",
  "train/00.java": "class NoSample {}",
};

test.each([
  { storage: "code2seq" },
  { storage: "code2seq", compressBeforeSaving: true },
  { storage: { name: "code2seq", nodesToNumbers: false } },
  { storage: "code2vec" },
  { storage: { name: "code2vec", maxTokens: 8, maxPaths: 50 }, compressBeforeSaving: true },
  { storage: "csv AST" },
  { storage: "dot AST" },
  { storage: { name: "parquet", withRanges: true } },
])("a writer goes on from every checkpoint: %j", async (settings) => {
  await expectSameFromEveryCheckpoint(await encode(corpus, settings));
});

/** Six files of methods, with no number in two places. */
function numbers(methods, numbersInEach) {
  let next = 0;
  const method = () => `int[] f() { return new int[] {${Array.from({ length: numbersInEach }, () => next++)}}; }`;
  const file = () => `class A { ${Array.from({ length: methods }, method).join("\n")} }`;
  return Object.fromEntries(Array.from({ length: 6 }, (_, at) => [`${at}.java`, file()]));
}

test.each([{ name: "code2vec", length: 3, width: 1 }, "csv AST"])(
  "a large vocabulary is saved once, and is written in parts: %j",
  async (storage) => {
    const { calls, checkpoints } = await expectSameFromEveryCheckpoint(await encode(numbers(4, 1000), { storage }));
    expect(calls.filter((call) => call.startsWith("tokens.csv"))).toHaveLength(3);
    const journal = Buffer.concat(checkpoints.at(-1).journal);
    expect(journal.length).toBeLessThan(24_000 * 15);
  },
);

test("parquet goes on after whole row groups, and from within one", async () => {
  const files = { ...numbers(1, 1), "1.java": numbers(10_050, 0)["0.java"] };
  const { calls } = await expectSameFromEveryCheckpoint(await encode(files, { storage: "parquet" }), false);
  // Two groups and the footer.
  expect(calls).toHaveLength(3);
});

test("parquet goes on after a group whose columns have several pages", async () => {
  const files = { ...numbers(1, 1), "0.java": numbers(140, 1000)["0.java"], "1.java": numbers(120, 1000)["1.java"] };
  const { checkpoints } = await expectSameFromEveryCheckpoint(await encode(files, { storage: "parquet" }), false);
  const saved = checkpoints.at(-1).journal.flatMap(deserialize);
  expect(saved.flatMap(([, { indexes }]) => indexes).some(({ offsetIndex }) => offsetIndex)).toBe(true);
});

test("hyparquet-writer holds nothing that a parquet checkpoint leaves out", () => {
  const schema = [
    { name: "root", num_children: 1 },
    { name: "a", type: "INT32", repetition_type: "REQUIRED" },
  ];
  const [fresh, used] = [0, 1].map(
    () => new ParquetWriter({ writer: new ByteWriter(), schema: structuredClone(schema) }),
  );
  used.write({ columnData: [{ name: "a", data: [1, 2] }] });
  const changed = Object.keys(used).filter((key) => !isDeepStrictEqual(used[key], fresh[key]));
  expect(changed.sort()).toEqual(["num_rows", "pendingIndexes", "row_groups", "writer"]);
  expect(Object.keys(used.writer).sort()).toEqual(["buffer", "index", "offset", "view"]);
  expect(ParquetWriter.toString()).not.toMatch(/this\.#/);
});
