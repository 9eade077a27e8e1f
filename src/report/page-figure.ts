import type { TopLevelSpec } from "vega-lite";
import { renderPlot } from "./plot.js";
import { Html, markup } from "./html.js";

/** Several plots stand side by side, and wrap where the page is narrow. */
export async function figure(specs: TopLevelSpec | TopLevelSpec[], caption: string): Promise<Html> {
  // Vega escapes the text in its SVG.
  const svg = new Html((await Promise.all([specs].flat().map(renderPlot))).join(""));
  return markup`<figure><div class="wide plots" role="img" aria-label="${caption}">${svg}</div><figcaption>${caption}</figcaption></figure>`;
}
