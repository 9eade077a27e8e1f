import { grouped, plural } from "../core/counting.js";
import {
  bothWays,
  comparedParsers,
  costRows,
  scoreRows,
  treeRows,
  winText,
  metricTitle,
} from "../study/report/display-tables.js";
import type { ModelFigures, StudyReport } from "../study/report/types.js";
import { table } from "./table.js";

export function summarizeStudy(report: StudyReport): string {
  const { parsers, samples, unit, models } = report;
  const left = samples.fromAnyParser - samples.common - samples.copies;
  const losses = parsers.flatMap(({ name, losses: { reasons } }) =>
    reasons.length > 0
      ? `  ${name} lacks ${reasons.map(({ count, reason }) => `${grouped(count)} (${reason})`).join(", ")}`
      : [],
  );
  const copies = samples.copies > 0 ? `, without ${grouped(samples.copies)} dropped as copies` : "";
  const heading = `${plural(parsers.length, "parser")} on the same ${plural(samples.common, unit)}${copies}.`;
  return [
    [left > 0 ? `${heading} Left out: ${grouped(left)}, listed in lost.jsonl.` : heading, ...losses].join("\n"),
    `Median trees\n${table(treeRows(report, "median"))}`,
    `Mining\n${table(costRows(report))}`,
    ...models.flatMap(summarizeModel),
  ].join("\n\n");
}

function summarizeModel(model: ModelFigures): string[] {
  const names = comparedParsers(model);
  const pairs = bothWays(model);
  // Columns go by number, since names would make the table too wide.
  const rows = names.map((parser, at) => [
    `${at + 1} ${parser}`,
    ...names.map(
      (other) => pairs.filter((pair) => pair.parser === parser && pair.other === other).map(winText)[0] ?? "-",
    ),
  ]);
  const header = ["", ...names.map((_, at) => String(at + 1))];
  const title = `How often the row beats the column on ${metricTitle(model.bootstrapMetric)} (* beyond the noise between seeds)`;
  return [
    `${model.name}, on the test holdout\n${table(scoreRows(model))}`,
    ...(names.length > 1 ? [`${title}\n${table([header, ...rows])}`] : []),
    model.verdict,
  ];
}
