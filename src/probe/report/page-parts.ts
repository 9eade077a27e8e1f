import { grouped } from "../../core/counting.js";
import type { Skipped } from "../../dataset/metadata.js";
import { folded, htmlTable, markup, type HtmlContent, type Html } from "../../report/html.js";
import type { ReportVersion } from "../../report/write-report.js";

export const MOST_SHOWN = 100;

/** The ranges are ascending, and those that touch become one. */
export function markedSource(text: string, ranges: Iterable<readonly [number, number]>): Html {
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

export function firstOf<Item>(items: readonly Item[], show: (item: Item) => Html): HtmlContent {
  const note =
    items.length > MOST_SHOWN && markup`<p class="note">The first ${MOST_SHOWN} of ${grouped(items.length)}.</p>`;
  return [note, items.slice(0, MOST_SHOWN).map(show)];
}

export function pageEnd({ treemill }: ReportVersion, skipped: readonly Skipped[]): Html {
  const rows = skipped.slice(0, MOST_SHOWN).map(({ path, reason, message }) => [path, reason, message]);
  return markup`${rows.length > 0 && folded(`Left out: ${grouped(skipped.length)}`, htmlTable([["Sample", "Reason", ""], ...rows], 3))}
<p class="note">Written by treemill ${treemill}. The same figures are in <code>report.json</code>, and every sample is in <code>samples.jsonl</code>.</p>`;
}
