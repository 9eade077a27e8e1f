import { grouped, plural } from "../../core/counting.js";
import { TreemillError } from "../../core/errors.js";
import type { Losses } from "../../report/study/types.js";
import type { Intersection } from "./intersection.js";
import type { MinedParser } from "./mining.js";

const MOST_SHRINKING = 0.01;

/** What makes the comparison less fair than it looks. */
export function fairnessWarnings(
  parsers: readonly MinedParser[],
  { shares }: Intersection,
  losses: readonly Losses[],
): string[] {
  const warnings = parsers.flatMap(({ name }, at) => {
    const { lost, share, reasons } = losses[at];
    const { otherLabels } = shares[at];
    const shrinking = (): string =>
      `${name} shrinks the common set by ${(100 * share).toFixed(1)}%: it lacks ${plural(lost, "sample")} that another parser has. The commonest reason is "${reasons[0].reason}".`;
    return [
      ...(share > MOST_SHRINKING ? [shrinking()] : []),
      ...(otherLabels > 0
        ? [
            `Under ${name}, the label of ${plural(otherLabels, "sample")} is not the one under ${parsers[0].name}, so their scores measure different things.`,
          ]
        : []),
    ];
  });
  if (new Set(parsers.map(({ speed }) => `${speed.threads} ${speed.processor}`)).size > 1) {
    warnings.push(
      "The parsers were timed on different processors or numbers of threads. Pass --force to time them alike, which trains the models anew too.",
    );
  }
  return warnings;
}

export function nothingInCommon(parsers: readonly MinedParser[], losses: readonly Losses[]): TreemillError {
  const lines = parsers.map(({ name, samples }, at) => {
    const reasons = losses[at].reasons.map(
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
