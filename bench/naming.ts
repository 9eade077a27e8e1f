// Trains the models on the Maven corpus with the real commands, and scores them on projects that they have not seen.
import { readFileSync } from "node:fs";
import type { Evaluation, TrainResult } from "../src/index.js";
import { measure, repeat, stdoutFile, treemill, type Usage } from "./measure.js";
import { getMavenDataset } from "./naming-datasets.js";
import { check, heading, line, usageLine } from "./report.js";
import type { ModelSetup } from "./training.js";

interface Case {
  readonly flags: string;
  readonly seeds: number;
  readonly leastF1?: number;
}

const CASES: Record<string, Case> = {
  code2seq: { flags: "--model code2seq --size small --epochs 2", seeds: 3, leastF1: 42 },
  treelstm: { flags: "--model treelstm --size small --epochs 2", seeds: 3, leastF1: 39 },
  transformer: { flags: "--model transformer --size small --epochs 2", seeds: 3, leastF1: 53 },
  "code2seq-copy": { flags: "--model code2seq --size small --epochs 2 --set copy=true", seeds: 1 },
  "treelstm-copy": { flags: "--model treelstm --size small --epochs 2 --set copy=true", seeds: 1 },
  "code2seq-default": { flags: "--model code2seq --epochs 1", seeds: 1 },
  "treelstm-default": { flags: "--model treelstm --epochs 2", seeds: 1 },
  code2vec: { flags: "--model code2vec --size small --epochs 2", seeds: 1 },
  seq2seq: { flags: "--model seq2seq --size small --epochs 2", seeds: 1 },
  attendgru: { flags: "--model attendgru --size small --epochs 2", seeds: 1 },
  ggnn: { flags: "--model ggnn --size small --epochs 2", seeds: 1 },
  "ggnn-without-flow": { flags: "--model ggnn --size small --epochs 2 --set edges=[child,nextToken]", seeds: 1 },
  "transformer-whole": { flags: "--model transformer", seeds: 1, leastF1: 56 },
};

export function describeScores(metrics: Evaluation["metrics"]): string {
  return Object.entries(metrics)
    .map(([name, value]) => `${name} ${value?.toFixed(1)}`)
    .join(", ");
}

/** Where the section leaves a model. */
export function modelFolder(dataset: string, name: string, seed = 0): string {
  return `${dataset}-${name}-${seed}`;
}

export async function trainAndTest(
  dataset: string,
  model: string,
  flags: readonly string[],
): Promise<{ trained: TrainResult; usage: Usage; tested: Required<Evaluation> }> {
  const usage = await measure([...treemill, "train", dataset, ...flags, "-o", model, "--force", "--json"]);
  const trained = JSON.parse(readFileSync(stdoutFile, "utf8")) as TrainResult;
  usageLine(`train on ${trained.samples.train}`, usage, trained.backend?.description);
  line(`validation, epoch ${trained.best.epoch}`, describeScores(trained.best.metrics));
  const testing = await measure([...treemill, "evaluate", model, dataset, "--json"]);
  const tested = JSON.parse(readFileSync(stdoutFile, "utf8")) as Required<Evaluation>;
  usageLine(`evaluate on ${tested.samples}`, testing);
  line("test", describeScores(tested.metrics));
  return { trained, usage, tested };
}

export async function naming({ models = Object.keys(CASES) }: ModelSetup): Promise<void> {
  const dataset = await getMavenDataset();
  for (const name of models.filter((known) => known in CASES)) {
    const { flags, seeds, leastF1 } = CASES[name];
    heading(`Naming methods: ${flags}`);
    const runs = await repeat(seeds, (seed) =>
      trainAndTest(dataset, modelFolder(dataset, name, seed), [...flags.split(" "), "--seed", String(seed)]),
    );
    const { baseline } = runs[0].tested;
    line(`always ${baseline.label}`, describeScores(baseline.metrics));
    const scores = runs.map(({ tested }) => tested.metrics.f1 as number);
    const mean = scores.reduce((sum, score) => sum + score) / seeds;
    if (leastF1 !== undefined) check("mean test F1", mean, { atLeast: leastF1 });
    const variance = scores.reduce((sum, score) => sum + (score - mean) ** 2, 0) / (seeds - 1);
    if (seeds > 1) check("standard deviation", Math.sqrt(variance), { atMost: 1 });
  }
}
