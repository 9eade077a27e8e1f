import type { TopLevelSpec } from "vega-lite";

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
