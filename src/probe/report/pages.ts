// The report pages of `reduce` and `attack`.
import { grouped } from "../../core/counting.js";
import type { Skipped } from "../../dataset/metadata.js";
import { folded, htmlTable, markup, wholePage, type Html, type HtmlContent } from "../../report/html.js";
import type { ReportVersion } from "../../report/write-report.js";
import { WORD } from "../../transform/name-index.js";
import { attackTable, describeAttack, describeReduction } from "./summaries.js";
import type { AttackedSample, AttackReport, LabelFeatures, ReduceReport, Reduction } from "./types.js";

const MOST_SHOWN = 100;
const MOST_FEATURES = 30;

export function reducePage(report: ReduceReport, reductions: readonly Reduction[]): string {
  const rows = report.labels
    .slice(0, MOST_SHOWN)
    .map(({ label, programs, key, sparse }) => [
      markup`<code class="excerpt">${label}</code>`,
      grouped(programs),
      features(key),
      features(sparse),
    ]);
  return wholePage(
    "Reduction",
    markup`<h1>What the model relies on</h1>
<p>Each program is cut down as far as <code>${report.model}</code> still predicts the same.</p>
<ul class="findings"><li>${describeReduction(report)}</li></ul>
<h2>Features</h2>
<p class="note">The tokens that are left, each with the number of programs that keep it.</p>
${htmlTable([["Prediction", "Programs", "Key", "Sparse"], ...rows], 4)}
<h2>Programs</h2>
<p class="note">What is kept is marked.</p>
${firstOf(reductions, reducedProgram)}
${pageEnd(report.reduction, report.skipped)}`,
  );
}

function features(all: LabelFeatures["key"]): HtmlContent {
  const shown = all
    .slice(0, MOST_FEATURES)
    .map(({ token, programs }) => markup`<code>${token}</code>&nbsp;<small>${programs}</small> `);
  return [shown, all.length > MOST_FEATURES && "…"];
}

function reducedProgram({ id, prediction, original, kept, tokens, modelCalls, outOfBudget }: Reduction): Html {
  return markup`<h3>${id}: <code>${prediction}</code></h3>
<p class="note">${tokens.after} of ${grouped(tokens.before)} tokens, after ${grouped(modelCalls)} model calls.${outOfBudget && " The budget ran out, so more might go."}</p>
${markedSource(original, kept)}`;
}

export function attackPage(report: AttackReport, samples: readonly AttackedSample[]): string {
  const isSuccess = ({ outcome }: AttackedSample): number => Number(outcome === "success");
  const changed = samples
    .filter(({ renamed }) => renamed.length > 0)
    .sort((one, other) => isSuccess(other) - isSuccess(one));
  return wholePage(
    "Attack",
    markup`<h1>Robustness to renaming</h1>
<p>Variables and parameters get other names, to spoil the answers of <code>${report.model}</code>.</p>
<ul class="findings"><li>${describeAttack(report)}</li></ul>
${htmlTable(attackTable(report), 3)}
<h2>Changed programs</h2>
${changed.length === 0 ? markup`<p>None.</p>` : firstOf(changed, renamedProgram)}
${pageEnd(report.attack, report.skipped)}`,
  );
}

function renamedProgram({ id, inputs, search, names, outcome, queries, before, after, renamed }: AttackedSample): Html {
  // A new name was nowhere in the text before.
  const words = [...after.text.matchAll(WORD)].filter(([word]) => renamed.some(({ to }) => to === word));
  const ranges = words.map(({ 0: word, index }) => [index, index + word.length] as const);
  return markup`<h3>${id}: <code>${before.prediction}</code> → <code>${after.prediction}</code></h3>
<p class="note">${inputs}, ${search}, ${names} names: ${outcome} after ${queries} queries, from ${before.score.toFixed(1)} to ${after.score.toFixed(1)}. ${renamed.map(({ from, to }) => markup`<code>${from}</code> is <code>${to}</code>. `)}</p>
${markedSource(after.text, ranges)}`;
}

/** The ranges are ascending, and those that touch become one. */
function markedSource(text: string, ranges: Iterable<readonly [number, number]>): Html {
  const bounds = [0];
  for (const [start, end] of ranges) {
    if (bounds.length > 1 && bounds.at(-1) === start) bounds[bounds.length - 1] = end;
    else bounds.push(start, end);
  }
  const parts = bounds.map((from, at) => {
    const own = text.slice(from, bounds[at + 1]);
    return at % 2 === 1 ? markup`<mark>${own}</mark>` : own;
  });
  return markup`<pre class="source">${parts}</pre>`;
}

function firstOf<Item>(items: readonly Item[], show: (item: Item) => Html): HtmlContent {
  const note =
    items.length > MOST_SHOWN && markup`<p class="note">The first ${MOST_SHOWN} of ${grouped(items.length)}.</p>`;
  return [note, items.slice(0, MOST_SHOWN).map(show)];
}

function pageEnd({ treemill }: ReportVersion, skipped: readonly Skipped[]): Html {
  const rows = skipped.slice(0, MOST_SHOWN).map(({ path, id = path, reason, message }) => [id, reason, message]);
  return markup`${rows.length > 0 && folded(`Left out: ${grouped(skipped.length)}`, htmlTable([["Sample", "Reason", ""], ...rows], 3))}
<p class="note">Written by treemill ${treemill}. The same figures are in <code>report.json</code>, and every sample is in <code>samples.jsonl</code>.</p>`;
}
