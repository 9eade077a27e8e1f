import type { TopLevelSpec } from "vega-lite";

export const [BLUE, ORANGE, INK] = ["#0072b2", "#d55e00", "#1f2328"];

export const PLOT_CONFIG = {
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
