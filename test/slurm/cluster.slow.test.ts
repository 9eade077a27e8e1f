import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { stringify } from "yaml";
import { compressed, quickModel } from "../compare/support.js";
import { sources } from "../models/corpus.js";
import { folder, treemill } from "../support.js";
import { obstacle, startCluster } from "./cluster.js";

const whyNot = process.env.CI ? undefined : obstacle();
let cluster;

beforeAll(async () => {
  if (!whyNot) cluster = await startCluster();
});
afterAll(() => cluster?.stop());
beforeEach(({ skip }) => skip(Boolean(whyNot), `no Slurm can be started: ${whyNot}`));

const read = (...path) => (existsSync(join(...path)) ? readFileSync(join(...path), "utf8") : "");
const attemptsIn = (log) => log.match(/^== treemill job/gm)?.length ?? 0;
const submitted = ({ stderr }) => [...stderr.matchAll(/^ {2}job \d+: (.*)/gm)].map(([, tasks]) => tasks);

test("a study outlasts a pre-emption, reports a cancelled run, and a rerun trains only that", async () => {
  const [cwd, inputDir] = [folder(), folder(sources)];
  const write = (endlessEpochs, others = {}) => {
    const models = [quickModel("code2vec"), quickModel("treelstm", { epochs: endlessEpochs, patience: null })];
    const slurm = { gpus: 1, time: "10m", setup: 'echo "GPUs: $CUDA_VISIBLE_DEVICES."' };
    const study = { inputDir, outputDir: "out", parsers: ["tree_sitter"], models, slurm, ...others };
    writeFileSync(join(cwd, "study.yaml"), stringify(study));
  };
  const compare = (...flags) => cluster.treemill(["compare", "study.yaml", "--executor", "slurm", ...flags], { cwd });
  const log = (name) => read(cwd, "out/treemill-slurm/logs", `${name}.log`);
  const epochs = () => read(cwd, "out/models/tree_sitter/treelstm/seed-0/log.jsonl");

  write(1_000_000);
  const detached = await compare("--detach", "--json");
  const { jobs } = JSON.parse(detached.stdout);
  expect(jobs.map(({ role }) => role)).toEqual(["mine", "train", "report"]);
  await cluster.until(() => epochs() && log("train-0").includes("[1/1]"));
  expect((await cluster.treemill(["compare", "study.yaml"], { cwd })).stderr).toMatch(
    /Slurm has jobs queued or running/,
  );

  await cluster.ask("sbatch", "--partition=urgent", "--cpus-per-task=4", "--output=/dev/null", "--wrap=true");
  await cluster.until(() => log("train-1").includes("Stopped."));
  const saved = epochs();
  await cluster.until(() => attemptsIn(log("train-1")) === 2 && epochs().length > saved.length);
  // Each line has its epoch's time, so a run that had started anew would differ.
  expect(epochs().slice(0, saved.length)).toBe(saved);
  expect([log("mine"), log("train-1")]).toEqual([
    expect.stringContaining("GPUs: ."),
    expect.stringMatching(/GPUs: \d\./),
  ]);

  const attached = compare();
  await cluster.until(() => attached.output.stderr.includes("Slurm has the jobs already"));
  await cluster.ask("scancel", `${jobs[1].id}_1`);
  const { status, stdout, stderr } = await attached;
  expect(status).toBe(1);
  expect(stdout).toMatch(/code2vec, on the test holdout[^]*0, 1 failed/);
  expect(stderr).toMatch(
    /1 training run failed[^]*treelstm on tree_sitter, seed 0 \(job \d+_1\): CANCELLED.*\n.*train-1.log/,
  );
  expect(read(cwd, "out/report.json")).toContain("CANCELLED");

  write(2);
  const rerun = await compare("--json");
  expect(rerun.status, rerun.stderr).toBe(0);
  expect(submitted(rerun)).toEqual(["train treelstm on tree_sitter, seed 0", "report"]);
  const done = await compare("--json");
  expect([submitted(done), done.stdout]).toEqual([[], rerun.stdout]);

  // The mining job finds the first parser's runs kept, and they never start.
  write(2, { parsers: ["tree_sitter", compressed] });
  const wider = await compare("--json");
  expect(wider.status, wider.stderr).toBe(0);
  expect([0, 1, 2, 3].map((index) => attemptsIn(log(`train-${index}`)))).toEqual([1, 3, 1, 1]);
  const local = treemill(["compare", "study.yaml", "--json", "-o", "local"], { cwd });
  const scores = (run) => JSON.parse(run.stdout).models.map(({ parsers }) => parsers);
  expect(scores(wider)).toEqual(scores(local));
});
