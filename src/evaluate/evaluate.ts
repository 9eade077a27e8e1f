import { grouped } from "../core/counting.js";
import { TreemillError, UsageError } from "../core/errors.js";
import { findName } from "../core/names.js";
import { codeBleu } from "../metrics/codebleu/codebleu.js";
import { findMeasure } from "../metrics/registry.js";
import { countSamples } from "../metrics/sample-counts.js";
import { isSearch, type Model } from "../models/model.js";
import {
  CLASS_METRICS,
  fitsInMemory,
  outcomeTexts,
  pickOutcomes,
  scoreOutcomes,
  usualMetrics,
} from "../models/scoring.js";
import type { Figures, Outcomes, Scores } from "../models/scoring.js";
import { judge } from "../models/verdict.js";
import { askEach } from "./ask-model.js";
import { scoreConstants } from "./baseline.js";
import type { EvaluateOptions, Evaluation, SamplePrediction } from "./evaluation.js";
import { missingTask } from "./example.js";
import { scoreGroups } from "./groups.js";
import { openExamples, type Examples } from "./open-examples.js";
import { scoreSearch } from "./search.js";

/** Scores any model on a dataset's holdout, on pairs of texts, or on source, which is mined and filtered as in training. */
export async function evaluate(model: Model, data: string, options: EvaluateOptions = {}): Promise<Evaluation> {
  // The answers of a model that translates code are in another language than its input.
  const isOfAnswers = model.reads?.samples && options.metrics?.some((name) => findName(name, [codeBleu.name]));
  const language = isOfAnswers ? undefined : options.language;
  const examples = await openExamples(model, [data], { ...options, language, answers: "required", asMined: true });
  const scoring = isSearch(examples.task)
    ? scoreSearch(model, examples, options)
    : scoreExamples(model, examples, data, options);
  return scoring.finally(() => examples.close());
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
  for await (const [{ id, input, reference = "", references: all, problem, isTrainedOn, group }, answer] of answers) {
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
      ...(group !== undefined && { group }),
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
  const scoreSome = async (some: readonly number[]): Promise<Figures> =>
    (await score(pickOutcomes(outcomes, some))).metrics;
  const groups = options.by === undefined ? undefined : await scoreGroups(predictions, scoreSome);
  const { unseen } = examples;
  return {
    holdout,
    samples,
    metrics,
    trainedOn,
    baseline,
    unchangedInput,
    verdict,
    perClass,
    groups,
    unseen,
    predictions,
  };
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
