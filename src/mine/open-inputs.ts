import { classSpeller } from "../core/classes.js";
import { grouped, plural } from "../core/counting.js";
import { TreemillError, UsageError } from "../core/errors.js";
import { pathOf, type Input } from "../inputs/input.js";
import { Inputs } from "../inputs/inputs.js";
import type { InputOptions, Leftovers } from "../inputs/source.js";
import type { Language } from "../languages/language.js";
import { languagesFor } from "./parser-choice.js";
import type { Settings, Config } from "./settings/types.js";
import { checkEnoughProjects, keepsProjects } from "./split/split.js";
import type { Steps } from "./steps.js";

const MOST_LANGUAGES_SPELLED = 4;

export function readingOptions(settings: Settings, { label }: Steps, languages: readonly Language[]): InputOptions {
  const { include, exclude, columns, carry, encoding, split } = settings;
  const { maxFileBytes } = settings.limits;
  const needsLabels = label.step.unit === "row";
  const spellClass = needsLabels && !settings.label.normalize ? classSpeller() : undefined;
  const poolsHoldouts = split !== null;
  return {
    languages,
    include,
    exclude,
    columns,
    carry,
    encoding,
    maxFileBytes,
    needsLabels,
    spellClass,
    poolsHoldouts,
  };
}

/** Opens the inputs, and throws for the problems that can be seen before any parsing. */
export async function openInputs(
  config: Settings & Pick<Config, "input">,
  steps: Steps,
  options = readingOptions(config, steps, languagesFor(config)),
): Promise<Inputs> {
  const { input, split } = config;
  const inputs = await Inputs.open(input, options);
  if (inputs.isEmpty) throw noSources(input, options.languages, inputs.leftovers);
  if (config.carry && inputs.tables === 0)
    throw new UsageError("`carry` names columns of a table, and no input is one. Leave it out.");
  if (inputs.leftovers.isPooled)
    inputs.leftovers.warnings.push("The input has holdouts of its own. `split` pools them, and makes new ones.");
  if (split && inputs.tables === 0 && inputs.listed.length > 0) {
    const projects = [...new Set(inputs.listed.flatMap(({ project }) => project ?? []))];
    // If the label has classes, they may turn out to be the projects, so `auto` cannot be judged yet.
    if (keepsProjects(split, projects.length > 0, steps.label.step.classOf !== undefined))
      checkEnoughProjects(projects, split);
  }
  return inputs;
}

export function noSources(inputs: readonly Input[], mined: readonly Language[], leftovers: Leftovers): TreemillError {
  const { otherFiles, excluded } = leftovers;
  const extensions = mined.flatMap((language) => language.extensions);
  const wanted = mined.length > MOST_LANGUAGES_SPELLED ? "source" : extensions.join(", ");
  const others = otherFiles > 0 ? `, only ${plural(otherFiles, "other file")}` : "";
  const sentences = [
    `No sample came out: there is no ${wanted} file in "${inputs.map(pathOf).join('", "')}"${others}.`,
    excluded > 0 &&
      `Files and folders left out by include or exclude, or as .git or node_modules: ${grouped(excluded)}.`,
    otherFiles > 0 &&
      "An archive or a table is read only when it is named as an input, such as data/*.jsonl, and not from inside an archive.",
  ];
  return new TreemillError(sentences.filter(Boolean).join(" "));
}
