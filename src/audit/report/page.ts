import { grouped, plural } from "../../core/counting.js";
import { htmlTable, markup, wholePage, type HtmlContent, type Html } from "../../report/html.js";
import { figure } from "../../report/plot.js";
import { findingsOf } from "./findings.js";
import { againstCeilingPlot, distributionPlot } from "./plots.js";
import type { AuditedSample, AuditReport } from "./types.js";

const MOST_ROWS = 30;
const LONGEST_EXCERPT = 300;

export async function auditPage(report: AuditReport, samples: readonly AuditedSample[]): Promise<string> {
  const { train, test, predictions, copyable, warnings } = report;
  const above = new Set(predictions?.aboveCeiling);
  const plots = [
    await figure(
      distributionPlot(samples),
      "The ceiling of a sample is the best BLEU that any training answer has against its answer.",
    ),
    predictions &&
      (await figure(
        againstCeilingPlot(samples, (sample) => above.has(sample)),
        "Above the line, the model did better than any training answer. A larger mark is more samples.",
      )),
  ];
  const copied = samples.filter(({ copies }) => copies.input ?? copies.answer);
  return wholePage(
    `Audit: ${test.name}`,
    markup`<h1>Dataset audit</h1>
<p>${plural(test.samples, "test sample")} of <code>${test.name}</code>, against ${plural(train.samples, "training sample")} of <code>${train.name}</code>.</p>
<ul class="findings">${findingsOf(report).map(([title, text]) => markup`<li><b>${title}:</b> ${text}</li>`)}</ul>
${warnings.map((warning) => markup`<p class="warning">${warning}</p>`)}
<h2>The ceiling</h2>
<div class="beside">${plots}</div>
${predictions && listing("Above the ceiling", predictions.aboveCeiling, ["Prediction", "BLEU"], againstCeiling)}
${listing("Copies of training samples", copied, ["In training"], whereCopied)}
${
  copyable &&
  listing(
    "Answers in their input",
    samples.filter((sample) => sample.copyable),
    ["How"],
    (sample) => [sample.copyable],
  )
}
<p class="note">Written by treemill ${report.audit.treemill}. The same figures are in <code>report.json</code>, and every test sample is in <code>samples.jsonl</code>.</p>`,
  );
}

function listing(
  title: string,
  samples: readonly AuditedSample[],
  columns: readonly string[],
  cellsOf: (sample: AuditedSample) => HtmlContent[],
): Html {
  if (samples.length === 0) return markup`<h2>${title}</h2><p>None.</p>`;
  const hasInputs = samples[0].input !== undefined;
  const header = ["Sample", ...(hasInputs ? ["Input"] : []), "Answer", ...columns];
  const rows = samples
    .slice(0, MOST_ROWS)
    .map((sample) => [
      markup`<code class="excerpt">${sample.id}</code>`,
      ...(sample.input === undefined ? [] : [excerpt(sample.input)]),
      markup`${(sample.answers ?? [sample.answer]).map((answer, at) => markup`${at > 0 && markup`<br>`}${excerpt(answer)}`)}`,
      ...cellsOf(sample),
    ]);
  const rest =
    samples.length > MOST_ROWS && markup`<p class="note">The first ${MOST_ROWS} of ${grouped(samples.length)}.</p>`;
  return markup`<h2>${title}</h2>${rest}${htmlTable([header, ...rows], header.length)}`;
}

function excerpt(text: string): Html {
  return markup`<code class="excerpt">${text.slice(0, LONGEST_EXCERPT)}${text.length > LONGEST_EXCERPT && " …"}</code>`;
}

function againstCeiling({ prediction = "", score = 0, ceiling, copyable }: AuditedSample): HtmlContent[] {
  const notes = markup`<small class="unbroken">ceiling ${ceiling.toFixed(1)}${copyable && markup`<br>copyable`}</small>`;
  return [excerpt(prediction), markup`${score.toFixed(1)}<br>${notes}`];
}

function whereCopied({ copies }: AuditedSample): HtmlContent[] {
  const parts = copies.both ? { sample: copies.both } : copies;
  return [
    Object.entries(parts).map(([part, copy]) => copy && markup`${part}, ${copy.kind}: <code>${copy.id}</code><br>`),
  ];
}
