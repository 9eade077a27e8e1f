import { grouped, plural } from "../core/counting.js";
import { TreemillError } from "../core/errors.js";
import type { Intersection } from "./intersection.js";
import type { MinedParser } from "./mining.js";
import type { RunOutcome } from "./runs.js";

const MOST_SHRINKING = 0.01;

/** What makes the comparison less fair than it looks. */
export function fairnessWarnings(parsers: readonly MinedParser[], intersection: Intersection): string[] {
  const { byParser } = intersection;
  const relabelled = parsers.flatMap(({ name }, at) =>
    byParser[at].otherLabels > 0
      ? `Under ${name}, the label of ${plural(byParser[at].otherLabels, "sample")} is not the one under ${parsers[0].name}, so their scores measure different things.`
      : [],
  );
  const warnings = [...shrinkingWarnings(parsers, intersection), ...relabelled];
  if (new Set(parsers.map(({ speed }) => `${speed.threads} ${speed.processor}`)).size > 1) {
    warnings.push(
      "The parsers were timed on different processors or numbers of threads. `--remine all` times them alike.",
    );
  }
  return warnings;
}

/** A parser is blamed alone only for the samples that would come back without it. */
function shrinkingWarnings(parsers: readonly MinedParser[], { ids, byParser }: Intersection): string[] {
  const shareOf = (lost: number): number => lost / (lost + ids.length);
  const heavy = byParser
    .map(({ losses }, at) => ({ ...losses, name: parsers[at].name, ownShare: shareOf(losses.lostAlone) }))
    .filter(({ share }) => share > MOST_SHRINKING);
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  const warnings = heavy
    .filter(({ ownShare }) => ownShare > MOST_SHRINKING)
    .map(
      ({ name, ownShare, lostAlone, reasons }) =>
        `${name} shrinks the common set by ${percent(ownShare)}: it lacks ${plural(lostAlone, "sample")} that every other parser has. Its commonest reason is "${reasons[0].reason}".`,
    );
  const shared = heavy
    .filter(({ ownShare }) => ownShare <= MOST_SHRINKING)
    .map(({ name, share, reasons }) => `${name} (${percent(share)}, most often "${reasons[0].reason}")`);
  if (shared.length > 0)
    warnings.push(`The common set shrinks by samples that several parsers lack: ${shared.join(", ")}.`);
  return warnings;
}

/** Gives each warning once, and names the runs that gave it unless all did. */
export function trainingWarnings(runs: readonly RunOutcome[]): string[] {
  const finished = runs.filter((run) => "result" in run);
  return [...new Set(finished.flatMap(({ result }) => result.warnings))].map((warning) => {
    const own = finished.filter(({ result }) => result.warnings.includes(warning));
    const names = new Set(own.map(({ model, parser }) => `${model} on ${parser}`));
    return own.length === runs.length ? warning : `${[...names].join(", ")}: ${warning}`;
  });
}

export function nothingInCommon(parsers: readonly MinedParser[], { byParser }: Intersection): TreemillError {
  const lines = parsers.map(({ name, samples }, at) => {
    const reasons = byParser[at].losses.reasons.map(
      ({ reason, count, example }) =>
        `${grouped(count)} (${reason})${example.message ? `, as in ${example.id}: ${example.message}` : ""}`,
    );
    return `  ${name} has ${plural(samples, "sample")}${reasons.length > 0 ? `, and lacks others: ${reasons.join("; ")}` : ""}`;
  });
  const advice = parsers.every(({ samples }) => samples === 0)
    ? ["`treemill mine` with the same label and filters says where they went."]
    : [];
  return new TreemillError(["No sample came out of every parser.", ...lines, ...advice].join("\n"));
}
