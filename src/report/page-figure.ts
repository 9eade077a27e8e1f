import type { TopLevelSpec } from "vega-lite";
import { renderPlot } from "./render-plot.js";
import { Html, markup } from "./html.js";

/** Vega escapes the text in its SVG. */
export async function figure(spec: TopLevelSpec, caption: string): Promise<Html> {
  const svg = new Html(await renderPlot(spec));
  return markup`<figure><div class="wide" role="img" aria-label="${caption}">${svg}</div><figcaption>${caption}</figcaption></figure>`;
}
