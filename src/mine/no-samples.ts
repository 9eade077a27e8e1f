import { join } from "node:path";
import { grouped, plural, type Counter } from "../core/counting.js";
import { TreemillError } from "../core/errors.js";
import type { Counts } from "../dataset/manifest.js";
import { SKIPPED_FILE, type Skipped } from "../dataset/metadata.js";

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
    ...reasons(files.leftOut ?? {}, "left out", noun),
    ...reasons(files.skipped, "skipped", noun),
    ...(samples.found === 0 && parsed > 0 ? [`  no ${unit} was found in the ${grouped(parsed)} that parsed`] : []),
    ...reasons(samples.dropped, "dropped", unit),
    ...reasons(samples.skipped, "skipped", unit),
  ];
  if (files.leftOut) lines.push("To mine the files that were left out, pass --set 'leaveOut=[]'.");
  if (examples.length > 0) lines.push(`From ${join(staging, SKIPPED_FILE)}:`);
  // A row is listed both as partly parsed and as a lost sample.
  lines.push(...new Set(examples.map(({ id, path, message }) => `  ${id ?? path}: ${message}`)));
  return new TreemillError(lines.join("\n"));
}
