// A model of vectors gives no answers of its own. It is scored by what it finds, and answers with the nearest label.
import { grouped } from "../core/counting.js";
import { TreemillError, UsageError } from "../core/errors.js";
import { findName } from "../core/names.js";
import type { Input } from "../inputs/input.js";
import { isSearch, type Model, type ModelTask } from "../models/model.js";
import { searchMetric, type Figures } from "../models/scoring.js";
import { dot, judgeSearch, queriesOf, SEARCH_METRICS, searchAll } from "../models/search-scores.js";
import { searchFigures, unitVector, type QueryResult, type SearchSet } from "../models/search-scores.js";
import { askEach } from "./ask-model.js";
import type { EvaluateOptions, Evaluation, SamplePrediction } from "./evaluation.js";
import { originOf, type DataOptions, type DataUse, type Example } from "./example.js";
import { scoreGroups } from "./groups.js";
import { openExamples, type Examples } from "./open-examples.js";

interface EmbeddedExamples extends SearchSet {
  readonly examples: readonly (Pick<Example, "id" | "isTrainedOn" | "group"> & { readonly origin: string })[];
}

function embedQueries(model: Model, { spelling }: Examples, labels: readonly string[]): Promise<SearchSet["queries"]> {
  return queriesOf(labels, (some) => {
    const texts = some.map((label) => spelling.textOf(label));
    return model.embedQueries?.(texts) ?? model.embed(texts);
  });
}

async function embedAll(model: Model, data: Examples, options: EvaluateOptions): Promise<EmbeddedExamples> {
  const [labels, vectors, examples] = [[] as string[], [] as Float32Array[], [] as EmbeddedExamples["examples"][0][]];
  let leftOut = 0;
  const embedded = askEach(data.read(), (inputs) => model.embed(inputs), model.inputsAtOnce);
  for await (const [example, vector] of embedded) {
    const { id, isTrainedOn, group, reference } = example;
    if (vector && reference) {
      labels.push(reference);
      vectors.push(vector);
      examples.push({ id, isTrainedOn, group, origin: originOf(example) });
    } else leftOut++;
    options.onProgress?.({ done: labels.length + leftOut, total: data.count });
  }
  if (leftOut > 0)
    options.onWarning?.(`Samples that are left out, for want of a vector or a label: ${grouped(leftOut)}.`);
  return { labels, vectors, examples };
}

function metricNames(asked: readonly string[] = SEARCH_METRICS): string[] {
  return asked.map((name) => {
    const found = findName(name, SEARCH_METRICS);
    if (!found) throw new UsageError(`A search is scored by ${SEARCH_METRICS.join(" and ")}, and not by ${name}.`);
    return found;
  });
}

/** Every sample of the data is a candidate for every query. */
export async function scoreSearch(model: Model, data: Examples, options: EvaluateOptions): Promise<Evaluation> {
  const names = metricNames(options.metrics);
  const { spelling, holdout } = data;
  const set = await embedAll(model, data, options);
  const { examples } = set;
  if (examples.length < 2) throw new TreemillError("A search needs two samples or more, each with a label.");
  const queries = data.task === "search" ? await embedQueries(model, data, set.labels) : undefined;
  const results = await searchAll({ ...set, queries });
  const labels = spelling.isText ? set.labels.map((label) => spelling.textOf(label)) : set.labels;
  if (results.length < labels.length)
    options.onWarning?.(
      `Samples that are no query, being alone in their class: ${grouped(labels.length - results.length)}.`,
    );

  const predictions = results.map(({ at, rank, nearest, similarity }): SamplePrediction => {
    const { id, isTrainedOn, group } = examples[at];
    const found = { rank, nearest: nearest.map((place) => examples[place].id), ...(group !== undefined && { group }) };
    const own = { id, reference: labels[at], prediction: labels[nearest[0]], score: similarity, ...found };
    return isTrainedOn ? { ...own, isTrainedOn } : own;
  });
  for (const prediction of predictions) options.onPrediction?.(prediction, spelling.isText);
  const figuresOf = (some: readonly QueryResult[], key?: "chance"): Figures => {
    const all = searchFigures(some, key);
    return Object.fromEntries(names.map((name) => [name, all[name]]));
  };
  const others = results.filter(({ at }) => !examples[at].isTrainedOn);
  const trainedOn = examples.some(({ isTrainedOn }) => isTrainedOn !== undefined)
    ? { samples: results.length - others.length, metricsWithout: others.length > 0 ? figuresOf(others) : null }
    : undefined;
  return {
    holdout,
    samples: results.length,
    metrics: figuresOf(results),
    chance: figuresOf(results, "chance"),
    trainedOn,
    groups:
      options.by === undefined
        ? undefined
        : await scoreGroups(predictions, (some) => figuresOf(some.map((at) => results[at]))),
    verdict: judgeSearch(results, labels, searchMetric(data.task as ModelTask)),
    predictions,
  };
}

