import { relative } from "node:path";
import type { Command } from "commander";
import type { SourcePrediction } from "../evaluate/predict.js";
import type { Attended } from "../models/model.js";
import type { SavedModel } from "../models/saved/saved-model.js";
import { replaceFile } from "../runtime/replace-file.js";
import { EMPTY_TOKEN } from "../tree/tree.js";
import { countFrom } from "./config-flags.js";
import { addModelFlags, AS_MINED_HELP, byClass, reportSources, withModel, type ModelFlags } from "./model-flags.js";
import { print, printEach, printJson, say } from "./output.js";
import { addCommandFlags, MODEL_HELP, splitArguments } from "./probe-flags.js";

interface Flags extends ModelFlags {
  readonly top: number;
  readonly beam?: number;
  readonly attention: number;
  readonly asMined?: boolean;
  readonly output?: string;
}

export function addPredict(program: Command): void {
  const command = program
    .command("predict")
    .description("predict a label for each function in source code, or an answer for each line or row of text")
    .argument("[model]", MODEL_HELP)
    .argument("[sources...]", "files, folders, archives and tables")
    .option("-k, --top <count>", "how many labels to give", countFrom(1), 3)
    .option(
      "--beam <width>",
      "how many partial labels to keep; by default the model's own, or as many as --top",
      countFrom(1),
    )
    .option("--attention <count>", "how many of the contexts or nodes most attended to to give", countFrom(0), 3)
    .option("--as-mined", AS_MINED_HELP)
    .option("-o, --output <file>", "write JSONL there");
  addModelFlags(addCommandFlags(command)).action(async () => {
    const [flags, [folder, sources]] = [command.opts<Flags>(), splitArguments(command)];
    if (folder !== undefined) return withModel(folder, flags, (model) => run(model, sources, flags));
    return (await import("./command-answers.js")).answerByCommand("predictions", sources, flags);
  });
}

async function run(model: SavedModel, sources: string[], flags: Flags): Promise<void> {
  const { predict } = await import("../evaluate/predict.js");
  const reporting = reportSources(model, flags.asMined);
  const { top, beam, attention: attended, output } = flags;
  const results = predict(model, sources, { ...reporting, top, beam, attended });
  const plain = (result: SourcePrediction): object => ({
    ...result,
    probabilities: byClass(model.classes, result.probabilities),
  });
  const about = { model: model.card.config.name, backend: model.backend };

  if (output !== undefined) {
    async function* lines(): AsyncGenerator<string> {
      for await (const result of results) yield `${JSON.stringify(plain(result))}\n`;
    }
    await replaceFile(output, lines());
    if (flags.json) printJson({ ...about, ...reporting.report, output });
    else say(`Wrote ${output}`);
  } else if (flags.json) {
    const predictions: object[] = [];
    for await (const result of results) predictions.push(plain(result));
    printJson({ ...about, ...reporting.report, predictions });
  } else {
    await printEach(results, (result) => print(asText(result)));
  }
}

function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`.padStart(8);
}

function asText({ file, range, name, input, candidates, attended = [] }: SourcePrediction): string {
  const nearby = relative(".", file);
  const subject = name ?? input?.split("\n")[0];
  return [
    `${nearby.startsWith("..") ? file : nearby}${subject === undefined ? "" : `:${range.start.l}  ${subject}`}`,
    ...candidates.map(({ prediction, score }) => `${percent(score)}  ${prediction}`),
    ...(attended.length > 0 ? ["  attending to"] : []),
    ...attended.map((item) => `${percent(item.weight)}  ${describe(item)}`),
    "",
  ].join("\n");
}

function describe({ context, node, word, ranges = [] }: Attended): string {
  if (word !== undefined) return word;
  const lines = [...new Set(ranges.map(({ start }) => start.l))];
  const place = `(${lines.length > 1 ? "lines" : "line"} ${lines.join(" and ")})`;
  if (context) return `${context.start} [${context.path.join(" > ")}] ${context.end} ${place}`;
  return `${node?.typeLabel}${node?.token === EMPTY_TOKEN ? "" : ` ${node?.token}`} ${place}`;
}
