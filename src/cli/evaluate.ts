import type { Command } from "commander";
import { grouped, plural } from "../core/counting.js";
import type { Evaluation, SamplePrediction } from "../evaluate/evaluation.js";
import { labelText } from "../metrics/label-text.js";
import type { Model } from "../models/model.js";
import { brief, describeVerdict } from "../models/verdict-text.js";
import type { TransformedEvaluation } from "../probe/transform/evaluate-transformed.js";
import { countFrom } from "./config-flags.js";
import { aboutModel, addModelFlags, addReferenceFlags, byClass, describeUnseen, MODEL_HELP } from "./model-flags.js";
import { withModel, withProgress, type ModelAndData, type ModelFlags } from "./model-flags.js";
import { figure, print, printJson, say, warn } from "./output.js";
import { addRewriteFlags, refuseUnheeded, withNames, withoutCommas, type RewriteFlags } from "./rewrite-flags.js";
import { refuseFlags } from "./unused-flags.js";

interface EvaluateFlags extends ModelFlags, RewriteFlags {
  readonly metric?: readonly string[];
  readonly transform?: readonly string[];
  readonly beam?: number;
  readonly by?: string;
}

const MOST_CLASSES_SHOWN = 30;
const MOST_GROUPS_SHOWN = 30;

export function addEvaluate(program: Command): void {
  const command = program
    .command("evaluate")
    .description("score a model on a dataset's holdout, on source code, or on pairs of texts")
    .argument("[model]", MODEL_HELP)
    .argument("[data]", "a mined dataset, or a folder, file, archive or table")
    .option("--metric <names...>", "any that `treemill score --help` lists; by default a few that suit the task")
    .option("--beam <width>", "decode by beam search; by default greedily, and for seq2seq 5 wide", countFrom(1))
    .option("--by <column>", "also score each value of a table's column, of one that a dataset carries, or of project")
    .option("-o, --output <file>", "keep each sample's prediction, as JSONL");
  addModelFlags(addReferenceFlags(command)).option(
    "--transform <kinds...>",
    "score each kind of `treemill transform` on the samples that it applies to",
  );
  const rewriteFlags = addRewriteFlags(command);
  command.action(async () => {
    const flags = command.opts<EvaluateFlags>();
    if (flags.transform) {
      refuseFlags(command, ["--beam", "--by"], "does not go with --transform");
      await refuseUnheeded(command, withoutCommas(flags.transform) ?? []);
    } else refuseFlags(command, rewriteFlags, "goes with --transform");
    return withModel(command, 1, (opened) => (flags.transform ? runTransformed : run)(opened, flags));
  });
}

/** Gives `run` a way to keep each answer, which does nothing without -o. */
async function keepingAnswers<Result>(
  { inputs }: ModelAndData,
  { output }: EvaluateFlags,
  run: (add: (record: object) => void) => Promise<Result>,
): Promise<Result> {
  if (output === undefined) return run(() => undefined);
  const { writeAnswers } = await import("../evaluate/answer-files.js");
  const result = await writeAnswers(output, "scored predictions", inputs(), run);
  say(`Wrote ${output}`);
  return result;
}

async function run(opened: ModelAndData, flags: EvaluateFlags): Promise<void> {
  const { model, options } = opened;
  const [data] = opened.data;
  const { evaluate } = await import("../evaluate/evaluate.js");
  const lineOf = (own: SamplePrediction, isText: boolean): object => ({
    ...own,
    probabilities: byClass(model, own.probabilities),
    // `score` takes these, since it cannot tell a label from text.
    ...(!isText && { referenceText: labelText(own.reference), predictionText: labelText(own.prediction) }),
    // A list in a list is one text, whatever it holds.
    ...(own.references && { referenceText: own.references.map((one) => [isText ? one : labelText(one)]) }),
  });
  const evaluation = await keepingAnswers(opened, flags, (add) =>
    withProgress((onProgress) =>
      evaluate(model, data, {
        ...{ ...options, onProgress, metrics: withoutCommas(flags.metric), beam: flags.beam, by: flags.by },
        onPrediction: (own, isText) => add(lineOf(own, isText)),
      }),
    ),
  );
  if (flags.json) printJson({ ...aboutModel(model), ...evaluation, predictions: undefined });
  else print(await asText(model, data, evaluation, flags.by));
  const fault = describeVerdict(evaluation.verdict, "these samples");
  if (fault) warn(fault);
}