/** The unit vector of each label, for the example with this origin. */
type LabelVectors = (origin?: string) => ReadonlyMap<string, Float32Array>;

async function queryVectors(model: Model, data: Examples): Promise<LabelVectors> {
  const labels: string[] = [];
  for await (const { reference } of data.read()) if (reference) labels.push(reference);
  const queries = (await embedQueries(model, data, labels)) ?? [];
  const units = new Map(Array.from(queries, ([label, vector]) => [label, unitVector(vector)]));
  return () => units;
}

/** An example is left out of its own class's mean, or it would find itself. One that is alone there cannot get its class. */
async function classMeans(model: Model, data: Examples): Promise<LabelVectors> {
  const { labels, vectors, examples } = await embedAll(model, data, {});
  const classes = new Map<string, { readonly sum: Float32Array; readonly size: number }>();
  for (const [at, label] of labels.entries()) {
    const [own, { sum, size = 0 } = {}] = [unitVector(vectors[at]), classes.get(label)];
    classes.set(label, { sum: sum?.map((value, place) => value + own[place]) ?? own, size: size + 1 });
  }
  const means = new Map(Array.from(classes, ([label, { sum }]) => [label, unitVector(sum)]));
  const places = new Map<string | undefined, number>(examples.map(({ origin }, at) => [origin, at]));
  return (origin) => {
    const at = places.get(origin);
    if (at === undefined) return means;
    const [own, whole, others] = [unitVector(vectors[at]), classes.get(labels[at]), new Map(means)];
    if (whole && whole.size > 1)
      others.set(labels[at], unitVector(whole.sum.map((value, place) => value - own[place])));
    else others.delete(labels[at]);
    return others;
  };
}

/**
 * For `predict`, `reduce` and `attack`. A model of vectors becomes one that picks the nearest of the data's labels, with
 * its cosine as the score. Any other model comes back as it is.
 */
export async function withAnswers(
  model: Model,
  paths: readonly Input[],
  options: DataOptions & DataUse,
): Promise<Model> {
  if (!isSearch(model.task)) return model;
  // The choice is among all labels, however few samples are asked about. The caller's own pass tells of bad ones.
  const quiet = { limit: undefined, onReport: undefined, onSkipped: undefined, onWarning: undefined };
  const use = { answers: "optional" } as const;
  const data = await openExamples(model, paths, { ...options, ...quiet, ...use });
  const vectorsFor = await (data.task === "search" ? queryVectors : classMeans)(model, data).finally(() =>
    data.close(),
  );
  const { spelling } = data;
  const answers = new Map(
    Array.from(vectorsFor().keys(), (label) => [label, spelling.isText ? spelling.textOf(label) : label]),
  );
  if (answers.size < 2)
    throw new UsageError(
      "This model gives vectors, and answers with the nearest of the data's own labels. The data needs two or more. `treemill embed` needs none.",
    );
  const { description, reads, training, inputsAtOnce, files } = model;
  return {
    ...{ description, reads, training, inputsAtOnce, files },
    task: "classification",
    writes: spelling.isText ? "text" : "labels",
    async predict(inputs, { top = 1, targets, origins } = {}) {
      return (await model.embed(inputs)).map(unitVector).map((own, at) => {
        const all = Array.from(vectorsFor(origins?.[at]), ([label, vector]) => ({
          prediction: answers.get(label) as string,
          score: dot(own, vector),
        }));
        const candidates = all.sort((one, other) => other.score - one.score).slice(0, top);
        const target = targets && all.find(({ prediction }) => prediction === targets[at]);
        return { ...candidates[0], candidates, targetScore: target?.score };
      });
    },
    embed: (inputs) => model.embed(inputs),
    close: () => model.close(),
  };
}
