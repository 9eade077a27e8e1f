import { join } from "node:path";
import { grouped, plural, type Counter } from "../core/counting.js";
import { TreemillError } from "../core/errors.js";
import type { Counts } from "../dataset/manifest.js";
import { SKIPPED_FILE, type Skipped } from "../dataset/metadata.js";
import type { Language } from "../languages/language.js";
import { pathOf, type Input } from "../inputs/input.js";
import type { Leftovers } from "../inputs/source.js";

const MOST_LANGUAGES_SPELLED = 4;

export function noSources(
  inputs: readonly Input[],
  languages: readonly Language[],
  { otherFiles, excluded }: Leftovers,
): TreemillError {
  const extensions = languages.flatMap((language) => language.extensions);
  const wanted = languages.length > MOST_LANGUAGES_SPELLED ? "source" : extensions.join(", ");
  const others = otherFiles > 0 ? `, only ${plural(otherFiles, "other file")}` : "";
  return new TreemillError(
    [
      `No sample came out: there is no ${wanted} file in "${inputs.map(pathOf).join('", "')}"${others}.`,
      excluded > 0 &&
        `Files and folders left out by include or exclude, or as .git or node_modules: ${grouped(excluded)}.`,
      otherFiles > 0 &&
        "An archive or a table is read only when it is named as an input, such as data/*.jsonl, and not from inside an archive.",
    ]
      .filter(Boolean)
      .join(" "),
  );
}

/** Lists why each file and sample was lost. The folder `staging` holds the whole list. */
export function noSamples(
  { files, samples }: Counts,
  unit: string,
  noun: string,
  examples: readonly Skipped[],
  staging: string,
): TreemillError {
  const reasons = (counter: Counter, verb: string, noun: string): string[] =>
    Object.entries(counter).map(([reason, amount]) => `  ${plural(amount, noun)} ${verb}: ${reason}`);
  const parsed = files.parsed + files.partlyParsed;
  const lines = [
    `No sample came out of ${plural(files.found, noun)}.`,
    ...reasons(files.skipped, "skipped", noun),
    ...(samples.found === 0 && parsed > 0 ? [`  no ${unit} was found in the ${grouped(parsed)} that parsed`] : []),
    ...reasons(samples.dropped, "dropped", unit),
    ...reasons(samples.skipped, "skipped", unit),
  ];
  if (examples.length > 0) {
    lines.push(
      `From ${join(staging, SKIPPED_FILE)}:`,
      ...examples.map(({ id, path, message }) => `  ${id ?? path}: ${message}`),
    );
  }
  return new TreemillError(lines.join("\n"));
}
