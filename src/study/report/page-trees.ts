import { grouped, plural } from "../../core/counting.js";
import { folded, htmlTable, markup, type Html } from "../../report/html.js";
import { figure } from "../../report/plot.js";
import { treeMeasures, type TreeMeasure } from "../../tree/metrics.js";
import { treeRows, MEASURE_TITLES } from "./display-tables.js";
import { distributionPlot, effectsPlot } from "./plots.js";
import { TREE_SIGNIFICANCE, type StudyReport, type DrawnTree, type DrawnExample } from "./types.js";

// Cohen's own bound for a small effect.
const SMALL_EFFECT = 0.2;

// Past this, a drawing is too wide for one column.
const MOST_LEVELS = 14;

export async function treesSection(report: StudyReport): Promise<Html> {
  const means = treeRows(report, "mean");
  const rows = treeRows(report, "median").map((row, line) =>
    row.map((cell, column) =>
      line > 0 && column > 0 ? markup`${cell} <small class="mean">(${means[line][column]})</small>` : cell,
    ),
  );
  const plots = treeMeasures.map((measure) => distributionPlot(report, measure));
  const caption =
    "The line is the median. Each histogram is scaled to its own highest bar, and each axis covers at least 99% of every parser's trees.";
  return markup`<h2 id="trees">Trees</h2>
${htmlTable(rows)}
<p class="note">Median (mean). Size counts nodes, and depth those on the longest way from the root to a leaf. The branching factor is the mean number of children of inner nodes. Types are those of inner nodes, and subtokens those of leaves.</p>
${await figure(plots, caption)}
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

export function exampleSection({ id, label, source, trees }: DrawnExample, unit: string): Html {
  return markup`<h2 id="example">One ${unit} under each parser</h2>
<p><code>${id}</code>, labelled <code>${label}</code>. Tokens are shown as the datasets hold them.</p>
<pre>${source}</pre>
<div class="drawings">${trees.map(drawing)}</div>`;
}

function drawing({ parser, size, nodes }: DrawnTree): Html {
  const children = nodes.map((): Html[] => []);
  let root = markup``;
  // Backwards, so that a node's children are drawn before it.
  for (const [node, { type, token, parent }] of [...nodes.entries()].reverse()) {
    // A compressed node's type is long, and may break between its parts.
    const parts = type.split(/(?<=\|)/).map((part, at) => markup`${at > 0 && markup`<wbr>`}${part}`);
    const below = children[node].length > 0 && markup`<ul>${children[node]}</ul>`;
    const item = markup`<li>${parts}${token !== null && markup` <b>${token}</b>`}${below}</li>`;
    if (parent < 0) root = item;
    else children[parent].unshift(item);
  }
  const levels: number[] = [];
  for (const { parent } of nodes) levels.push(parent < 0 ? 1 : levels[parent] + 1);
  return markup`<section class="drawing${Math.max(...levels) > MOST_LEVELS && " deep"}"><h3>${parser} <small>${plural(size, "node")}</small></h3>
<ul class="tree">${root}</ul>${size > nodes.length && markup`<p class="note">And ${grouped(size - nodes.length)} more.</p>`}</section>\n`;
}
