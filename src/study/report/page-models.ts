import { grouped } from "../../core/counting.js";
import { RESAMPLES } from "../../metrics/statistics/bootstrap.js";
import { learnedNothing } from "../../models/verdict-text.js";
import { folded, htmlTable, markup, type Html } from "../../report/html.js";
import { figure } from "../../report/plot.js";
import { comparedParsers, scoredParsers, scoreRows, metricTitle } from "./display-tables.js";
import { seedsPlot, sizePlot, winsPlot } from "./plots.js";
import { NOISE_SIGNIFICANCE, type ModelFigures, type StudyReport } from "./types.js";

export async function modelSection(model: ModelFigures, report: StudyReport): Promise<Html> {
  const scored = scoredParsers(model).length;
  const compared = comparedParsers(model).length;
  const winsCaption = `How often the row beats the column on ${metricTitle(model.bootstrapMetric)}, in ${grouped(RESAMPLES)} resamples of the test set for each pair of seeds. A star marks a difference in ${metricTitle(model.metric)} beyond the noise between seeds.`;
  const plots = [
    scored > 0 && (await figure(seedsPlot(model), "A dot is one seed, and the tick is their mean.")),
    compared > 1 && (await figure(winsPlot(model), winsCaption)),
    compared > 1 &&
      (await figure(
        sizePlot(model, report),
        "Score against tree size. A mark is a parser's mean, and its line spans the seeds.",
      )),
  ];
  const failures = model.runs.map(
    (run) =>
      run.status === "failed" &&
      markup`<p class="failure"><b>${run.parser}, seed ${run.seed}, failed.</b> ${run.error}</p>`,
  );
  return markup`<h3>${model.name}</h3>
${failures}
${htmlTable(scoreRows(model))}
<p class="note">Mean ± standard deviation over seeds, on ${grouped(report.samples.holdouts.test ?? 0)} test samples.</p>
<div class="beside">${plots}</div>
${compared > 1 && folded("Each pair of parsers", pairsTable(model))}
${folded("Each run", runsTable(model))}`;
}

function pairsTable({ pairs, metric }: ModelFigures): Html {
  const rows = pairs.map(({ parser, other, wins, difference, p, isBeyondNoise }) => [
    parser,
    other,
    `${wins.toFixed(1)}%`,
    difference.toFixed(2),
    p === null ? "-" : p < 0.001 ? "<0.001" : p.toFixed(3),
    isBeyondNoise === null ? "unknown" : isBeyondNoise ? "beyond" : "within",
  ]);
  return markup`${htmlTable([["Parser", "Against", "Wins", `Difference in ${metricTitle(metric)}`, "p", "Seed noise"], ...rows], 2)}
<p class="note">p is from a t-test on the seeds' scores, with the deviation pooled over all parsers and Holm's correction. Under ${NOISE_SIGNIFICANCE}, a difference counts as beyond the noise.</p>`;
}

function runsTable({ runs, metric }: ModelFigures): Html {
  const rows = runs.map((run) =>
    run.status === "failed"
      ? [run.parser, "", run.seed, "failed", "", "", "", ""]
      : [
          run.parser,
          run.backend,
          run.seed,
          run.metrics[metric]?.toFixed(2),
          `${run.bestEpoch} of ${run.epochs}`,
          grouped(run.parameters),
          grouped(Math.round(run.seconds)),
          run.isCollapsed ? "collapsed" : learnedNothing(run) ? "no gain" : "",
        ],
  );
  const header = ["Parser", "Backend", "Seed", metricTitle(metric), "Best epoch", "Parameters", "Seconds", "Fault"];
  return htmlTable([header, ...rows], 2);
}
