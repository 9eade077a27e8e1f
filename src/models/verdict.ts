// Whether a model has learned anything: one that has not still gets scores, and they can look like a poor model's.
import { classSpeller } from "../core/classes.js";
import { WordCounter } from "../core/word-counter.js";
import { bleuConala, conalaWords, ORDERS } from "../metrics/bleu.js";
import { chrf } from "../metrics/chrf.js";
import { ClassAnswers, leadOverChance, mccOf } from "../metrics/classification.js";
import { textsOf, type Metric, type Reference } from "../metrics/metric.js";
import { countTexts, type SampleCounts } from "../metrics/sample-counts.js";
import { resampledFigures, winsOf } from "../metrics/statistics/bootstrap.js";
import { f1 } from "../metrics/subtoken-f1.js";
import { accuracy } from "../metrics/whole-labels.js";
import { constantOutcomes, outcomeTexts, type Outcomes } from "./scoring.js";
import { labelAsText } from "./words/text.js";

export interface Verdict {
  /** Its answers are nearly all the same, where the references are not. */
  readonly isCollapsed: boolean;
  /**
   * It is ahead of the best constant answer by more than chance. Null where that cannot be told: for a model that
   * generates and that treemill did not train, or where every sample has one reference.
   */
  readonly beatsBaseline: boolean | null;
  /** `share` is of all its answers, from 0 to 1. */
  readonly commonestAnswer: { readonly label: string; readonly share: number };
  /** `f1` for labels, `bleu-conala` or `chrf` for texts, `mcc` for classes, and `mrr` or `map-at-r` for a search. */
  readonly metric: string;
  readonly score: number;
  /** `label` is null for classes, where every constant answer scores 0, and for a search, which chance would score so. */
  readonly baseline: { readonly label: string | null; readonly score: number } | null;
  /**
   * For a model that reads and writes text, where its input scores higher than the constant, or than 0 if there is none.
   * `isBeaten` if the model is ahead of it by more than chance, under `metric` or in exact matches.
   */
  readonly unchangedInput?: { readonly score: number; readonly isBeaten: boolean };
}

type Standing = Pick<Verdict, "beatsBaseline" | "metric" | "score" | "baseline" | "unchangedInput">;

/** A collapsed model leaves its commonest answer less than this share of the times that the references do. */
export const LEAST_VARIETY = 0.1;
/** Both are a one-sided test at 5%. */
export const [CLEAR_WINS, CLEAR_DEVIATIONS] = [95, 1.645];

/**
 * `constantFor` gives the training data's best constant label under a metric. `inputs` are those of a model that reads
 * and writes text, spelled as labels. There must be a sample.
 */
export function judge(
  outcomes: Outcomes,
  constantFor?: (metric: string) => string,
  inputs?: readonly string[],
): Verdict {
  const { classes, isText } = outcomes;
  const spell = classes ? classSpeller(classes) : String;
  const [references, predictions] = [outcomes.references.map(spell), outcomes.predictions.map(spell)];
  const counter = new WordCounter(1);
  for (const prediction of predictions) counter.add(prediction);
  const [[label, count]] = counter.commonest();
  // Going by the references spares a good classifier of unbalanced classes, which rightly gives one answer to most.
  const others = references.filter((own, at) => own !== label && !outcomes.allReferences?.[at].includes(label)).length;
  const standing = classes ? standingOfClasses(outcomes, classes) : standingOfTexts(outcomes, constantFor, inputs);
  return {
    isCollapsed: count > 1 && predictions.length - count < LEAST_VARIETY * others,
    ...standing,
    ...(references.every((own) => own === references[0]) && { beatsBaseline: null }),
    commonestAnswer: { label: isText ? labelAsText(label) : label, share: count / predictions.length },
  };
}

/** Not by macro F1, under which guessing beats every constant. */
function standingOfClasses({ references, predictions }: Outcomes, classes: readonly string[]): Standing {
  const byClass = new ClassAnswers({ classes, references, predictions }).confusion();
  const beatsBaseline = leadOverChance(byClass) >= CLEAR_DEVIATIONS;
  return { beatsBaseline, metric: "mcc", score: mccOf(byClass), baseline: { label: null, score: 0 } };
}

function standingOfTexts(
  outcomes: Outcomes,
  constantFor?: (metric: string) => string,
  inputs?: readonly string[],
): Standing {
  const [given, expected] = outcomeTexts(outcomes);
  const metric = outcomes.isText ? metricOfTexts(expected) : f1;
  const counts = countTexts(metric, given, expected);
  let standing: Standing = { beatsBaseline: null, metric: metric.name, score: counts.figure(), baseline: null };
  if (constantFor) {
    const label = constantFor(metric.name);
    const constant = countTexts(metric, ...outcomeTexts(constantOutcomes(outcomes, label)));
    const baseline = { label: outcomes.isText ? labelAsText(label) : label, score: constant.figure() };
    standing = { ...standing, beatsBaseline: isClearlyAhead(counts, constant), baseline };
  }
  if (!inputs) return standing;
  const texts = inputs.map(labelAsText);
  const unchanged = countTexts(metric, texts, expected);
  const score = unchanged.figure();
  if (score <= (standing.baseline?.score ?? 0)) return standing;
  // A model that repairs some of its inputs often has a lower BLEU than they do.
  const isBeaten =
    isClearlyAhead(counts, unchanged) ||
    isClearlyAhead(countTexts(accuracy, given, expected), countTexts(accuracy, texts, expected));
  return { ...standing, unchangedInput: { score, isBeaten } };
}

function isClearlyAhead(counts: SampleCounts, rival: SampleCounts): boolean {
  const [own, other] = resampledFigures([counts, rival]);
  return winsOf([own], [other]) >= CLEAR_WINS;
}

/** BLEU is 0 for texts that are shorter than its n-grams, even if every answer is right. */
function metricOfTexts(references: readonly Reference[]): Metric {
  const long = references.filter((own) => conalaWords(textsOf(own)[0]).length >= ORDERS);
  return 2 * long.length > references.length ? bleuConala : chrf;
}
