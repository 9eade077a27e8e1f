import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { mine, openDataset } from "../../src/index.js";
import { folder, treemill } from "../support.js";
import { datasetIn, inputKinds, plainDataset, sourceAt, stoppingAfter } from "./support.js";

const SOURCES = 450;
const resume = { resume: true };

/** A run that was stopped in its third batch of five. */
async function stopped(own = {}) {
  const config = { input: inputKinds.folder(SOURCES), outputDir: folder(), numOfThreads: 1, ...own };
  await expect(mine(config, stoppingAfter(300, { checkpointSeconds: 0 }))).rejects.toThrow(/abort/);
  return config;
}

/** Returns how many sources it did not mine again. */
async function finish(config, options = {}) {
  const done = [];
  await mine(config, { ...resume, onProgress: ({ files }) => done.push(files), ...options });
  expect(datasetIn(config.outputDir)).toEqual(await plainDataset(config));
  return done[0];
}

const refusal = (pattern) => ({ exitCode: 2, message: expect.stringMatching(pattern) });

test("a changed config is refused with each change, and the run can still go on", async () => {
  const config = await stopped({ storage: { name: "code2seq", length: 9 } });
  await expect(mine(config)).rejects.toMatchObject(refusal(/did not finish. Pass --resume/));
  const changed = { ...config, seed: 5, storage: { name: "code2seq", length: 8 }, gzip: true };
  const { message } = await mine(changed, resume).catch((error) => error);
  expect(message).toMatch(/storage.length was 9, and is now 8/);
  expect(message).toMatch(/seed was \d+, and is now 5/);
  expect(message).toMatch(/gzip was false, and is now true/);
  expect(await finish({ ...config, numOfThreads: 2, slurm: { time: "1h" } })).toBe(384);
});

test("a changed input is refused with each file", async () => {
  const config = await stopped();
  const file = (name) => join(config.input, name);
  const { atime, mtime } = statSync(file("p0/C0.java"));
  writeFileSync(file("p0/C0.java"), sourceAt(0).replace("int", "Int"));
  utimesSync(file("p0/C0.java"), atime, mtime);
  await expect(mine(config, resume)).rejects.toMatchObject(refusal(/p0\/C0.java has other content now/));

  writeFileSync(file("p0/C0.java"), "class A {}");
  renameSync(file("p9/C9.java"), file("p9/New.java"));
  const { message } = await mine(config, resume).catch((error) => error);
  expect(message).toMatch(/p0\/C0.java was \d+ bytes, and is now 10 bytes/);
  expect(message).toMatch(/p9\/New.java was not in the input, and is now/);
  expect(message).toMatch(/p9\/C9.java was \d+ bytes, and is now not in the input/);
  expect(await finish(config, { force: true })).toBe(0);
});

