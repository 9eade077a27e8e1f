import { plural } from "../../core/counting.js";
import { metricTitle } from "./titles.js";
import type { ModelFigures } from "./types.js";

const MOST_PAIRS_NAMED = 6;

/** What the scores of one model allow a reader to conclude. */
export function verdictOn({ metric, parsers, pairs, seedDeviation }: Omit<ModelFigures, "verdict">): string {
  const title = metricTitle(metric);
  const ranked = parsers
    .flatMap(({ parser, mean }) => (mean[metric] == null ? [] : { parser, mean: mean[metric] }))
    .sort((one, other) => other.mean - one.mean);
  if (ranked.length === 0) return "No run finished.";
  const [best, worst] = [ranked[0], ranked[ranked.length - 1]];
  if (ranked.length === 1) return `Only ${best.parser} has a score, so there is nothing to compare.`;

  const [least, most] = [worst.mean.toFixed(1), best.mean.toFixed(1)];
  const range =
    least === most
      ? `Mean ${title} is ${most} under every parser.`
      : `Mean ${title} runs from ${least} (${worst.parser}) to ${most} (${best.parser}).`;
  if (seedDeviation === null) {
    return `${range} With one run each, the noise between seeds is unknown, and may be all of that. Add seeds before you conclude anything.`;
  }
  const noise = `the noise between seeds (a deviation of ${seedDeviation.toFixed(2)})`;
  const beyond = pairs
    .filter(({ isBeyondNoise }) => isBeyondNoise)
    .sort((one, other) => Math.abs(other.difference) - Math.abs(one.difference));
  if (beyond.length === 0) {
    const subject = pairs.length === 1 ? "The difference is" : "All differences are";
    return `${range} ${subject} within ${noise}: these runs do not show that any parser is better.`;
  }
  const named = beyond
    .slice(0, MOST_PAIRS_NAMED)
    .map(({ parser, other, difference }) => (difference > 0 ? `${parser} beats ${other}` : `${other} beats ${parser}`));
  const unnamed = beyond.length > named.length ? `, and ${plural(beyond.length - named.length, "more pair")}` : "";
  const within = pairs.length - beyond.length;
  const rest = within > 0 ? ` The other ${within === 1 ? "pair is" : `${within} pairs are`} within it.` : "";
  return `${range} Beyond ${noise}: ${named.join(", ")}${unnamed}.${rest}`;
}