async function runTransformed(opened: ModelAndData, flags: EvaluateFlags): Promise<void> {
  const { model, options } = opened;
  const [data] = opened.data;
  const { evaluateTransformed } = await import("../probe/transform/evaluate-transformed.js");
  const own = { metrics: withoutCommas(flags.metric), kinds: withoutCommas(flags.transform) ?? [] };
  const result = await keepingAnswers(opened, flags, (onSample) =>
    withNames(flags, (names) =>
      withProgress((onProgress) =>
        evaluateTransformed(model, data, { ...flags, ...options, ...names, ...own, onSample, onProgress }),
      ),
    ),
  );
  if (flags.json) printJson({ ...aboutModel(model), ...result });
  else print(await transformedAsText(model, data, result));
}

function heading(model: Model, data: string, { samples, holdout }: Pick<Evaluation, "samples" | "holdout">): string {
  return `${plural(samples, "sample")} of ${data}${holdout === "data" ? "" : ` (${holdout})`}, by ${model.description}`;
}

async function asText(model: Model, data: string, evaluation: Evaluation, by = ""): Promise<string> {
  const { table } = await import("./table.js");
  const { metrics, trainedOn, baseline, chance, unchangedInput, perClass, unseen } = evaluation;
  const names = Object.keys(metrics);
  const row = (title: string, own: typeof metrics): string[] => [title, ...names.map((name) => figure(own[name]))];
  // Each constant answer has a row, with the metrics under which it is the best.
  const baselines = [...new Set(Object.values(baseline?.labels ?? {}))].map((label) => [
    `always ${brief(label)}`,
    ...names.map((name) => (baseline?.labels[name] === label ? figure(baseline.metrics[name]) : "")),
  ]);
  const without = trainedOn?.samples
    ? [row(`without the ${grouped(trainedOn.samples)} it trained on`, trainedOn.metricsWithout ?? {})]
    : [];
  const unchanged = unchangedInput ? [row("the input unchanged", unchangedInput)] : [];
  if (chance) baselines.push(row("a random order", chance));
  const parts = [
    heading(model, data, evaluation),
    table([["", ...names], row(model.name ?? "model", metrics), ...without, ...unchanged, ...baselines]),
  ];
  if (perClass) {
    const shown = perClass.toSorted((one, other) => other.support - one.support).slice(0, MOST_CLASSES_SHOWN);
    const rows = shown.map(({ label, support, precision, recall, f1, auc, prAuc }) => [
      label,
      grouped(support),
      ...[precision, recall, f1, auc, prAuc].map(figure),
    ]);
    const note = andMore(perClass.length - shown.length);
    parts.push(table([["class", "samples", "precision", "recall", "f1", "auc", "pr-auc"], ...rows]) + note);
  }
  if (evaluation.groups) {
    const shown = evaluation.groups.slice(0, MOST_GROUPS_SHOWN);
    const rows = shown.map(({ group, samples, metrics: own }) =>
      row(group === null ? "(empty)" : brief(group), own).toSpliced(1, 0, grouped(samples)),
    );
    parts.push(table([[by, "samples", ...names], ...rows]) + andMore(evaluation.groups.length - shown.length));
  }
  if (unseen) parts.push(`${describeUnseen(unseen)}.`);
  return parts.join("\n\n");
}

function andMore(rest: number): string {
  return rest > 0 ? `\nand ${grouped(rest)} more, which --json lists` : "";
}

async function transformedAsText(model: Model, data: string, result: TransformedEvaluation): Promise<string> {
  const { table } = await import("./table.js");
  const names = Object.keys(result.metrics);
  const rows = result.transforms.map(({ kind, samples, before, after, changedPredictions }) => [
    kind,
    grouped(samples),
    ...names.flatMap((name) => [figure(before?.[name]), figure(after?.[name])]),
    grouped(changedPredictions),
  ]);
  return [
    heading(model, data, result),
    table([
      ["", ...names],
      ["all", ...names.map((name) => figure(result.metrics[name]))],
    ]),
    table([["", "applies to", ...names.flatMap((name) => [`${name} before`, "after"]), "other answers"], ...rows]),
  ].join("\n\n");
}
