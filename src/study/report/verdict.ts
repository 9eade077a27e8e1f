import { plural } from "../../core/counting.js";
import { comparedParsers, metricTitle, scoredParsers, unlearnedRuns } from "./display-tables.js";
import type { ModelFigures } from "./types.js";

const MOST_PAIRS_NAMED = 6;
const CLEAR_WINS = 95;

type Figures = Omit<ModelFigures, "verdict">;

/** What the scores of one model allow a reader to conclude. */
export function verdictOn(model: Figures): string {
  const compared = comparedParsers(model);
  const unlearned = scoredParsers(model).filter((parser) => !compared.includes(parser));
  if (unlearned.length === 0) return rankingOf(model, compared);
  const faults = describeFaults(model, unlearned);
  if (compared.length === 0)
    return `The model learned nothing in ${faults}. So the parsers are not ranked. Train for more epochs, or on more data.`;
  const left = `The model learned nothing in ${faults}. So ${unlearned.length === 1 ? "that parser is" : "those parsers are"} not ranked.`;
  return `${left} ${compared.length === 1 ? `Only ${compared[0]} is left, so there is nothing to compare.` : rankingOf(model, compared)}`;
}

function describeFaults(model: Figures, parsers: readonly string[]): string {
  const runs = parsers.flatMap((parser) => unlearnedRuns(model, parser));
  const finished = model.parsers.reduce((sum, own) => sum + own.finished, 0);
  const collapsed = runs.filter(({ isCollapsed }) => isCollapsed).length;
  const constant = runs.filter(({ isCollapsed, beatsBaseline }) => !isCollapsed && beatsBaseline === false).length;
  const unchanged = runs.length - collapsed - constant;
  const faults = [
    collapsed > 0 && `${collapsed} collapsed to nearly one answer`,
    constant > 0 && `${constant} did not beat the best constant answer by more than chance`,
    unchanged > 0 && `${unchanged} did not beat the unchanged input by more than chance`,
  ];
  return `${runs.length} of ${plural(finished, "run")}, under ${parsers.join(", ")}: ${faults.filter(Boolean).join(", and ")}`;
}

function rankingOf({ metric, parsers, pairs, seedDeviation }: Figures, compared: readonly string[]): string {
  const title = metricTitle(metric);
  const ranked = parsers
    .filter(({ parser }) => compared.includes(parser))
    .flatMap(({ parser, mean }) => (mean[metric] == null ? [] : { parser, mean: mean[metric] }))
    .sort((one, other) => other.mean - one.mean);
  if (ranked.length === 0) return "No run finished.";
  const [best, worst] = [ranked[0], ranked[ranked.length - 1]];
  if (ranked.length === 1) return `Only ${best.parser} has a score, so there is nothing to compare.`;

  const [least, most] = [worst.mean.toFixed(1), best.mean.toFixed(1)];
  const range =
    least === most
      ? `Mean ${title} is ${most} under every ${compared.length < parsers.length ? "other " : ""}parser.`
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
  // Seeds may agree on a lead of one test sample, so the bootstrap must agree too.
  const clear = beyond.filter(({ difference, wins }) => (difference > 0 ? wins : 100 - wins) >= CLEAR_WINS);
  const named = clear
    .slice(0, MOST_PAIRS_NAMED)
    .map(({ parser, other, difference }) => (difference > 0 ? `${parser} beats ${other}` : `${other} beats ${parser}`));
  const unnamed = clear.length > named.length ? `, and ${plural(clear.length - named.length, "more pair")}` : "";
  const [unsure, within] = [beyond.length - clear.length, pairs.length - beyond.length];
  return [
    range,
    clear.length > 0 && `Beyond ${noise}: ${named.join(", ")}${unnamed}.`,
    unsure > 0 && `In ${plural(unsure, "pair")} the seeds agree, but other test samples could reverse the order.`,
    within > 0 && `The other ${within === 1 ? "pair is" : `${within} pairs are`} within the noise between seeds.`,
  ]
    .filter(Boolean)
    .join(" ");
}
