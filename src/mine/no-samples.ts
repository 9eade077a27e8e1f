import { join } from "node:path";
import { grouped, plural, type Tally } from "../core/counting.js";
import { TreemillError } from "../core/errors.js";
import type { Counts } from "../dataset/manifest.js";
import { SKIPPED_FILE, type Skipped } from "../dataset/metadata.js";
import type { Language } from "../languages/language.js";

export function noSources(
  inputs: readonly string[],
  languages: readonly Language[],
  otherFiles: number,
): TreemillError {
  const extensions = languages.flatMap((language) => language.extensions).join(", ");
  const others = otherFiles > 0 ? `, only ${plural(otherFiles, "other file")}` : "";
  return new TreemillError(`No sample came out: there is no ${extensions} file in "${inputs.join('", "')}"${others}.`);
}

/** Says where everything went. `staging` holds the whole list of what was skipped. */
export function noSamples(
  { files, samples }: Counts,
  unit: string,
  examples: readonly Skipped[],
  staging: string,
): TreemillError {
  const reasons = (tally: Tally, verb: string, noun: string): string[] =>
    Object.entries(tally).map(([reason, amount]) => `  ${plural(amount, noun)} ${verb}: ${reason}`);
  const parsed = files.parsed + files.partlyParsed;
  const lines = [
    `No sample came out of ${plural(files.found, "file")}.`,
    ...reasons(files.skipped, "skipped", "file"),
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
