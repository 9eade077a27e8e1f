import type { TopLevelSpec } from "vega-lite";
import { Html, markup } from "./html.js";

export const [BLUE, ORANGE, INK] = ["#0072b2", "#d55e00", "#1f2328"];

const PAGE_PLOT_CONFIG = {
  // With `aria`, every mark would carry a description of its data.
  aria: false,
  font: "system-ui, sans-serif",
  view: { stroke: null },
  axis: { gridColor: "#eeeeee", labelFontSize: 12, titleFontSize: 12, titleFontWeight: "normal", labelLimit: 480 },
} as const;

/** A standalone SVG. Vega is loaded here, at the first plot, because it is large. */
export async function renderPlot(spec: TopLevelSpec): Promise<string> {
  const [{ parse, View }, { compile }] = await Promise.all([import("vega"), import("vega-lite")]);
  const view = new View(parse(compile(spec).spec), { renderer: "none" });
  try {
    return await view.toSVG();
  } finally {
    view.finalize();
  }
}

/** Several plots stand side by side, and wrap where the page is narrow. */
export async function figure(specs: TopLevelSpec | TopLevelSpec[], caption: string): Promise<Html> {
  const plots = await Promise.all([specs].flat().map((spec) => renderPlot({ ...spec, config: PAGE_PLOT_CONFIG })));
  // Vega escapes the text in its SVG.
  const svg = new Html(plots.join(""));
  return markup`<figure><div class="wide plots" role="img" aria-label="${caption}">${svg}</div><figcaption>${caption}</figcaption></figure>`;
}
