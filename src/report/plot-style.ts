export const [BLUE, ORANGE, INK] = ["#0072b2", "#d55e00", "#1f2328"];

export const PLOT_CONFIG = {
  // With `aria`, every mark would carry a description of its data.
  aria: false,
  font: "system-ui, sans-serif",
  view: { stroke: null },
  axis: { gridColor: "#eeeeee", labelFontSize: 12, titleFontSize: 12, titleFontWeight: "normal", labelLimit: 480 },
} as const;
