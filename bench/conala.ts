// The three baselines on CoNaLa, from English to code, with the real commands.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { AuditReport, ScoreResult, TrainResult } from "../src/index.js";
import { measure, scratch, stdoutFile, treemill } from "./measure.js";
import { check, heading, line, usageLine } from "./report.js";
import type { ModelSetup } from "./training.js";

const RUNS: Record<string, string> = {
  retrieval: "--model retrieval",
  cosine: "--model retrieval --set distance=cosine",
  tfidf: "--model retrieval --set vectors=tfidf",
  seq2seq: "--model seq2seq --epochs 30 --set patience=30",
  attendgru: "--model attendgru --set patience=100",
};

async function resultOf<Result>(...command: string[]): Promise<Result> {
  await measure([...treemill, ...command, "--json"]);
  return JSON.parse(readFileSync(stdoutFile, "utf8")) as Result;
}

export async function conala({ models = Object.keys(RUNS) }: ModelSetup): Promise<void> {
  const data = process.env.TREEMILL_REFERENCE_DATA;
  if (!data)
    throw new Error("Set TREEMILL_REFERENCE_DATA to a folder that has conala/conala-train.json and conala-test.json.");
  const [train, test] = ["train", "test"].map((part) => join(data, "conala", `conala-${part}.json`));
  const audit = ["audit", "--train", train, "--test", test];
  heading("CoNaLa's ceiling");
  const { ceiling } = await resultOf<AuditReport>(...audit);
  line("ceiling", `${ceiling.score.toFixed(2)}, with ${ceiling.zeros} zeros`);
  check("seconds to index and search", ceiling.seconds.index + ceiling.seconds.search, { atMost: 1 });

  for (const name of models.filter((known) => known in RUNS)) {
    heading(`treemill train ${RUNS[name]}`);
    const [model, predictions] = [join(scratch, name), join(scratch, `${name}.jsonl`)];
    const usage = await measure([...treemill, "train", train, ...RUNS[name].split(" "), "-o", model, "--json"]);
    const { best } = JSON.parse(readFileSync(stdoutFile, "utf8")) as TrainResult;
    usageLine("train", usage, `epoch ${best.epoch} kept`);
    await resultOf("evaluate", model, test, "-o", predictions);
    const [run] = (await resultOf<ScoreResult>("score", "--metric", "bleu-conala", "--predictions", predictions)).runs;
    const interval = run.intervals["bleu-conala"].map((end) => end.toFixed(2)).join(" to ");
    line(
      "bleu-conala",
      `${run.metrics["bleu-conala"].toFixed(2)} (${interval}), ${run.zeros["bleu-conala"].toFixed(1)}% at 0`,
    );
    const audited = await resultOf<AuditReport>(...audit, "--predictions", predictions);
    line("above their ceiling", String(audited.predictions?.aboveCeiling.length));
  }
}
