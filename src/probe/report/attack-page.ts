import { WORD } from "../../transform/code.js";
import { htmlTable, markup, wholePage, type Html } from "../../report/html.js";
import { firstOf, markedSource, pageEnd } from "./page-parts.js";
import { attackTable, describeAttack } from "./summaries.js";
import type { AttackedSample, AttackReport } from "./types.js";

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
${changed.length === 0 ? markup`<p>None.</p>` : firstOf(changed, program)}
${pageEnd(report.attack, report.skipped)}`,
  );
}

function program({ id, inputs, search, names, outcome, queries, before, after, renamed }: AttackedSample): Html {
  // A new name was nowhere in the text before.
  const words = [...after.text.matchAll(WORD)].filter(([word]) => renamed.some(({ to }) => to === word));
  return markup`<h3>${id}: <code>${before.prediction}</code> → <code>${after.prediction}</code></h3>
<p class="note">${inputs}, ${search}, ${names} names: ${outcome} after ${queries} queries, from ${before.score.toFixed(1)} to ${after.score.toFixed(1)}. ${renamed.map(({ from, to }) => markup`<code>${from}</code> is <code>${to}</code>. `)}</p>
${markedSource(
  after.text,
  words.map(({ 0: word, index }) => [index, index + word.length]),
)}`;
}
