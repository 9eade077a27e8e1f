import { spawn } from "node:child_process";
import { once } from "node:events";
import { linkSync, mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mine, mineShard, openDataset } from "../../src/index.js";
import { bin, collect, contents, examples, folder } from "../support.js";

const run = (outputDir, config = {}, options = {}) =>
  mine({ inputDir: examples, outputDir, numOfThreads: 1, ...config }, options);
const force = { force: true };

test("a folder that is not empty is refused and left alone", async () => {
  const out = folder({ "notes.txt": "mine" });
  await expect(run(out)).rejects.toMatchObject({ exitCode: 2, message: expect.stringContaining("--force") });
  expect(readdirSync(out)).toEqual(["notes.txt"]);
});

test("--force removes what treemill wrote, and only that", async () => {
  const out = folder();
  await run(out, { storage: ["dot AST", "code2vec"] });
  const own = { "notes.txt": "1", "dot AST/java/train/asts/ast_999.dot": "2" };
  for (const [name, text] of Object.entries(own)) writeFileSync(join(out, name), text);
  await run(out, {}, force);
  const fresh = folder();
  await run(fresh);
  expect(contents(out)).toEqual({ ...contents(fresh), ...own });
  expect(readdirSync(out)).not.toContain("code2vec");
});

test.each(["manifest.json", "java", "java/train/path_contexts.c2s"])(
  "--force never overwrites a user's %s",
  async (name) => {
    const out = folder({ [name]: "{}" });
    await expect(run(out, {}, force)).rejects.toThrow(/not write|not written/);
    expect(readFileSync(join(out, name), "utf8")).toBe("{}");
  },
);

test("--force follows no path out of the folder", async () => {
  const around = folder({ "precious.txt": "keep" });
  const out = join(around, "out");
  const { manifest } = await run(out);
  writeFileSync(
    join(out, "manifest.json"),
    JSON.stringify({ ...manifest, checksums: { ...manifest.checksums, "../precious.txt": {} } }),
  );
  await run(out, {}, force);
  expect(readdirSync(around)).toContain("precious.txt");
});

test("--force does not replace a file that the run reads, under any name", async () => {
  const [out, links] = [folder(), folder()];
  await run(out, { storage: "tokens" });
  const before = contents(out, []);
  const table = join(
    out,
    Object.keys(before).find((name) => /train.tokens/.test(name)),
  );
  symlinkSync(table, join(links, "soft.jsonl"));
  linkSync(table, join(links, "hard.jsonl"));
  mkdirSync(join(links, "src"));
  symlinkSync(table, join(links, "src/A.java"));
  for (const input of [table, ...["soft.jsonl", "hard.jsonl", "src"].map((name) => join(links, name))]) {
    await expect(mine({ input, outputDir: out }, force)).rejects.toMatchObject({
      exitCode: 2,
      message: expect.stringContaining("overlaps the input"),
    });
  }
  expect(contents(out, [])).toEqual(before);
});

test("the output may lie in a source folder", async () => {
  const input = folder({ "A.java": "class A { int f() { return 1; } }" });
  for (const options of [{}, force])
    expect((await mine({ input, outputDir: join(input, "out") }, options)).manifest.counts.samples.written).toBe(1);
});

test("a shard does not write over the user's files of its names", async () => {
  const outputDir = folder({ "shard-0-of-1/progress.json": "mine" });
  await expect(mineShard({ input: examples, outputDir }, { index: 0, count: 1 }, force)).rejects.toThrow(
    /progress.json is in the way/,
  );
  expect(contents(outputDir)).toEqual({ "shard-0-of-1/progress.json": "mine" });
});

test("a run that fails leaves the old dataset whole", async () => {
  const out = folder();
  await run(out);
  await expect(run(out, { storage: "nothing" }, force)).rejects.toThrow(/storage.*"nothing"/);
  await expect(run(out, { inputDir: folder() }, force)).rejects.toThrow(/no source file/);
  await expect(run(out, { filters: [{ name: "by tree size", maxTreeSize: 1 }] }, force)).rejects.toThrow(/No sample/);
  writeFileSync(join(out, "java/tokens.csv"), "");
  await expect(run(out, { storage: "code2vec" }, force)).rejects.toThrow(/tokens.csv is in the way/);
  await expect(openDataset(out).verify()).resolves.toBeUndefined();
});

test("a run that was killed while it moved its files is cleaned up", async () => {
  const out = folder();
  const { manifest } = await run(out, { storage: "csv AST" });
  const moves = { remove: [], add: [...Object.keys(manifest.checksums), "README.md", "manifest.json"] };
  mkdirSync(join(out, "treemill-unfinished"));
  writeFileSync(join(out, "treemill-unfinished/treemill-moves.json"), JSON.stringify(moves));
  renameSync(join(out, "manifest.json"), join(out, "treemill-unfinished/manifest.json"));
  await run(out, {}, force);
  expect(Object.keys(contents(out))).toEqual(Object.keys(openDataset(out).manifest.checksums));
});

test("an aborted run is no dataset", async () => {
  const out = folder();
  const controller = new AbortController();
  const onProgress = ({ files }) => files > 0 && controller.abort();
  await expect(run(out, {}, { signal: controller.signal, onProgress })).rejects.toThrow(/abort/);
  expect(() => openDataset(out)).toThrow(/did not finish/);
});

test.each(["SIGINT", "SIGKILL"])("a run ended by %s is no dataset, and --force starts over", async (signal) => {
  const out = folder();
  const slow = folder({ "A.java": "class A { int f() { return 1; } }", "Slow.java": "/* a ".repeat(400_000) });
  const child = spawn(process.execPath, [bin, "mine", slow, "-o", out, "--force"]);
  await once(child.stderr, "data");
  await expect(run(out, {}, force)).rejects.toThrow(/Another run is writing/);
  child.kill(signal);
  expect(await once(child, "exit")).toEqual([null, signal]);
  expect(readdirSync(out)).toEqual(["treemill-unfinished"]);
  await expect(run(out)).rejects.toThrow(/did not finish.*--force/);
  await run(out, {}, force);
  expect(readdirSync(out)).toEqual(["README.md", "java", "manifest.json", "skipped.jsonl"]);
});

test("a run with no samples says why, and leaves no dataset", async () => {
  const out = folder();
  const filters = [{ name: "by tree size", maxTreeSize: 1 }];
  await expect(run(out, { filters })).rejects.toMatchObject({
    exitCode: 1,
    message: expect.stringMatching(/14 functions dropped: by tree size/),
  });
  await expect(run(out, { inputDir: folder({ "A.java": "class A {}" }) })).rejects.toThrow(/no function was found/);
  expect(readdirSync(out)).toEqual([]);
});

test("a dataset's language is found by any of its names", async () => {
  const out = folder();
  await run(out, { inputDir: folder({ "a.py": "def f(x):\n    return x\n" }) });
  expect(await collect(openDataset(out).samples({ language: "python" }))).toMatchObject([{ label: "f" }]);
});
