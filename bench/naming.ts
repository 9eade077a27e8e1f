// Trains each sequence model on the Maven corpus with the real commands, and scores it on projects that it has not seen.
import { readFileSync } from "node:fs";
import type { Evaluation, TrainResult } from "../src/index.js";
import { getDataset } from "./maven-datasets.js";
import { measure, stdoutFile, treemill } from "./measure.js";
import { check, heading, line, usageLine } from "./report.js";
import type { ModelSetup } from "./training.js";

// Each takes up to an hour on one core.
const EPOCHS: Record<string, string> = { code2seq: "5", treelstm: "8" };

function describe(metrics: Evaluation["metrics"]): string {
  return Object.entries(metrics)
    .map(([name, value]) => `${name} ${value?.toFixed(1)}`)
    .join(", ");
}

export async function naming({ models = Object.keys(EPOCHS) }: ModelSetup): Promise<void> {
  for (const name of models.filter((known) => known in EPOCHS)) {
    const dataset = await getDataset(name);
    const model = `${dataset}-model`;
    heading(`Naming methods with ${name}, in ${model}`);
    const flags = ["--model", name, "--epochs", EPOCHS[name], "-o", model, "--force", "--json"];
    const training = await measure([...treemill, "train", dataset, ...flags]);
    const { samples, best, backend } = JSON.parse(readFileSync(stdoutFile, "utf8")) as TrainResult;
    usageLine(`train on ${samples.train} methods`, training, backend?.description);
    line(`validation, epoch ${best.epoch}`, describe(best.metrics));

    const testing = await measure([...treemill, "evaluate", model, dataset, "--json"]);
    const { metrics, baseline, samples: tested } = JSON.parse(readFileSync(stdoutFile, "utf8")) as Required<Evaluation>;
    usageLine(`evaluate on ${tested} methods`, testing);
    line("test", describe(metrics));
    line(`always ${baseline.label}`, describe(baseline.metrics));
    const lead = (metrics.f1 as number) - (baseline.metrics.f1 as number);
    check("F1 over the baseline", lead, { atLeast: 15 });
  }
}