test("a changed row of a table is refused", async () => {
  const config = await stopped({ input: inputKinds.csv(SOURCES) });
  writeFileSync(config.input, readFileSync(config.input, "utf8").replace("class C7 ", "class D7 "));
  await expect(mine(config, resume)).rejects.toMatchObject(refusal(/rows.csv#8 has other content now/));
});

test("an edited plugin is refused", async () => {
  const plugin = (keeps) => `export const f = { kind: "filter", name: "f", description: "F.", keep: () => ${keeps} };`;
  const file = join(folder({ "f.mjs": plugin(true) }), "f.mjs");
  const config = await stopped({ plugins: [file], filters: ["f"] });
  writeFileSync(file, plugin(false));
  await expect(mine(config, resume)).rejects.toMatchObject(refusal(/f.mjs has been edited/));
  writeFileSync(file, plugin(true));
  await mine(config, resume);
  writeFileSync(file, plugin(false));
  await expect(mine(config, resume)).rejects.toMatchObject(refusal(/f.mjs has been edited/));
});

test("with force, a run whose record or dataset is damaged starts anew and says so", async () => {
  const config = await stopped();
  const notices = [];
  const forced = { force: true, onNotice: (notice) => notices.push(notice) };
  for (const name of ["treemill-unfinished/treemill-work/run.json", "java/data/metadata.jsonl"]) {
    truncateSync(join(config.outputDir, name), 5);
    await expect(mine(config, resume)).rejects.toThrow(/is damaged/);
    mkdirSync(join(config.outputDir, "treemill-unfinished"), { recursive: true });
    writeFileSync(join(config.outputDir, "treemill-unfinished/manifest.json"), "");
    expect(await finish(config, forced)).toBe(0);
  }
  expect(notices).toEqual(Array(2).fill(expect.stringMatching(/starts anew:\n.*damaged/)));
});

test("a copy of the input and of the output folder goes on elsewhere", async () => {
  const config = await stopped();
  const moved = { ...config, input: folder(), outputDir: folder() };
  for (const key of ["input", "outputDir"]) cpSync(config[key], moved[key], { recursive: true });
  expect(await finish(moved, { force: true })).toBe(384);
});

test.each([
  [
    "a data file is cut short",
    "java/data/path_contexts.c2s",
    (file) => truncateSync(file, statSync(file).size - 10),
    256,
  ],
  ["a data file is gone", "java/data/metadata.jsonl", (file) => rmSync(file), 0],
  ["the journal is cut short", "treemill-work/journal", (file) => truncateSync(file, statSync(file).size - 1), 256],
  [
    "a file has a block of zeros",
    "java/data/path_contexts.c2s",
    (file) => writeFileSync(file, readFileSync(file).fill(0, 4096, 8192)),
    0,
  ],
])("if %s, as after a power cut, it goes on from before that", async (_, name, damage, kept) => {
  const config = await stopped();
  damage(join(config.outputDir, "treemill-unfinished", name));
  expect(await finish(config)).toBe(kept);
});

test("a storage that cannot save its state loses only the writing", async () => {
  const plugin = `export const counted = {
    kind: "storage", name: "counted", description: "A running count.",
    encoder: () => ({ encode: (_, out) => out.text("x") }),
    writer(_, output) {
      let count = 0;
      return { write: ({ ends }) => output.append("counts.txt", (count += ends.length) + "\\n") };
    },
  };`;
  const config = await stopped({
    plugins: [join(folder({ "p.mjs": plugin }), "p.mjs")],
    storage: ["counted", "code2vec"],
  });
  const controller = new AbortController();
  const onStage = (stage, share) => stage === "writing" && share > 0.5 && controller.abort();
  await expect(mine(config, { ...resume, onStage, signal: controller.signal })).rejects.toThrow(/abort/);
  expect(await finish(config)).toBe(SOURCES + 3);
});

test("a run that could not move its files into place does only that", async () => {
  // With no vocabulary, every file has been begun before the obstacle comes.
  const config = { input: inputKinds.folder(10), outputDir: folder(), storage: "json AST" };
  const obstacle = join(config.outputDir, "py");
  const onStage = (stage) => stage === "finishing" && writeFileSync(obstacle, "");
  await expect(mine(config, { onStage })).rejects.toThrow(/py is in the way/);
  rmSync(obstacle);
  expect(await finish(config)).toBeUndefined();
});

test("the old dataset stays until a forced run has been resumed to its end", async () => {
  const config = { input: inputKinds.folder(SOURCES), outputDir: folder() };
  await mine({ ...config, storage: "csv AST" });
  await expect(mine(config, stoppingAfter(100, { force: true }))).rejects.toThrow(/abort/);
  await openDataset(config.outputDir).verify();
  expect(await finish(config)).toBe(128);
});

describe("--resume", () => {
  test("starts where there is no run, does nothing to a finished one, and refuses another", () => {
    const input = inputKinds.folder(10);
    const out = join(folder(), "out");
    const run = (...flags) => treemill(["mine", input, "-o", out, "--resume", ...flags]);
    expect(run().stdout).toMatch(/Wrote 12 samples/);
    expect(run()).toMatchObject({ status: 0, stdout: expect.stringMatching(/Nothing was left to do: 12 samples/) });
    expect(run("--gzip")).toMatchObject({ status: 2, stderr: expect.stringMatching(/gzip was false/) });
    writeFileSync(join(input, "p1/C1.java"), sourceAt(1).replace("int", "Int"));
    expect(run()).toMatchObject({ status: 2, stderr: expect.stringMatching(/p1\/C1.java is newer than the dataset/) });
    expect(readdirSync(out)).toEqual(["README.md", "java", "manifest.json", "py", "skipped.jsonl"]);
  });

  test("leaves a folder of the user's alone", async () => {
    const outputDir = folder();
    mkdirSync(join(outputDir, "mine"));
    await expect(mine({ input: inputKinds.folder(1), outputDir }, resume)).rejects.toMatchObject(refusal(/not empty/));
  });
});
