import type { Input } from "../inputs/input.js";
import { Inputs } from "../inputs/inputs.js";
import type { InputOptions } from "../inputs/source.js";
import type { Language } from "../languages/language.js";
import { noSources } from "./no-samples.js";
import type { Settings } from "./settings/types.js";
import { checkEnoughProjects, keepsProjects } from "./split/split.js";
import type { Steps } from "./steps.js";

export function readingOptions(settings: Settings, { label }: Steps, languages: readonly Language[]): InputOptions {
  const { include, exclude, columns, encoding, limits, split } = settings;
  const needsLabels = label.step.unit === "row";
  return {
    languages,
    include,
    exclude,
    columns,
    encoding,
    maxFileBytes: limits.maxFileBytes,
    needsLabels,
    poolsHoldouts: split !== null,
  };
}

/** Opens the inputs, and throws for the problems that can be seen before any parsing. */
export async function openInputs(
  given: readonly Input[],
  options: InputOptions,
  { split }: Settings,
  { label }: Steps,
): Promise<Inputs> {
  const inputs = await Inputs.open(given, options);
  if (inputs.isEmpty) throw noSources(given, options.languages, inputs.leftovers);
  if (inputs.leftovers.isPooled)
    inputs.leftovers.warnings.push("The input has holdouts of its own. `split` pools them, and makes new ones.");
  if (split && inputs.tables === 0 && inputs.listed.length > 0) {
    const projects = [...new Set(inputs.listed.flatMap(({ project }) => project ?? []))];
    // If the label has classes, they may turn out to be the projects, so `auto` cannot be judged yet.
    if (keepsProjects(split, projects.length > 0, label.step.classOf !== undefined))
      checkEnoughProjects(projects, split);
  }
  return inputs;
}
