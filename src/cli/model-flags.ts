// What the commands that use a saved model share.
import type { Command } from "commander";
import { grouped, plural } from "../core/counting.js";
import type { Skipped } from "../dataset/metadata.js";
import type { SourceOptions, SourceReport } from "../evaluate/source-samples.js";
import { columnRoles } from "../inputs/input.js";
import { backendChoices } from "../models/backends/registry.js";
import type { Unseen } from "../models/unseen.js";
import type { SavedModel } from "../models/saved/saved-model.js";
import { overridesOf, setOption } from "./config-flags.js";
import { say, warn } from "./output.js";
import { columnOption, columnOverrides, parseColumns } from "./column-flag.js";

export interface ModelFlags {
  readonly backend?: string;
  readonly column?: readonly string[];
  readonly references?: string;
  readonly set?: readonly string[];
  readonly json?: boolean;
}

export const BACKEND_HELP = `${backendChoices.join(", ")}; by default the best that is installed`;

export const AS_MINED_HELP = "give only the samples that a dataset of this source would hold, and just as it would";

export function addModelFlags(command: Command): Command {
  return command
    .option("--backend <name>", BACKEND_HELP)
    .addOption(columnOption(columnRoles))
    .addOption(setOption("a key of the model's mining config, as in encoding=latin1"))
    .option("--json", "print the result as JSON");
}

export async function withModel(
  folder: string,
  flags: ModelFlags,
  use: (model: SavedModel) => Promise<void>,
): Promise<void> {
  const { loadModel } = await import("../models/saved/saved-model.js");
  const { readsText } = await import("../models/saved/model-files.js");
  const { readCard } = await import("../models/saved/read-card.js");
  const isOnPairs = flags.references !== undefined || readsText(await readCard(folder));
  const mining = [...overridesOf({ set: flags.set }), ...columnOverrides(isOnPairs ? [] : flags.column)];
  const columns = parseColumns(isOnPairs ? flags.column : [], ["input", "reference", "id"]);
  const model = await loadModel(folder, { backend: flags.backend, mining, columns, onWarning: warn, onNotice: say });
  try {
    say(`Using ${model.description}`);
    await use(model);
  } finally {
    await model.close();
  }
}

export function warnOfSkipped({ id, path, reason, message }: Skipped): void {
  warn(`${id ?? path}: ${reason}: ${message}`);
}

export function describeUnseen({ words, unseenWords, labels, unseenLabels }: Unseen, withLabels = true): string {
  const share = (part: number, whole: number, noun: string): string =>
    `${grouped(part)} of ${plural(whole, noun)} (${((100 * part) / (whole || 1)).toFixed(1)}%)`;
  const ofLabels = withLabels ? ` and ${share(unseenLabels, labels, "label")}` : "";
  return `Not seen in training: ${share(unseenWords, words, "input word")}${ofLabels}`;
}

/** Tells of what is skipped as it comes, and accounts for the rest at the end. */
export function reportSources(model: SavedModel, asMined?: boolean): SourceOptions & { report?: SourceReport } {
  const options: ReturnType<typeof reportSources> = {
    asMined,
    onSkipped: warnOfSkipped,
    onReport(report) {
      options.report = report;
      const dropped = Object.entries(report.dropped).map(
        ([reason, count]) => `; ${grouped(count)} left out: ${reason}`,
      );
      const samples = plural(
        report.samples,
        model.card.unit === "function" && !model.card.config.reverse ? "function" : "sample",
      );
      say(
        `Read ${samples} in ${plural(report.files, report.noun)}${dropped.join("")}. ${describeUnseen(report.unseen, false)}.`,
      );
    },
  };
  return options;
}

/** By class, as JSON has them. */
export function byClass(
  classes: readonly string[] = [],
  probabilities?: Float32Array,
): Record<string, number> | undefined {
  return probabilities && Object.fromEntries(classes.map((label, at) => [label, probabilities[at]]));
}
