// evaluate, predict and embed, for a model that takes text and keeps no mining config.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { MANIFEST_FILE } from "../dataset/manifest.js";
import type { Model, Prediction } from "../models/model.js";
import type { Embedded } from "../evaluate/embed.js";
import { FUNCTION_NAME, needReferences } from "./cases.js";
import { isTable } from "./open-sources.js";
import { figuresBy } from "./oracle.js";
import { inBatches, Probe, probing, type ProbeOptions } from "./probe.js";

export interface AnsweredSample {
  readonly id: string;
  readonly reference: string;
  readonly prediction: string;
  readonly score?: number;
}

export interface CommandEvaluateOptions extends ProbeOptions {
  readonly metrics?: readonly string[];
  /** Called with each as it comes, so that a model's failure loses none. */
  readonly onSample?: (sample: AnsweredSample) => void;
}

/** Source has no other label than its functions' names. */
export function withLabelOfSource<Options extends ProbeOptions>(data: string, options: Options): Options {
  return isTable(data) || existsSync(join(data, MANIFEST_FILE))
    ? options
    : { ...options, label: options.label ?? FUNCTION_NAME };
}

export function evaluateCommand(
  model: Model,
  data: string,
  options: CommandEvaluateOptions = {},
): Promise<{ readonly samples: number; readonly metrics: Record<string, number> }> {
  return probing(model, [data], withLabelOfSource(data, options), async (probe) => {
    needReferences(probe, data);
    const { oracle, cases } = probe;
    const { metrics = oracle.usualMetrics } = options;
    const references = cases.map(({ reference = "" }) => oracle.referenceText(reference));
    // What is wrong with a metric is told before the model runs.
    await figuresBy(metrics, [], [], cases[0].language);
    const predictions: string[] = [];
    for (const batch of inBatches(cases)) {
      for (const [at, reply] of (await oracle.ask(batch)).entries()) {
        const prediction = reply?.text ?? "";
        options.onSample?.({
          id: batch[at].id,
          reference: references[predictions.length],
          prediction,
          score: reply?.score,
        });
        predictions.push(prediction);
      }
      options.onProgress?.({ done: predictions.length, total: cases.length });
    }
    return { samples: cases.length, metrics: await figuresBy(metrics, predictions, references, cases[0].language) };
  });
}

async function* eachAnswer<Answer>(
  model: Model,
  paths: readonly string[],
  options: ProbeOptions,
  ask: (probe: Probe, batch: Probe["cases"]) => Promise<(Answer | undefined)[]>,
): AsyncGenerator<[string, Answer]> {
  const probe = await Probe.open(model, paths, options);
  try {
    for (const batch of inBatches(probe.cases)) {
      for (const [at, answer] of (await ask(probe, batch)).entries()) {
        if (answer) yield [batch[at].id, answer];
        else probe.leaveOut(batch[at], "no answer", "its name cannot be masked");
      }
    }
  } finally {
    await probe.close();
  }
}

export async function* predictCommand(
  model: Model,
  paths: readonly string[],
  options: ProbeOptions & { readonly top?: number } = {},
): AsyncGenerator<Prediction & { readonly id: string }> {
  const answers = eachAnswer(model, paths, options, ({ oracle }, batch) => oracle.ask(batch, undefined, options.top));
  for await (const [id, { prediction, score, candidates }] of answers) yield { id, prediction, score, candidates };
}

export async function* embedCommand(
  model: Model,
  paths: readonly string[],
  options: ProbeOptions = {},
): AsyncGenerator<Embedded> {
  for await (const [id, vector] of eachAnswer(model, paths, options, ({ oracle }, batch) => oracle.embed(batch)))
    yield { id, vector };
}
