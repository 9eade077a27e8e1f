import type { Command } from "commander";
import { grouped, plural } from "../core/counting.js";
import { UsageError } from "../core/errors.js";
import type { Evaluation } from "../evaluate/evaluate.js";
import { labelText } from "../metrics/label-text.js";
import type { SavedModel } from "../models/saved/saved-model.js";
import { checkWritable, replaceFile } from "../runtime/replace-file.js";
import { countFrom } from "./config-flags.js";
import type { TextFlags } from "./evaluate-text.js";
import { addModelFlags, byClass, describeUnseen, warnOfSkipped, withModel } from "./model-flags.js";
import { figure, print, printJson, say, warn } from "./output.js";
import { addCommandFlags, addRewriteFlags, MODEL_HELP, splitArguments, withAnyModel } from "./probe-flags.js";
import { openProgressBar } from "./progress-bar.js";

interface Flags extends TextFlags {
  readonly beam?: number;
}

const SECONDS_BETWEEN_LINES = 20;
const MOST_CLASSES_SHOWN = 30;
const LONGEST_ANSWER_SHOWN = 40;

export function addEvaluate(program: Command): void {
  const command = program
    .command("evaluate")
    .description("score a model on a dataset's holdout, on source code, or on pairs of texts")
    .argument("[model]", MODEL_HELP)
    .argument("[data]", "a mined dataset, or a folder, file, archive or table")
    .option("--references <file>", "the answers, where <data> has an input a line")
    .option("--holdout <name>", "by default test, or everything where there is no split")
    .option("--metric <names...>", "any that `treemill score --help` lists; by default a few that suit the model")
    .option("--transform <kinds...>", "score each kind of `treemill transform` on the samples that it applies to")
    .option("--beam <width>", "decode by beam search; by default greedily, and for seq2seq 5 wide", countFrom(1))
    .option("-o, --output <file>", "keep each sample's prediction, as JSONL");
  addModelFlags(addCommandFlags(addRewriteFlags(command))).action(async () => {
    const [flags, [folder, [data]]] = [command.opts<Flags>(), splitArguments(command, 1)];
    if (folder !== undefined && !flags.transform) return withModel(folder, flags, (model) => run(model, data, flags));
    if (flags.beam !== undefined) throw new UsageError("--beam goes with neither --transform nor --model-command.");
    const { evaluateText } = await import("./evaluate-text.js");
    return withAnyModel(folder, flags, (model) => evaluateText(model, data, flags));
  });
}

async function run(model: SavedModel, data: string, flags: Flags): Promise<void> {
  if (flags.output !== undefined) await checkWritable(flags.output);
  const { evaluate } = await import("../evaluate/evaluate.js");
  const bar = await openProgressBar(SECONDS_BETWEEN_LINES);
  const evaluation = await evaluate(model, data, {
    holdout: flags.holdout,
    metrics: flags.metric?.flatMap((names) => names.split(",")),
    references: flags.references,
    language: flags.language,
    beam: flags.beam,
    onWarning: warn,
    onSkipped: warnOfSkipped,
    onProgress: ({ done, total }) =>
      total && bar.update(done, total, () => `${grouped(done)}/${plural(total, "sample")}`),
  }).finally(bar.stop);

  const { predictions, ...summary } = evaluation;
  if (flags.output !== undefined) {
    const { classes, card } = model;
    const isText = (await import("../models/saved/model-files.js")).writesText(card);
    function* lines(): Generator<string> {
      for (const own of predictions) {
        // `score` takes these, since it cannot tell a label from text.
        const texts = !isText && { referenceText: labelText(own.reference), predictionText: labelText(own.prediction) };
        yield `${JSON.stringify({ ...own, probabilities: byClass(classes, own.probabilities), ...texts })}\n`;
      }
    }
    await replaceFile(flags.output, lines());
    say(`Wrote ${plural(predictions.length, "prediction")} to ${flags.output}`);
  }
  if (flags.json) printJson({ model: model.card.config.name, backend: model.backend, ...summary });
  else print(await asText(model, data, evaluation));
}

async function asText(
  model: SavedModel,
  data: string,
  { holdout, samples, metrics, baseline, perClass, unseen }: Evaluation,
): Promise<string> {
  const { table } = await import("./table.js");
  const names = Object.keys(metrics);
  const parts = [
    `${plural(samples, "sample")} of ${data}${holdout === "data" ? "" : ` (${holdout})`}, by ${model.description}`,
    table([
      ["", ...names],
      [model.card.config.name, ...names.map((name) => figure(metrics[name]))],
      [`always ${brief(baseline.label)}`, ...names.map((name) => figure(baseline.metrics[name]))],
    ]),
  ];
  if (perClass) {
    const shown = perClass.toSorted((one, other) => other.support - one.support).slice(0, MOST_CLASSES_SHOWN);
    const rows = shown.map(({ label, support, precision, recall, f1, auc }) => [
      label,
      grouped(support),
      ...[precision, recall, f1, auc].map(figure),
    ]);
    const rest = perClass.length - shown.length;
    const note = rest > 0 ? `\nand ${grouped(rest)} more, which --json lists` : "";
    parts.push(table([["class", "samples", "precision", "recall", "f1", "auc"], ...rows]) + note);
  }
  return [...parts, `${describeUnseen(unseen)}.`].join("\n\n");
}

function brief(answer: string): string {
  const line = answer.replace(/\s+/g, " ");
  return line.length > LONGEST_ANSWER_SHOWN ? `${line.slice(0, LONGEST_ANSWER_SHOWN)}...` : line;
}
