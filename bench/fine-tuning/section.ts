// Small pretrained models of each kind, fine-tuned and scored with the real commands.
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../src/core/package.js";
import type { Evaluation, ReduceReport, TrainResult } from "../../src/index.js";
import { describeReduction } from "../../src/probe/report/summaries.js";
import { cacheFolder } from "../../src/runtime/cache.js";
import { fingerprint } from "../../src/runtime/install-once.js";
import { measure, scratch, stdoutFile, treemill } from "../measure.js";
import { check, heading, line, usageLine } from "../report.js";
import type { ModelSetup } from "../training.js";
import { descriptions, matches, names, namesakes, projects } from "./data.js";

const ENCODER = "sentence-transformers/all-MiniLM-L6-v2";
const MOST_TOKENS = "96";
const WRITING = "--epochs 1 --set maxLabelTokens=12 --set batchParts=2";
const CLASSIFYING = "--task classification --epochs 2 --set lr=0.0001 --set batchParts=2";

const RUNS: Record<string, { model: string; data: (folder: string) => Promise<string>; flags: string }> = {
  t5: { model: "google-t5/t5-small", data: names, flags: `${WRITING} --set lr=0.0005` },
  gpt2: { model: "distilbert/distilgpt2", data: names, flags: `${WRITING} --set lr=0.0001` },
  classes: { model: ENCODER, data: projects, flags: CLASSIFYING },
  pairs: { model: ENCODER, data: matches, flags: CLASSIFYING },
  search: { model: ENCODER, data: descriptions, flags: "--task search --epochs 1" },
  clones: { model: ENCODER, data: namesakes, flags: "--task clone-search --epochs 1" },
};

const DATA_DEPENDS_ON = ["bench/fine-tuning/data.ts", "src/dataset/manifest.ts"].map((file) => join(packageRoot, file));
const folder = (): string => join(cacheFolder(), "bench", `fine-tuning-${fingerprint(DATA_DEPENDS_ON)}`);
const lastResult = <Result>(): Result => JSON.parse(readFileSync(stdoutFile, "utf8")) as Result;

function figures(metrics: Evaluation["metrics"] = {}): string {
  return Object.entries(metrics)
    .map(([name, value]) => `${name} ${value?.toFixed(1)}`)
    .join(", ");
}

async function evaluated(...args: string[]): Promise<Evaluation> {
  await measure([...treemill, "evaluate", ...args, "--json"]);
  return lastResult();
}

/** `probe` runs `reduce` and `attack` on the model that `t5` has left. */
export async function fineTuning({ models = [...Object.keys(RUNS), "probe"] }: ModelSetup): Promise<void> {
  mkdirSync(folder(), { recursive: true });
  for (const name of models.filter((known) => known in RUNS)) {
    const [{ model, flags }, output] = [RUNS[name], join(folder(), `model-${name}`)];
    const data = await RUNS[name].data(folder());
    const all = ["--model", `huggingface:${model}`, ...flags.split(" "), "--set", `maxInputTokens=${MOST_TOKENS}`];
    heading(`treemill train ${all.join(" ")}`);
    const usage = await measure([...treemill, "train", data, ...all, "-o", output, "--force", "--json"]);
    const { samples, best, config } = lastResult<TrainResult>();
    usageLine("train", usage, `${samples.train} samples, epoch ${best.epoch} kept on ${samples.val}`);
    const after = await evaluated(output, data);
    line(`on ${after.samples} test samples`, figures(after.metrics));
    line("baseline", figures(after.baseline?.metrics ?? after.chance));
    check("beats the baseline", Number(after.verdict.beatsBaseline), { atLeast: 1 });
    if (!after.chance) continue;
    const command = [...treemill, "huggingface", model, "--max-length", MOST_TOKENS].map((own) => `'${own}'`).join(" ");
    line(
      "before training",
      figures((await evaluated(data, "--model-command", command, "--task", config.task)).metrics),
    );
  }
  if (models.includes("probe")) await probe(join(folder(), "model-t5"), await names(folder()));
}

async function probe(model: string, data: string): Promise<void> {
  heading("Reduction and attack, with t5");
  const output = join(scratch, "reduced");
  usageLine("reduce", await measure([...treemill, "reduce", model, data, "--limit", "20", "-o", output]));
  line("", describeReduction(JSON.parse(readFileSync(join(output, "report.json"), "utf8")) as ReduceReport));
  const plan = "--limit 150 --budget 20 --candidates 5";
  usageLine("attack", await measure([...treemill, "attack", model, data, ...plan.split(" ")]));
  console.log(readFileSync(stdoutFile, "utf8"));
}
