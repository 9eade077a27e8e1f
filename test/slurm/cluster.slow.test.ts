import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { stringify } from "yaml";
import { compressed, quickModel } from "../study/support.js";
import { isBackendSkipped } from "../models/backend-support.js";
import { sources } from "../models/corpus.js";
import { bin, contents, examples, folder, treemill } from "../support.js";
import { MOST_ARRAY_TASKS, obstacle, startCluster } from "./cluster.js";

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

// Shard 1 stops in its second batch, for as long as a file named hold is there.
const HOLDING_PLUGIN = `
import { existsSync, writeFileSync } from "node:fs";
let seen = 0;
export const holding = {
  kind: "filter",
  name: "holding",
  description: "Keeps everything.",
  keep() {
    if (process.env.SLURM_ARRAY_TASK_ID !== "1" || !existsSync("hold") || ++seen !== Number(process.env.HOLD_AT)) return true;
    writeFileSync("held", "");
    while (existsSync("hold")) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
    return true;
  },
};`;

const datasetIn = (path) =>
  Object.fromEntries(Object.entries(contents(path)).filter(([name]) => !name.startsWith("treemill-slurm/")));

test("a killed shard alone is submitted again, and the dataset is that of a plain run", async () => {
  const corpus = Array.from({ length: 1000 }, (_, at) => [
    `corpus/p${at % 10}/C${at}.java`,
    `class C${at} { int get${at}(int x${at % 37}) { return x${at % 37} * ${at}; } }`,
  ]);
  const config = {
    inputDir: "corpus",
    outputDir: "out",
    plugins: ["./holding.mjs"],
    filters: ["holding"],
    storage: ["code2vec", "code2seq"],
    split: "project",
    slurm: { shards: 3, time: "5m", cpus: 1 },
  };
  const cwd = folder({
    ...Object.fromEntries(corpus),
    "holding.mjs": HOLDING_PLUGIN,
    "c.yaml": stringify(config),
    hold: "",
  });
  // Each of these would hide the jobs, or change them.
  const env = { SQUEUE_PARTITION: "urgent", SBATCH_ARRAY_INX: "7", SBATCH_JOB_NAME: "x", SBATCH_TIMELIMIT: "9-0" };
  const mine = (flags, holdAt = 0) =>
    cluster.treemill(["mine", "c.yaml", "--executor", "slurm", "--checkpoint-seconds", "0", ...flags], {
      cwd,
      env: { ...env, HOLD_AT: String(holdAt) },
    });
  const log = (name) => read(cwd, "out/treemill-slurm/logs", `${name}.log`);
  const isHeld = () => existsSync(join(cwd, "held"));
  const arrayOf = (run) => /job (\d+): shard/.exec(run.output.stderr)[1];

  const first = mine([], 200);
  await cluster.until(() => isHeld() && first.output.stderr.includes("Logs:"));
  first.child.kill("SIGINT");
  expect((await first).stderr).toMatch(/The jobs go on: run the same command to attach, or `scancel \d+ \d+`/);
  expect((await mine(["--force", "--set", "seed=1"])).stderr).toMatch(
    /queued or running for out, under another config/,
  );

  const attached = mine([]);
  await cluster.until(() => attached.output.stderr.includes("2 finished, 1 running"));
  expect(arrayOf(attached)).toBe(arrayOf(first));
  await cluster.ask("scancel", "--signal=KILL", "--batch", `${arrayOf(first)}_1`);
  const killed = await attached;
  expect(killed.status).toBe(1);
  expect(killed.stderr).toMatch(
    /error: A task did not finish:\n {2}shard 1 \(job \d+_1\): .*\n(?:.*\n)*?.*logs\/shard-1.log\n/,
  );
  expect(await cluster.ask("squeue", "--noheader", "--states=pending")).toEqual([]);

  expect((await mine(["--set", "seed=1"])).stderr).toMatch(/seed was 0, and is now 1/);
  expect((await mine(["--set", "slurm.shards=4"])).stderr).toMatch(/slurm.shards was 3, and is now 4/);

  rmSync(join(cwd, "held"));
  const rerun = mine(["--set", "slurm.time=7m"], 1);
  await cluster.until(() => isHeld() && rerun.output.stderr.includes("Logs:"));
  expect(await cluster.ask("squeue", "--noheader", "--format=%l")).toEqual(["7:00", "7:00"]);
  await cluster.ask("scontrol", "requeue", `${arrayOf(rerun)}_1`);
  await cluster.until(() => log("shard-1").includes("Interrupted"));
  rmSync(join(cwd, "hold"));
  const { status, stdout, stderr } = await rerun;
  expect(status, stderr).toBe(0);
  expect(submitted(rerun.output)).toEqual(["shard 1", "merge"]);
  expect(stdout).toMatch(/as 3 shards[^]*Wrote 1,000 samples/);
  expect(["shard-0", "shard-1", "shard-2", "merge"].map((name) => attemptsIn(log(name)))).toEqual([1, 3, 1, 1]);
  expect(readdirSync(join(cwd, "out/treemill-slurm")).filter((name) => name.startsWith("shard-"))).toEqual([]);

  expect(treemill(["mine", "c.yaml", "-o", "plain"], { cwd }).status).toBe(0);
  expect(datasetIn(join(cwd, "out"))).toEqual(contents(join(cwd, "plain")));
  const done = await mine([]);
  expect([submitted(done), done.stdout]).toEqual([[], expect.stringContaining("Nothing was left to do")]);
});

