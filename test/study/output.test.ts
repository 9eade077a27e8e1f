import { existsSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openDataset } from "../../src/index.js";
import { bin, folder } from "../support.js";
import { compressed, workbench } from "./support.js";

const files = { "A.java": "class A { int f() { return 1; } }" };
const study = { parsers: ["tree_sitter"] };
const refusal = (message) => ({ exitCode: 2, message: expect.stringMatching(message) });

test("a study does not write over its input, under any name", async () => {
  const bench = workbench(files);
  await bench.run(study);
  const inside = join(bench.outputDir, "datasets/tree_sitter/java");
  await expect(bench.run({ ...study, input: inside })).rejects.toMatchObject(refusal(/overlaps the input/));
  symlinkSync(join(bench.outputDir, "report.html"), join(bench.inputDir, "B.java"));
  await expect(bench.run(study, { force: true })).rejects.toMatchObject(refusal(/overlaps the input.*B.java/));
});

test("the user's files in a dataset's folder outlast the dataset, and a damaged one is written again", async () => {
  const bench = workbench(files);
  await bench.run({ parsers: ["tree_sitter", compressed] });
  const dataset = (parser) => join(bench.outputDir, "datasets", parser);
  for (const parser of ["tree_sitter", "compressed"]) writeFileSync(join(dataset(parser), "notes.txt"), "mine");
  await bench.run(study, { force: true });
  expect(readdirSync(dataset("compressed"))).toEqual(["notes.txt"]);
  rmSync(join(dataset("tree_sitter"), "manifest.json"));
  expect((await bench.run(study)).done).toEqual(["write tree_sitter"]);
  await openDataset(dataset("tree_sitter")).verify();
  expect(bench.read("datasets/tree_sitter/notes.txt")).toBe("mine");
});

test("--resume refuses a change, as for mine, and with --force redoes what no longer holds", async () => {
  const bench = workbench(files);
  await bench.run(study, { resume: true });
  expect((await bench.run(study, { resume: true })).done).toEqual([]);
  expect((await bench.run(study, { resume: true, force: true })).done).toEqual([]);
  const changed = { ...study, normalization: "raw" };
  await expect(bench.run(changed, { resume: true })).rejects.toMatchObject(refusal(/normalization was .*--force/s));
  expect((await bench.run(changed, { resume: true, force: true })).done).toEqual([
    "mine tree_sitter",
    "write tree_sitter",
  ]);
});

test("a second study is kept out of the folder", async () => {
  const bench = workbench(files);
  let second;
  await bench.run(study, { onStep: () => (second ??= bench.run(study).catch((error) => error)) });
  expect(await second).toMatchObject(refusal(/Another run is writing/));
});

test.each([
  [["--jobs", "2"], /--jobs would do nothing.*no models/],
  [["--jobs", "2", "--set", "models=[treelstm]", "--executor", "slurm"], /--jobs would do nothing.*slurm.maxRunning/],
  [["--set", "slurm.cpus=2"], /would do nothing.*--executor slurm/],
  [["--force", "--remine", "all"], /--remine would do nothing/],
  [["--executor", "slurm", "--dry-run", "--detach"], /--detach would do nothing/],
])("compare refuses %j, which would do nothing", (flags, message) => {
  const cwd = folder({ "src/A.java": files["A.java"], "study.yaml": "{ input: src, parsers: [tree_sitter] }" });
  const { status, stderr } = spawnSync(process.execPath, [bin, "compare", "study.yaml", "-o", "out", ...flags], {
    cwd,
    encoding: "utf8",
  });
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(existsSync(join(cwd, "out"))).toBe(false);
});
