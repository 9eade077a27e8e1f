import { messageOf, SkipError, TreemillError } from "../core/errors.js";
import { findNamed } from "../core/names.js";
import type { Step, StepConfig } from "../core/step.js";
import type { Storage } from "../dataset/storage.js";
import type { Filter } from "./filters/filter.js";
import type { Label } from "./labels/label.js";
import { addPlugin, builtInSteps } from "./plugins.js";
import type { Settings } from "./settings/types.js";

export interface Configured<Definition> {
  readonly step: Definition;
  readonly options: StepConfig;
}

export interface Steps {
  readonly label: Configured<Label>;
  readonly filters: readonly Configured<Filter>[];
  readonly storages: readonly Configured<Storage>[];
}

/** Joins each step that resolved settings name to its code. */
export async function loadSteps(settings: Settings): Promise<Steps> {
  let registry = builtInSteps;
  for (const plugin of settings.plugins) registry = await addPlugin(registry, plugin);
  const find = <Definition extends Step>(options: StepConfig, steps: readonly Definition[]): Configured<Definition> => {
    const step = findNamed(options.name, steps);
    if (!step) throw new TreemillError(`No plugin has the step "${options.name}" any longer.`);
    return { step, options };
  };
  return {
    label: find(settings.label, registry.labels),
    filters: settings.filters.map((filter) => find(filter, registry.filters)),
    storages: [settings.storage].flat().map((storage) => find(storage, registry.storages)),
  };
}

/** Wraps an error from a step's own code, so that it names the step and the sample. A SkipError stays as it is. */
export function stepFailure(step: Label | Filter | Storage, sampleId: string, error: unknown): Error {
  if (error instanceof SkipError) return error;
  const message = `The ${step.kind} "${step.name}" failed on ${sampleId}: ${messageOf(error)}`;
  return new TreemillError(message, { cause: error });
}
