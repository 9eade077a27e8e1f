import type { Command } from "commander";
import { grouped, plural } from "../core/counting.js";
import type { ExportResult } from "../dataset/export/export-dataset.js";
import type { ExportOptions } from "../dataset/export/options.js";
import { exportedHoldouts } from "../dataset/export/target.js";
import { print, printJson } from "./output.js";
import { openProgressBar } from "./progress-bar.js";

const SECONDS_BETWEEN_LINES = 20;

interface ExportFlags extends ExportOptions {
  readonly json?: boolean;
}

export function addExport(program: Command): void {
  program
    .command("export")
    .description("write the files that the trainers of code2seq, code2vec or TreeLSTMs read")
    .argument("<dataset>", "a mined dataset with train, val and test")
    .requiredOption("--to <trainer>", "code2seq, code2vec, jetbrains-code2seq or embeddings-for-trees")
    .requiredOption(
      "-o, --output <prefix>",
      "what the files' paths start with, such as out/java; for JetBrains' trainers, a folder",
    )
    .option("--language <name>", "which language, where the dataset has several")
    .option("--max-contexts <number>", "the contexts that the model sees of a sample", Number)
    .option("--max-train-contexts <number>", "code2seq: the contexts kept of a training sample", Number)
    .option("--max-tokens <number>", "the size of the vocabulary of tokens", Number)
    .option("--max-paths <number>", "code2vec: the size of the vocabulary of paths", Number)
    .option("--max-labels <number>", "the size of the vocabulary of labels", Number)
    .option("--seed <number>", "decides the training order, and which contexts are kept", Number)
    .option("--force", "replace an earlier export")
    .option("--json", "print the result as JSON")
    .addHelpText("after", "\nThe limits default to those of the trainer's own preprocess.sh.")
    .action(run);
}

async function run(dataset: string, flags: ExportFlags): Promise<void> {
  const { exportDataset } = await import("../dataset/export/export-dataset.js");
  const bar = await openProgressBar(SECONDS_BETWEEN_LINES);
  const result = await exportDataset(dataset, flags, (done, total) =>
    bar.update(done, total, () => "exporting"),
  ).finally(bar.stop);
  if (flags.json) printJson(result);
  else print(asText(result));
}

function asText({ files, holdouts, vocabularies, configFile, settings, notes, command }: ExportResult): string {
  const areTrees = files.train.endsWith(".jsonl");
  const lines = exportedHoldouts.map((holdout) => {
    const { written, empty } = holdouts[holdout];
    const leftOut = empty > 0 ? `, leaving out ${grouped(empty)} with no ${areTrees ? "edge" : "context"}` : "";
    return `${files[holdout]}: ${plural(written, "sample")}${leftOut}`;
  });
  const { tokens, paths, labels } = vocabularies;
  lines.push(
    `${files.dict}: ${grouped(tokens)} token, ${grouped(paths)} ${areTrees ? "node type" : "path"} and ${grouped(labels)} label entries`,
    "",
  );
  const sign = configFile.endsWith(".py") ? " =" : ":";
  const changes = Object.entries(settings).map(([name, value]) => `  ${name}${sign} ${JSON.stringify(value)}`);
  if (changes.length > 0) lines.push(`In the trainer's ${configFile}, set:`, ...changes);
  lines.push(...notes, `To train, in its checkout:`, `  ${command.map(shellWord).join(" ")}`);
  return lines.join("\n");
}

function shellWord(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
