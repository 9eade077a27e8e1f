import { treeMeasures, type TreeMeasure } from "../../tree/metrics.js";
import { treeRows, MEASURE_TITLES } from "./display-tables.js";
import { folded, htmlTable, markup, type Html } from "../../report/html.js";
import { figure } from "../../report/page-figure.js";
import { distributionPlot, effectsPlot } from "./plots.js";
import { TREE_SIGNIFICANCE, type StudyReport } from "./types.js";

// Cohen's own bound for a small effect.
const SMALL_EFFECT = 0.2;

export async function treesSection(report: StudyReport): Promise<Html> {
  const means = treeRows(report, "mean");
  const rows = treeRows(report, "median").map((row, line) =>
    row.map((cell, column) =>
      line > 0 && column > 0 ? markup`${cell} <small class="mean">(${means[line][column]})</small>` : cell,
    ),
  );
  const caption =
    "The line is the median. Each histogram is scaled to its own highest bar, and each axis covers at least 99% of every parser's trees.";
  return markup`<h2 id="trees">Trees</h2>
${htmlTable(rows)}
<p class="note">Median (mean). Size counts nodes, and depth those on the longest way from the root to a leaf. The branching factor is the mean number of children of inner nodes. Types are those of inner nodes, and subtokens those of leaves.</p>
${await figure(
  treeMeasures.map((measure) => distributionPlot(report, measure)),
  caption,
)}
${report.treeTests.length > 0 && (await differences(report))}`;
}

async function differences(report: StudyReport): Promise<Html> {
  const plots = await Promise.all(treeMeasures.map((measure) => effects(report, measure)));
  return markup`<h3>How far the parsers differ</h3>
<p>With many samples, Student's t-test finds nearly every difference significant. Cohen's d says how large one is: the difference of the means, in standard deviations. By custom 0.2 is small, 0.5 medium and 0.8 large.</p>
${plots}`;
}

async function effects(report: StudyReport, measure: TreeMeasure): Promise<Html> {
  const tests = report.treeTests.filter((test) => test.measure === measure);
  const significant = tests.filter(({ isSignificant }) => isSignificant);
  const sizeable = significant.filter(({ cohensD }) => Math.abs(cohensD ?? Infinity) >= SMALL_EFFECT);
  const summary = `${MEASURE_TITLES[measure]}: ${significant.length} of ${tests.length} pairs differ at ${TREE_SIGNIFICANCE}, ${sizeable.length} of them by a d of ${SMALL_EFFECT} or more`;
  const caption = `Cohen's d of the row against the column, in brackets where the t-test finds no difference at ${TREE_SIGNIFICANCE}.`;
  return folded(summary, await figure(effectsPlot(report, measure), caption));
}
