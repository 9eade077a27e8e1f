// What the pages and the terminal both say.
import { grouped, plural } from "../../core/counting.js";
import type { AttackReport, ReduceReport } from "./types.js";

export function describeReduction({ samples, algorithm, means, outOfBudget }: ReduceReport): string {
  const each = `${means.candidates.toFixed(0)} candidates, ${means.modelCalls.toFixed(0)} model calls and ${means.seconds.toFixed(2)} s`;
  const cut = outOfBudget > 0 ? ` ${grouped(outOfBudget)} ran out of budget.` : "";
  return `${plural(samples, "program")}, reduced by ${algorithm}. On average: ${means.removed.toFixed(1)}% of the tokens removed, with ${each}.${cut}`;
}

export function describeAttack({ metric, threshold, budget }: AttackReport): string {
  const success =
    threshold === null
      ? "a changed class"
      : `a fall of ${Math.round(100 * threshold)}% or more in a sample's ${metric}`;
  return `A success is ${success}, within ${grouped(budget)} queries. Samples that are wrong already, or have nothing to rename, are not attacked.`;
}

/** With a header. */
export function attackTable({ metric, rows }: AttackReport): string[][] {
  return [
    [
      "inputs",
      "search",
      "names",
      "samples",
      "attacked",
      `${metric} before`,
      "after",
      "success",
      "mean queries",
      "out of budget",
    ],
    ...rows.map((row) => [
      ...[
        row.inputs,
        row.search,
        row.names,
        grouped(row.samples),
        grouped(row.attacked),
        row.before.toFixed(1),
        row.after.toFixed(1),
      ],
      row.successRate === null ? "-" : `${row.successRate.toFixed(1)}%`,
      (row.queries / (row.attacked || 1)).toFixed(1),
      grouped(row.outOfBudget),
    ]),
  ];
}
