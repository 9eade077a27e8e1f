// Each fixture is a study beside its config and input. Release 0.1.0 ran that of format 1.
import { appendFileSync, chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { contents, folder, root, treemill } from "../support.js";

function storedStudy(format = 1) {
  const cwd = folder();
  cpSync(join(root, `test/fixtures/study-format-${format}`), cwd, { recursive: true });
  // A queue that is empty, and no sbatch.
  const PATH = folder({ squeue: "#!/bin/sh\n" });
  chmodSync(join(PATH, "squeue"), 0o755);
  return {
    path: (name: string) => join(cwd, name),
    files: () => contents(join(cwd, "study"), []),
    run: (...flags: string[]) => treemill(["compare", "study.yaml", ...flags], { cwd, env: { PATH } }),
  };
}

const SLURM = ["--executor", "slurm"];

test("a finished study of 0.1.0 gives its stored report, and stays as it is", () => {
  const { run, files, path } = storedStudy();
  const before = files();
  for (const flags of [[], ["--resume", "--threads", "2"], SLURM]) {
    const { status, stdout, stderr } = run("--json", ...flags);
    expect(status, stderr).toBe(0);
    expect(JSON.parse(stdout)).toEqual(JSON.parse(readFileSync(path("study/report.json"), "utf8")));
    expect(stderr).toMatch(/mines source otherwise.*stored report.*--force/);
  }
  expect(run().stdout).toContain("treelstm");
  expect(files()).toEqual(before);
});

test("a study of format 2 gives its scores, and trains nothing, though a value that it had is not the default", () => {
  const { run, path } = storedStudy(2);
  // Its marker does not tell a value that was written from the default of its day.
  writeFileSync(path("study.yaml"), readFileSync(path("study.yaml"), "utf8").replace(", patience: 1", ""));
  const stored = JSON.parse(readFileSync(path("study/report.json"), "utf8"));
  expect(stored.formatVersion).toBe(2);
  const { status, stdout, stderr } = run("--json");
  expect(status, stderr).toBe(0);
  expect(stderr).toMatch(/treelstm keeps the defaults.*patience was 1/);
  // The runs have their seconds, which training again would change.
  expect(JSON.parse(stdout).models).toMatchObject(stored.models);
});

test("a study of format 3 gives its scores, and trains nothing", () => {
  const { run, path } = storedStudy(3);
  const stored = JSON.parse(readFileSync(path("study/report.json"), "utf8"));
  expect(stored.formatVersion).toBe(3);
  const { status, stdout, stderr } = run("--json");
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout).models).toMatchObject(stored.models);
});

test("a study of a later format is refused, and stays as it is", () => {
  const { run, files, path } = storedStudy(2);
  writeFileSync(path("study/steps/study.json"), JSON.stringify({ formatVersion: 99, parsers: [] }));
  const before = files();
  expect(run().stderr).toMatch(/format version 99.*Upgrade treemill/);
  expect(files()).toEqual(before);
});

test("where a step would have to run, it refuses and changes nothing", () => {
  const { run, files, path } = storedStudy();
  const expectRefusal = (cause: string, ...flags: string[]): void => {
    const before = files();
    const { status, stderr } = run(...flags);
    expect([status, stderr]).toEqual([2, expect.stringMatching(`${cause}.*another -o.*--force`)]);
    expect(files()).toEqual(before);
  };
  expectRefusal("seeds was", "--set", "seeds=[1,2]");
  expectRefusal("seeds was", "--set", "seeds=[1,2]", ...SLURM);
  expectRefusal("leaveOut was", "--set", "leaveOut=[]");
  expectRefusal("--remine", "--remine", "all");
  // Of the same length.
  const source = path("corpus/test/ptest/Area.java");
  writeFileSync(source, readFileSync(source, "utf8").replace("+", "-"));
  expectRefusal("its input or a plugin has changed");
  rmSync(path("study/models"), { recursive: true });
  expectRefusal("lacks a dataset or a trained model");
  rmSync(path("study/report.json"));
  expectRefusal("not finished");
});

test("--force does it anew, and then it goes on as any study", () => {
  const { run, path } = storedStudy();
  const untrained = ["--json", "--set", "models=[]"];
  const forced = run(...untrained, "--force");
  expect(forced.status, forced.stderr).toBe(0);
  expect(JSON.parse(forced.stdout).parsers[0].settings).toHaveProperty("leaveOut");
  appendFileSync(path("corpus/test/ptest/Area.java"), "class B { void other() { g(); } }");
  const { stdout, stderr } = run(...untrained);
  expect(stderr).not.toContain("otherwise");
  expect(JSON.parse(stdout).samples.fromAnyParser).toBe(9);
});
