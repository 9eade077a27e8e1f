import { grouped, plural } from "../../core/counting.js";
import type { AuditReport } from "./types.js";

/** What the page and the terminal both say: a title and its text. */
export function findingsOf({ test, copies, copyable, ceiling, predictions }: AuditReport): [string, string][] {
  const share = (count: number): string => `${grouped(count)} (${((100 * count) / test.samples).toFixed(1)}%)`;
  const kinds = ({ exact, near }: AuditReport["copies"]["answer"]): string =>
    `${share(exact)} exactly and ${share(near)} nearly.`;
  const findings: [string, string | undefined][] = [
    ["Inputs that are in training", copies.input && kinds(copies.input)],
    ["Answers that are in training", kinds(copies.answer)],
    ["Whole samples that are in training", copies.both === undefined ? undefined : `${share(copies.both)}.`],
    [
      "Answers that can be copied from the input",
      copyable &&
        `${share(copyable.verbatim)} word for word, and ${share(copyable.inOrder)} mostly. Answering with the input scores ${copyable.score.toFixed(2)}.`,
    ],
    [
      "BLEU ceiling",
      `${ceiling.score.toFixed(2)} by bleu-conala. It is 0 for ${share(ceiling.zeros)}, and 100 for ${share(ceiling.perfect)}.`,
    ],
    [
      "Predictions",
      predictions &&
        `${predictions.score.toFixed(2)}, with ${share(predictions.zeros)} at 0 and ${share(predictions.aboveCeiling.length)} above their ceiling. On the ${plural(predictions.clean.samples, "sample")} that no copying helps: ${predictions.clean.score?.toFixed(2) ?? "none"}.`,
    ],
  ];
  return findings.filter((finding): finding is [string, string] => finding[1] !== undefined);
}