test("paths and values stay text", async () => {
  const odd = `a b 'c' "d" $(touch ran) \`touch ran\` %j %% #e`;
  const cwd = join(folder(), `${odd}\r\n#PBS -h`);
  mkdirSync(cwd);
  const comment = `${odd} \\ \\" hetjob`;
  writeFileSync(join(cwd, "c.yaml"), stringify({ inputDir: examples, slurm: { shards: 1, options: { comment } } }));
  const outputs = ["-out", "back\\slash"];
  const runs = await Promise.all(
    outputs.map((out) => cluster.treemill(["mine", "c.yaml", `--output=${out}`, "--executor", "slurm"], { cwd })),
  );
  for (const [at, { status, stderr }] of runs.entries()) {
    expect(status, stderr).toBe(0);
    expect(read(cwd, outputs[at], "treemill-slurm/logs/shard-0.log")).toMatch(/Shard 0\/1 has/);
  }
  expect(readdirSync(cwd).sort()).toEqual([...outputs, "c.yaml"]);

  // By hand, so that sbatch has only the script's own lines to go by.
  const [id] = await cluster.ask("sbatch", "--parsable", "--hold", join(cwd, "-out/treemill-slurm/shard.sh"));
  expect(await cluster.ask("squeue", "--noheader", `--jobs=${id}`, "--format=%k")).toEqual([comment]);
  await cluster.ask("scancel", id);
});

test("what the cluster refuses is told, and leaves no job behind", async () => {
  const out = join(folder(), "out");
  const mine = (slurm) =>
    cluster.treemill(["mine", examples, "-o", out, "--executor", "slurm", "--set", `slurm=${slurm}`]);
  const tooMany = await mine(`{ shards: ${MOST_ARRAY_TASKS + 1} }`);
  expect([tooMany.status, existsSync(out)]).toEqual([2, false]);
  expect(tooMany.stderr).toContain(`max_array_tasks allows an array of up to ${MOST_ARRAY_TASKS} tasks`);

  const { status, stderr } = await mine("{ options: { hold: true }, merge: { partition: none } }");
  expect(status).toBe(1);
  expect(stderr).toMatch(/invalid partition[^]*come from "slurm.merge"/i);
  expect(await cluster.ask("squeue", "--noheader")).toEqual([]);
});

test.for([
  ["partition: small, memory: 2G", /MaxMemPerLimit.*lower slurm.memory/],
  ["partition: closed", /PartitionDown.*another slurm.partition/],
])("a job with %s would wait for ever, and a warning says what to change", async ([slurm, advice]) => {
  const flags = ["--executor", "slurm", "--set", `slurm={ shards: 1, ${slurm} }`];
  const run = cluster.treemill(["mine", examples, "-o", join(folder(), "out"), ...flags]);
  await Promise.race([run, cluster.until(() => advice.test(run.output.stderr))]);
  run.child.kill("SIGINT");
  const { stderr } = await run;
  expect(stderr).toMatch(advice);
  await cluster.ask(.../may never start.*`(scancel.*)`/.exec(stderr)[1].split(" "));
  await cluster.drained();
});

test("a job that was given a GPU and finds none fails, and is not tried again", async ({ skip }) => {
  skip(isBackendSkipped("webgpu-software"));
  const models = [quickModel("code2vec", { backend: "auto" })];
  // The machine may have a real card.
  const slurm = { gpus: 1, setup: "export CUDA_VISIBLE_DEVICES=-1" };
  const study = { inputDir: folder(sources), outputDir: "out", parsers: ["tree_sitter"], models, slurm };
  const cwd = folder({ "study.yaml": stringify(study) });
  const env = { TREEMILL_GPU: "" };
  const { status, stderr } = await cluster.treemill(["compare", "study.yaml", "--executor", "slurm"], { cwd, env });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/Slurm gave this job a GPU[^]*No GPU was found/)]);
  const log = read(cwd, "out/treemill-slurm/logs/train-0.log");
  expect([attemptsIn(log), existsSync(join(cwd, "out/models/tree_sitter/code2vec/seed-0/model.json"))]).toEqual([
    1,
    false,
  ]);
});

test.each([
  ["--exclusive", false],
  ["--exclusive --gres=gpu:1", true],
  ["--gpus=1", true],
  ["--gpus-per-task=1 --ntasks=1", true],
])("in a job with %s, a CPU backend is refused: %s", async (options, isRefused) => {
  const cwd = folder();
  // With no such dataset, a run that is not refused ends at once too.
  const train = `"${process.execPath}" "${bin}" train absent -o model --backend wasm`;
  const wrap = `--wrap=echo "GPUs: $SLURM_JOB_GPUS"; TREEMILL_GPU= ${train}`;
  await cluster.ask("sbatch", ...options.split(" "), `--chdir=${cwd}`, "--output=log", wrap);
  await cluster.drained();
  expect(read(cwd, "log")).toMatch(isRefused ? /gave this job a GPU/ : /^GPUs: 0,1\nerror: .*absent/);
});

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
