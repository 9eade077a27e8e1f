import { grouped } from "../core/counting.js";
import type { Notices } from "../languages/parsers.js";
import { CommandModel, type CommandOptions } from "./command-model.js";
import type { Model } from "./model.js";
import type { PredictorOptions } from "./predictor.js";
import { kindOf } from "./registry.js";
import { readFingerprints } from "./saved/fingerprint-file.js";
import { readCard } from "./saved/read-card.js";
import { SavedModel } from "./saved/saved-model.js";

export type LoadOptions = Notices & PredictorOptions;

export interface ModelCommand extends CommandOptions {
  /** A line for the shell, or a program with its arguments. */
  readonly command: string | readonly string[];
}

/** Opens any model: a folder that `train` saved, or a program that answers JSON lines. Close it when done. */
export async function loadModel(folder: string, options?: LoadOptions): Promise<SavedModel>;
export async function loadModel(source: ModelCommand, options?: LoadOptions): Promise<CommandModel>;
export async function loadModel(source: string | ModelCommand, options?: LoadOptions): Promise<Model>;
export async function loadModel(source: string | ModelCommand, options: LoadOptions = {}): Promise<Model> {
  if (typeof source !== "string") return new CommandModel(source.command, source);
  const card = await readCard(source);
  const hasFingerprint = await readFingerprints(source, card);
  const opened = await kindOf(card.config).open(source, card, options);
  if (!opened.notes.metrics) {
    options.onWarning?.(
      `${source} has not finished its first epoch: its weights are those after ${grouped(opened.notes.steps)} steps. \`treemill train --resume\` goes on with it.`,
    );
  }
  return new SavedModel(source, card, opened, options, hasFingerprint);
}
