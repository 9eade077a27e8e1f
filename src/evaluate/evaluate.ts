import { grouped } from "../core/counting.js";
import { TreemillError, UsageError } from "../core/errors.js";
import { findName } from "../core/names.js";
import type { Holdout } from "../dataset/sample.js";
import { codeBleu } from "../metrics/codebleu/codebleu.js";
import { findMeasure } from "../metrics/registry.js";
import { countSamples } from "../metrics/sample-counts.js";
import type { Model, Unseen } from "../models/model.js";
import {
  CLASS_METRICS,
  fitsInMemory,
  outcomeTexts,
  pickOutcomes,
  scoreOutcomes,
  usualMetrics,
} from "../models/scoring.js";
import type { Figures, Outcomes, Scores } from "../models/scoring.js";
import { judge, type Verdict } from "../models/verdict.js";
import { askEach } from "./ask-model.js";
import { scoreConstants, type Baseline } from "./baseline.js";
import { missingTask, type DataOptions } from "./example.js";
import { openExamples, type Examples } from "./open-examples.js";

export interface EvaluateOptions extends DataOptions {
  /** By default those that suit the task. Classification always gives accuracy, macro-f1, mcc, auc and pr-auc. */
  readonly metrics?: readonly string[];
  /** By default the model's own, or 1, which is greedy. */
  readonly beam?: number;
  /** Called with each as it comes, so that a model's failure loses none. `isText` tells a text from a label. */
  readonly onPrediction?: (prediction: SamplePrediction, isText: boolean) => void;
  /** `total` is not known for source. */
  readonly onProgress?: (progress: { readonly done: number; readonly total?: number }) => void;
}

export interface SamplePrediction {
  readonly id: string;
  readonly reference: string;
  /** Where the data has several references a sample: all of this one's. */
  readonly references?: readonly string[];
  readonly prediction: string;
  /** The prediction's probability. */
  readonly score: number;
  /** For classification: of each of the model's classes, up to 100 million numbers in all. */
  readonly probabilities?: Float32Array;
  /** Present if the model trained on this sample's code. */
  readonly isTrainedOn?: true;
}

export interface Evaluation extends Scores {
  readonly holdout: Holdout;
  readonly samples: number;
  /** For a model that treemill trained. */
  readonly baseline?: Baseline;
  /** What the inputs score as answers. Present where the verdict has `unchangedInput`. */
  readonly unchangedInput?: Figures;
  /** Whether the model has collapsed, and whether it beats the baseline. */
  readonly verdict: Verdict;
  /** Absent where the model or the data has no fingerprints. */
  readonly trainedOn?: {
    /** How many of the samples the model trained on. */
    readonly samples: number;
    /** Of the other samples. Null if there are none. */
    readonly metricsWithout: Figures | null;
  };
  readonly unseen?: Unseen;
  /** In the order of the samples. */
  readonly predictions: readonly SamplePrediction[];
}

/** Scores any model on a dataset's holdout, on pairs of texts, or on source, which is mined and filtered as in training. */
export async function evaluate(model: Model, data: string, options: EvaluateOptions = {}): Promise<Evaluation> {
  // The answers of a model that translates code are in another language than its input.
  const isOfAnswers = model.reads?.samples && options.metrics?.some((name) => findName(name, [codeBleu.name]));
  const language = isOfAnswers ? undefined : options.language;
  const examples = await openExamples(model, [data], { ...options, language, answers: "required", asMined: true });
  return scoreExamples(model, examples, data, options).finally(() => examples.close());
}

