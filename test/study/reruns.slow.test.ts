import { existsSync, readFileSync, rmSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { train } from "../../src/index.js";
import { resolveStudy } from "../../src/study/resolve-study.js";
import { withStoredDefaults } from "../../src/study/stored-defaults.js";
import { isBackendSkipped } from "../models/backend-support.js";
import { classesIn, classOf, sources } from "../models/corpus.js";
import { folder } from "../support.js";
import { compressed, learnable, learner, picky, quickModel, workbench } from "./support.js";

const study = { parsers: ["tree_sitter"], models: [quickModel("treelstm")], seeds: [1] };
const TRAIN = "train tree_sitter treelstm 1";
const weights = (bench) =>
  readFileSync(join(bench.outputDir, "models/tree_sitter/treelstm/seed-1/weights.safetensors"));

test("a rerun does nothing, and one more seed, parser or model does only its own work", async () => {
  const bench = workbench();
  const first = await bench.run(study);
  expect(first.done).toEqual(["mine tree_sitter", "write tree_sitter", TRAIN]);
  expect(await bench.run(study)).toEqual({ ...first, done: [] });
  expect((await bench.run({ ...study, seeds: [1, 2] })).done).toEqual(["train tree_sitter treelstm 2"]);
  expect((await bench.run({ ...study, parsers: [compressed, "tree_sitter"] })).done).toEqual([
    "mine compressed",
    "write compressed",
    "train compressed treelstm 1",
  ]);
  // The new model needs another storage, and the old one's files stay the same.
  expect((await bench.run({ ...study, models: [...study.models, quickModel("code2seq")] })).done).toEqual([
    "mine tree_sitter",
    "write tree_sitter",
    "train tree_sitter code2seq 1",
  ]);
  expect(existsSync(join(bench.outputDir, "datasets", "compressed"))).toBe(false);
  expect((await bench.run(study, { force: true })).done).toEqual(first.done);
});

test("a parser that shrinks the common set makes earlier training stale, but not earlier mining", async () => {
  const bench = workbench();
  await bench.run(study);
  const before = weights(bench);
  const { done, notices } = await bench.run({ ...study, parsers: ["tree_sitter", picky] });
  expect(done).toEqual(["mine picky", "write tree_sitter", "write picky", TRAIN, "train picky treelstm 1"]);
  expect(notices).toEqual([expect.stringContaining("1 earlier run will be trained anew")]);
  expect(weights(bench).equals(before)).toBe(false);
});

test("changed input is noticed by its content, and a changed test file needs no new training", async () => {
  const bench = workbench();
  const file = join(bench.inputDir, "train/a/Size.java");
  utimesSync(file, 1000, 1000);
  await bench.run(study);
  const before = weights(bench);
  utimesSync(file, 2000, 2000);
  expect((await bench.run(study)).done).toEqual([]);

  writeFileSync(join(bench.inputDir, "test/c/Mass.java"), classOf("Mass"));
  const tested = await bench.run(study);
  expect(tested).toMatchObject({ notices: [], report: { samples: { holdouts: { test: 12 } } } });
  expect(bench.read("models/tree_sitter/treelstm/seed-1/test-predictions.jsonl")).toContain("Mass.java");
  expect(weights(bench).equals(before)).toBe(true);

  // Of the same length and time.
  writeFileSync(file, classOf("Area"));
  utimesSync(file, 2000, 2000);
  expect((await bench.run(study)).done).toEqual(["mine tree_sitter", "write tree_sitter", TRAIN]);
  expect(bench.read("models/tree_sitter/treelstm/seed-1/vocabularies.json")).toContain('"area"');
});

test("input that changes during mining is not filed as the old input", async () => {
  const bench = workbench();
  const onStep = ({ state }) =>
    state === "started" && writeFileSync(join(bench.inputDir, "val/b/Size.java"), "class A {}");
  await expect(bench.run({ parsers: ["tree_sitter"] }, { onStep })).rejects.toThrow("val/b/Size.java changed while");
});

test("an edited plugin is noticed", async () => {
  const bench = workbench();
  const plugin = join(folder(), "keep.mjs");
  const commonWith = async (word) => {
    writeFileSync(
      plugin,
      `export default { kind: "filter", name: "own", description: "", keep: ({ label }) => label.includes("${word}") };`,
    );
    return (await bench.run({ parsers: ["tree_sitter"], plugins: [plugin], filters: ["own"] })).report.samples.common;
  };
  expect([await commonWith("get"), await commonWith("size")]).toEqual([10, 12]);
});

test("a file on which the parser died is tried again on request", async () => {
  const adapter = `import { existsSync } from "node:fs";
    if (process.argv.at(-1).endsWith("Colour.java") && existsSync(new URL("flaky", import.meta.url))) process.exit(1);
    console.log(JSON.stringify({ tree: [{ token: "x", nodeType: "leaf", children: [] }] }));`;
  const scratch = folder({ "adapter.mjs": adapter, flaky: "" });
  const bench = workbench({ "A.java": "class A {}", "Colour.java": "class Colour {}" });
  const foreign = { name: "foreign", command: [process.execPath, join(scratch, "adapter.mjs")] };
  const both = { label: "file name", filters: [], parsers: ["tree_sitter", foreign] };
  expect((await bench.run(both)).report.samples.common).toBe(1);
  rmSync(join(scratch, "flaky"));
  expect(await bench.run(both)).toMatchObject({
    done: [],
    notices: [expect.stringMatching(/1 file.*--remine "foreign"/)],
  });
  expect(await bench.run(both, { remine: ["foreign"] })).toMatchObject({
    done: ["mine foreign", "write tree_sitter", "write foreign"],
    report: { samples: { common: 2 } },
  });
  await expect(bench.run(both, { remine: ["foriegn"] })).rejects.toThrow('Did you mean "foreign"');
});

test("a model outlives whatever leaves its data the same, and takes on the new mining config", async () => {
  const bench = workbench();
  const mining = ["mine tree_sitter", "write tree_sitter"];
  await bench.run(study);
  expect((await bench.run({ ...study, models: [] }, { force: true })).done).toEqual(mining);
  const filters = [{ name: "by tree size", maxTreeSize: 100_000 }];
  expect((await bench.run({ ...study, filters })).done).toEqual(mining);
  const cardFile = join(bench.outputDir, "models/tree_sitter/treelstm/seed-1/model.json");
  const card = JSON.parse(readFileSync(cardFile, "utf8"));
  expect(card.mining.filters).toMatchObject(filters);

  writeFileSync(cardFile, JSON.stringify({ ...card, versions: { ...card.versions, treemill: "0.0.1" } }));
  expect(await bench.run({ ...study, filters })).toMatchObject({
    done: [],
    report: { warnings: expect.arrayContaining([expect.stringContaining("trained by treemill 0.0.1")]) },
  });
});

test("a model without epochs gets those that `train` would give it", async () => {
  const fields = Array.from({ length: 171 }, (_, at) => `Part${at}`);
  const bench = workbench({ ...sources, ...classesIn("train/e", fields) });
  const model = quickModel("transformer", { epochs: undefined, batchSize: 350, hiddenSize: 4, maxInputWords: 2 });
  const open = { ...study, models: [model] };
  const { report } = await bench.run(open);
  const card = JSON.parse(bench.read("models/tree_sitter/transformer/seed-1/model.json"));
  expect([report.models[0].config.epochs, card.config.epochs]).toEqual([28, 28]);
  expect((await bench.run(open, { resume: true })).done).toEqual([]);
  const { config } = await train(join(bench.outputDir, "datasets/tree_sitter"), join(folder(), "model"), model);
  expect(config.epochs).toBe(28);
  await expect(bench.run({ ...study, models: [{ ...model, epochs: 30 }] }, { resume: true })).rejects.toThrow("epochs");
});

test("a study keeps the defaults that it began with, but not a value that the user has deleted", async () => {
  const bench = workbench();
  const [today, own] = [{ epochs: undefined }, { clipNorm: 7, patience: null, epochs: 2 }];
  const withModel = (options) => ({ ...study, models: [quickModel("treelstm", options)] });
  const edit = (file, change) => {
    const content = JSON.parse(bench.read(file));
    change(content);
    writeFileSync(join(bench.outputDir, file), JSON.stringify(content));
  };
  const first = await bench.run(withModel(own));
  const marker = bench.read("steps/study.json");

  // As a release would have left it whose defaults these were, and which fitted two epochs to this data.
  edit("steps/study.json", ({ models: [model], identity }) => {
    Object.assign(model, { fitsEpochs: true, writtenKeys: model.writtenKeys.filter((key) => !(key in own)) });
    identity.models.treelstm.epochs = "default";
  });
  edit("steps/parsers/tree_sitter/runs/treelstm/seed-1.json", (record) => (record.fitsEpochs = true));
  const notices = [
    expect.stringMatching(/keeps the defaults.*patience was null, and is now 5; clipNorm was 7, and is now 5\./),
  ];
  expect(await bench.run(withModel(today), { resume: true })).toEqual({ ...first, done: [], notices });
  await bench.run({ ...study, models: [] });
  const returned = await bench.run(withModel(today));
  expect([returned.report.models, returned.notices]).toEqual([first.report.models, notices]);
  const resolved = await resolveStudy({ inputDir: bench.inputDir, outputDir: bench.outputDir, ...withModel(today) });
  expect(withStoredDefaults(resolved, { force: true })).toEqual(resolved);

  writeFileSync(join(bench.outputDir, "steps/study.json"), marker);
  const { done, report } = await bench.run(withModel({ patience: null, epochs: 1 }));
  expect([done, report.models[0].config.clipNorm]).toEqual([[TRAIN], 5]);
});

test("a missing card stops a study before it mines, unless no run is left", async ({ skip }) => {
  skip(isBackendSkipped("webgpu-software"));
  const bench = workbench();
  const onGpu = { ...study, models: [quickModel("treelstm", { backend: "webgpu" })] };
  await expect(bench.run(onGpu)).rejects.toThrow(/"treelstm" cannot train.*No GPU was found[^]*has not started/);
  expect(existsSync(bench.outputDir)).toBe(false);
  await bench.run(study);
  expect((await bench.run(onGpu)).done).toEqual([]);
});

test.each([
  quickModel("treelstm", { task: "classification" }),
  quickModel("seq2seq", { reverse: true, maxLabelWords: 40 }),
])("in format 1, a run of $name lacks its answers, so it is scored again, and not trained again", async (model) => {
  const bench = workbench();
  const own = { ...study, models: [model] };
  const first = await bench.run(own);
  const marker = JSON.parse(bench.read("steps/study.json"));
  writeFileSync(join(bench.outputDir, "steps/study.json"), JSON.stringify({ ...marker, formatVersion: 1 }));
  const file = `steps/parsers/tree_sitter/runs/${model.name}/seed-1.json`;
  const record = JSON.parse(bench.read(file));
  writeFileSync(
    join(bench.outputDir, file),
    JSON.stringify({ ...record, result: { ...record.result, answers: undefined } }),
  );
  // Training again would give the run other seconds.
  expect(await bench.run(own, { resume: true })).toEqual({ ...first, done: [`train tree_sitter ${model.name} 1`] });
  expect(JSON.parse(bench.read("steps/study.json"))).toEqual(marker);
  expect(JSON.parse(bench.read(file)).result.answers.predictions).toHaveLength(8);
});

test.each(["constant", "linear"])(
  "at a %s rate, more epochs give the weights of a straight run; fewer start anew",
  async (schedule) => {
    const [stepwise, straight] = [workbench(), workbench()];
    const [shorter, longer] = [1, 3].map((epochs) => ({
      ...study,
      models: [quickModel("treelstm", { epochs, schedule })],
    }));
    const firstEpoch = () => stepwise.read("models/tree_sitter/treelstm/seed-1/log.jsonl").split("\n")[0];
    await stepwise.run(shorter);
    const [logged, short] = [firstEpoch(), weights(stepwise)];
    await Promise.all([stepwise.run(longer), straight.run(longer)]);
    // Only a constant rate can go on from the last epoch.
    expect(firstEpoch() === logged).toBe(schedule === "constant");
    expect(weights(stepwise).equals(weights(straight))).toBe(true);
    const { report, notices } = await stepwise.run(shorter);
    expect(report.models[0].runs[0].epochs).toBe(1);
    expect(notices).toEqual([expect.stringContaining("settings have changed, so 1 earlier run")]);
    expect(weights(stepwise).equals(short)).toBe(true);
  },
);

test("the estimate comes before training, counts the runs that are left, and changes no model", async () => {
  const [timed, plain] = [workbench(), workbench()];
  const events = [];
  const options = {
    onEstimate: (estimate) => events.push(estimate),
    onStep: ({ step, state }) => step === "train" && state === "started" && events.push("started"),
  };
  const { report } = await timed.run(study, options);
  expect(events).toEqual([
    { seconds: expect.any(Number), runs: 1, backends: [report.models[0].runs[0].backend] },
    "started",
  ]);
  expect(events[0].seconds).toBeGreaterThan(0);
  expect(existsSync(join(timed.outputDir, "steps/parsers/tree_sitter/timing"))).toBe(false);
  await plain.run(study);
  expect(weights(timed).equals(weights(plain))).toBe(true);

  events.length = 0;
  await timed.run(study, options);
  await timed.run({ ...study, models: [...study.models, { name: "retrieval", vectors: "tfidf" }] }, options);
  expect(events).toEqual([{ seconds: expect.any(Number), runs: 1, backends: [] }, "started"]);
});

test("files that were deleted or cut short are made again", async () => {
  const bench = workbench();
  await bench.run(study);
  rmSync(join(bench.outputDir, "datasets/tree_sitter/java/val"), { recursive: true });
  expect((await bench.run(study)).done).toEqual(["write tree_sitter"]);
  truncateSync(join(bench.outputDir, "steps/parsers/tree_sitter/indexes.bin"), 10);
  expect((await bench.run(study)).done).toEqual(["mine tree_sitter", "write tree_sitter"]);
  rmSync(join(bench.outputDir, "models"), { recursive: true });
  expect((await bench.run(study)).done).toEqual([TRAIN]);
});

test("a run whose process dies is shown as failed, loses no other, and is tried again", async () => {
  const bench = workbench(learnable);
  const both = {
    parsers: ["tree_sitter", compressed],
    models: [{ ...learner, epochs: 40 }],
    seeds: [1],
    jobs: 2,
  };
  const owner = join(bench.outputDir, "models/compressed/treelstm/seed-1/treemill-unfinished/treemill-lock");
  const killer = setInterval(() => {
    const pid = existsSync(owner) && parseInt(readFileSync(owner, "utf8"));
    if (!pid) return;
    clearInterval(killer);
    process.kill(pid, "SIGKILL");
  }, 5);
  const { report } = await bench.run(both).finally(() => clearInterval(killer));
  expect(report.models[0]).toMatchObject({
    runs: [
      { status: "finished" },
      { parser: "compressed", status: "failed", error: expect.stringContaining("SIGKILL") },
    ],
    parsers: [{ finished: 1 }, { finished: 0, failed: 1, mean: { f1: null } }],
    verdict: expect.stringContaining("Only tree_sitter has a score"),
  });
  expect(bench.read("report.html")).toContain("compressed, seed 1, failed.");
  expect(bench.read("tables/runs.csv")).toContain("treelstm,compressed,1,failed");

  const retried = await bench.run(both);
  expect(retried.done).toEqual(["train compressed treelstm 1"]);
  expect(retried.report.models[0].pairs).toHaveLength(1);
});
