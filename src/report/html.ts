import { escape } from "html-escaper";
import { PAGE_STYLE } from "./page-style.js";

/** Markup that is safe to put in a page. */
export class Html {
  constructor(readonly text: string) {}
}

export type HtmlContent = Html | string | number | false | null | undefined | readonly HtmlContent[];

/** Escapes whatever is put in it, unless that is Html already. */
export function markup(literals: TemplateStringsArray, ...values: HtmlContent[]): Html {
  return new Html(literals.reduce((text, literal, at) => text + render(values[at - 1]) + literal));
}

function render(content: HtmlContent): string {
  if (content instanceof Html) return content.text;
  if (content === false || content == null) return "";
  return typeof content === "object" ? content.map(render).join("") : escape(String(content));
}

/** The first row is the header. The first `textColumns` go left, and the figures right. */
export function htmlTable([header, ...rows]: readonly (readonly HtmlContent[])[], textColumns = 1): Html {
  const kind = (column: number): string => (column < textColumns ? "text" : "figure");
  return markup`<div class="wide"><table>
<thead><tr>${header.map((cell, column) => markup`<th class="${kind(column)}">${cell}</th>`)}</tr></thead>
<tbody>${rows.map((row) => markup`<tr>${row.map((cell, column) => markup`<td class="${kind(column)}">${cell}</td>`)}</tr>\n`)}</tbody>
</table></div>`;
}

export function folded(summary: string, content: HtmlContent): Html {
  return markup`<details><summary>${summary}</summary>${content}</details>`;
}

/** One file with no script, which asks for nothing else. */
export function wholePage(title: string, body: Html): string {
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${new Html(PAGE_STYLE)}</style>
</head>
<body>
${body}
</body>
</html>
`.text;
}