async function scoreExamples(
  model: Model,
  examples: Examples,
  data: string,
  options: EvaluateOptions,
): Promise<Evaluation> {
  const { spelling, task, holdout, count: total } = examples;
  const { isText } = spelling;
  const names = metricNames(examples, data, options.metrics);
  const language = options.language ?? examples.language;
  // A missing language is told before the model runs.
  if (names.includes(codeBleu.name)) await countSamples(codeBleu, [], [], { language });
  const shown = (label: string): string => (isText ? spelling.textOf(label) : label);

  const [references, given, predictions] = [[] as string[], [] as string[], [] as SamplePrediction[]];
  const allReferences: (readonly string[])[] = [];
  const problems: string[] = [];
  const inputsAsAnswers: string[] = [];
  let hasFingerprints = false;
  const answers = askEach(
    examples.read(),
    (inputs) => model.predict(inputs, { beam: options.beam }),
    model.inputsAtOnce,
  );
  // Code that cannot be mined counts as answered wrongly, so that all models are scored on the same samples.
  for await (const [{ id, input, reference = "", references: all, problem, isTrainedOn }, answer] of answers) {
    if (problem !== undefined) problems.push(problem);
    hasFingerprints ||= isTrainedOn !== undefined;
    const label = answer ? examples.labelOfAnswer(answer.prediction) : "";
    references.push(reference);
    if (all) allReferences.push(all);
    given.push(label);
    if (isText) inputsAsAnswers.push(typeof input === "string" ? spelling.labelOf(input) : "");
    const probabilities = fitsInMemory(given.length, model.classes) ? answer?.probabilities : undefined;
    const own = {
      id,
      reference: shown(reference),
      ...(all && { references: all.map(shown) }),
      prediction: shown(label),
      score: answer?.score ?? 0,
      probabilities,
      ...(isTrainedOn && { isTrainedOn }),
    };
    predictions.push(own);
    options.onPrediction?.(own, isText);
    options.onProgress?.({ done: predictions.length, total });
  }
  if (problems.length === predictions.length)
    throw new TreemillError(`No input of ${data} can be given to the model. The first: ${problems[0]}`);
  if (problems.length > 0)
    options.onWarning?.(`Inputs that are scored with an empty prediction: ${grouped(problems.length)}.`);

  const ownClasses = model.classes?.map(examples.labelOfAnswer);
  const classes = task === "classification" ? (ownClasses ?? [...new Set(references)].sort()) : undefined;
  const known = new Set(classes);
  if (classes && !references.some((label) => known.has(label))) {
    options.onWarning?.(
      `No label of ${data}, such as "${references[0]}", is among the model's classes, such as "${classes[0]}".`,
    );
  }
  const score = async (outcomes: Outcomes, asked = names): Promise<Scores> => {
    const scores = scoreOutcomes(
      outcomes,
      asked.filter((name) => name !== codeBleu.name),
    );
    if (!asked.includes(codeBleu.name)) return scores;
    const counts = await countSamples(codeBleu, ...outcomeTexts(outcomes), { language });
    return { ...scores, metrics: { ...scores.metrics, [codeBleu.name]: counts.figure() } };
  };
  const probabilities = predictions.flatMap((own) => own.probabilities ?? []);
  const outcomes = {
    references,
    ...(allReferences.length > 0 && { allReferences }),
    predictions: given,
    isText,
    classes,
    probabilities,
  };
  const { metrics, perClass } = await score(outcomes);
  const { training } = model;
  const constantFor = training && ((metric: string): string => examples.labelOfAnswer(training.constantAnswer(metric)));
  const verdict = judge(outcomes, constantFor, isText ? inputsAsAnswers : undefined);
  const unchangedInput = verdict.unchangedInput && (await score({ ...outcomes, predictions: inputsAsAnswers })).metrics;
  const scored = Object.keys(metrics);
  const baseline = constantFor && {
    label: shown(constantFor(verdict.metric)),
    labels: Object.fromEntries(scored.map((name) => [name, shown(constantFor(name))])),
    metrics: await scoreConstants(outcomes, scored, constantFor, async (own, some) => {
      const asked = names.filter((name) => some.includes(name));
      return (await score(own, asked)).metrics;
    }),
  };
  const others = [...predictions.keys()].filter((at) => !predictions[at].isTrainedOn);
  const samples = predictions.length;
  let metricsWithout = others.length > 0 ? metrics : null;
  if (metricsWithout && others.length < samples) metricsWithout = (await score(pickOutcomes(outcomes, others))).metrics;
  const trainedOn = hasFingerprints ? { samples: samples - others.length, metricsWithout } : undefined;
  const { unseen } = examples;
  return { holdout, samples, metrics, trainedOn, baseline, unchangedInput, verdict, perClass, unseen, predictions };
}

/** Beside those that a classifier always gets. */
function metricNames(
  { task, spelling }: Examples,
  data: string,
  asked: readonly string[] | undefined,
): readonly string[] {
  if (!asked) return usualMetrics(task ?? missingTask(data), spelling.isText);
  const isOfClasses = (name: string): boolean => findName(name, CLASS_METRICS) !== undefined;
  const ofClasses = asked.find((name) => isOfClasses(name) && !findName(name, ["accuracy"]));
  if (ofClasses && !task) missingTask(data);
  if (ofClasses && task === "generation") throw new UsageError(`${ofClasses} is only for classification.`);
  return asked
    .filter((name) => !(task === "classification" && isOfClasses(name)))
    .map((name) => findMeasure(name).name);
}
