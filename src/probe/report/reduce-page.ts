import { grouped } from "../../core/counting.js";
import { htmlTable, markup, wholePage, type HtmlContent, type Html } from "../../report/html.js";
import { firstOf, markedSource, MOST_SHOWN, pageEnd } from "./page-parts.js";
import { describeReduction } from "./summaries.js";
import type { LabelFeatures, ReduceReport, Reduction } from "./types.js";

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
${firstOf(reductions, program)}
${pageEnd(report.reduction, report.skipped)}`,
  );
}

function features(all: LabelFeatures["key"]): HtmlContent {
  const shown = all
    .slice(0, MOST_FEATURES)
    .map(({ token, programs }) => markup`<code>${token}</code>&nbsp;<small>${programs}</small> `);
  return [shown, all.length > MOST_FEATURES && "…"];
}

function program({ id, prediction, original, kept, tokens, modelCalls, outOfBudget }: Reduction): Html {
  return markup`<h3>${id}: <code>${prediction}</code></h3>
<p class="note">${tokens.after} of ${grouped(tokens.before)} tokens, after ${grouped(modelCalls)} model calls.${outOfBudget && " The budget ran out, so more might go."}</p>
${markedSource(original, kept)}`;
}
