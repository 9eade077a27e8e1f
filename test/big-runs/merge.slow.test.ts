import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { merge, mineShard } from "../../src/index.js";
import { bin, examples, folder, treemill } from "../support.js";
import { datasetIn, inputKinds, plainDataset, stoppingAfter } from "./support.js";

async function sharded(count, own = {}, indices = [...Array(count).keys()]) {
  const config = { input: examples, outputDir: folder(), numOfThreads: 1, ...own };
  for (const index of indices) await mineShard(config, { index, count });
  return { config, shards: config.outputDir, shard: (index) => join(config.outputDir, `shard-${index}-of-${count}`) };
}

test("the commands merge into the shards' own folder, need no input then, and can delete the shards", async () => {
  const [input, out] = [inputKinds.folder(200), join(folder(), "out")];
  const expected = await plainDataset({ input, storage: "code2vec" });
  const mineOne = (shard) => treemill(["mine", input, "-o", out, "--set", "storage=code2vec", "--shard", shard]);
  // The last one has no batch.
  for (const index of [3, 1, 0, 2]) expect(mineOne(`${index}/4`).stdout).toMatch(`Shard ${index}/4 has`);
  expect(mineOne("0/4")).toMatchObject({ status: 2, stderr: expect.stringMatching(/holds this shard already/) });
  rmSync(input, { recursive: true });
  const args = ["merge", out, "-o", out, "--delete-shards", "--resume"];
  expect(treemill(args).stdout).toMatch(/to merge 4 shards[^]*Wrote 202 samples/);
  expect(datasetIn(out)).toEqual(expected);
  expect(readdirSync(out)).toEqual(["README.md", "java", "manifest.json", "py", "skipped.jsonl"]);
  expect(treemill(args).stdout).toMatch(/Nothing was left to do/);
});

test("every shard that is missing, repeated, unfinished or from another run is named at once", async () => {
  const { config, shards, shard } = await sharded(12, { input: inputKinds.folder(400) }, [0, 1, 4]);
  await expect(mineShard(config, { index: 2, count: 12 }, stoppingAfter(1))).rejects.toThrow(/abort/);
  await mineShard({ ...config, seed: 7 }, { index: 3, count: 12 });
  await mineShard(config, { index: 0, count: 2 });
  const copy = folder();
  cpSync(shard(1), copy, { recursive: true });
  writeFileSync(join(config.input, "New.java"), "class New {}");
  await mineShard(config, { index: 5, count: 12 });

  const out = folder();
  const { status, stderr } = treemill(["merge", shards, copy, join(out, "typo"), "-o", out]);
  expect([status, readdirSync(out)]).toEqual([2, []]);
  for (const problem of [
    /typo does not exist/,
    /Shard 0\/2 .* is one of 2, where the others are of 12/,
    /Shard 1\/12 is repeated/,
    /Shard 2\/12 .* is not finished/,
    /Shard 3\/12 .* another config.*\n +seed is 7 here, but \d+ there/,
    /Shard 5\/12 .* another config or input.*\n +New.java is 12 bytes here, but not in the input there/,
    /Shards 6\/12 to 11\/12 are missing/,
  ])
    expect(stderr).toMatch(problem);
});

test.each([
  ["cut short", (file) => truncateSync(file, 100)],
  ["changed", (file) => writeFileSync(file, readFileSync(file).fill(1, 100, 108))],
])("a shard that is %s is named, and resuming it mends it", async (_, damage) => {
  const { config, shards, shard } = await sharded(2);
  damage(join(shard(1), "treemill-work/batches"));
  const out = folder();
  await expect(merge([shards], out)).rejects.toThrow(/Shard 1\/2 .* is damaged.*--resume/);
  await mineShard(config, { index: 1, count: 2 }, { resume: true });
  await merge([shard(1), shard(0)], out, { resume: true });
  expect(datasetIn(out)).toEqual(await plainDataset(config));
});

test("a shard leaves the user's files in its folder alone", async () => {
  const { config, shards, shard } = await sharded(1, {}, []);
  mkdirSync(shard(0));
  writeFileSync(join(shard(0), "job.log"), "mine");
  for (const options of [{}, { force: true }]) await mineShard(config, { index: 0, count: 1 }, options);
  await merge([shards], folder(), { deleteShards: true });
  expect(readdirSync(shard(0))).toEqual(["job.log"]);
});

test("an edit between two shards that keeps the size is refused in a table, and warned of in a folder", async () => {
  async function mergeEdited(input, file) {
    const { config, shards } = await sharded(2, { input }, [0]);
    writeFileSync(file, readFileSync(file, "utf8").replace("class C7 ", "class D7 "));
    await mineShard(config, { index: 1, count: 2 });
    return treemill(["merge", shards, "-o", folder()]);
  }
  const [table, files] = [inputKinds.csv(200), inputKinds.folder(200)];
  expect(await mergeEdited(table, table)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/Shard 1\/2 .*\n +a table or an archive has other content/),
  });
  expect((await mergeEdited(files, join(files, "p7/C7.java"))).stderr).toMatch(
    /warning: Shard 1\/2 saw a newer p7\/C7.java than 1 other shard did \(0\)/,
  );
});

test("only the shards that a sound dataset was merged from are deleted", async () => {
  const { config, shards, shard } = await sharded(2);
  const [out, options] = [folder(), { resume: true, deleteShards: true }];
  await merge([shards], out);
  await expect(merge([join(shards, "typo")], out, options)).rejects.toThrow(/does not exist/);
  await expect(merge([shard(0)], out, options)).rejects.toThrow(/1\/2 is missing/);

  const data = join(out, "java/train/path_contexts.c2s");
  const sound = readFileSync(data);
  writeFileSync(data, Buffer.from(sound).fill(0, 0, 8));
  await expect(merge([shards], out, options)).rejects.toThrow(/has changed/);
  writeFileSync(data, sound);

  // A lock that cannot be taken stops the deleting halfway.
  writeFileSync(join(shard(1), "treemill-unfinished"), "");
  await expect(merge([shards], out, options)).rejects.toThrow(/shard-1-of-2.treemill-unfinished is in the way/);
  expect(readdirSync(shards)).toEqual(["shard-1-of-2"]);
  rmSync(join(shard(1), "treemill-unfinished"));
  await merge([shard(0), shard(1)], out, options);
  expect([readdirSync(shards), datasetIn(out)]).toEqual([[], await plainDataset(config)]);
});

test("there may be more shards than open files", async () => {
  const { shards } = await sharded(150);
  const limited = ["-c", 'ulimit -n 140; exec "$@"', "-", process.execPath, bin, "merge", shards, "-o", folder()];
  expect(spawnSync("bash", limited, { encoding: "utf8" }).stdout).toMatch(/to merge 150 shards/);
});

test("a dataset is no shard, and a shard is no place for one", async () => {
  const { shards, shard } = await sharded(1);
  await expect(merge([shards], join(shard(0), "out"))).rejects.toThrow(/overlaps the input .*shard-0-of-1/);
  const { outputDir } = await merge([shards], folder());
  await expect(merge([outputDir], folder())).rejects.toThrow(/is a whole dataset/);
});

test.each([
  ["3/3", /numbered from 0 to 2/],
  ["0/0", /from 1 to 10000/],
  ["0/20000", /from 1 to 10000/],
  ["1-3", /Expected I\/N/],
])("--shard %s is wrong usage", (shard, message) => {
  const out = folder();
  const { status, stderr } = treemill(["mine", examples, "-o", out, "--shard", shard]);
  expect([status, stderr, readdirSync(out)]).toEqual([2, expect.stringMatching(message), []]);
});
