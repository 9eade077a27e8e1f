import Table from "cli-table3";
import { printable } from "./output.js";

const NO_BORDERS = Object.fromEntries(
  ["top", "bottom"]
    .flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`])
    .concat("left", "left-mid", "mid", "mid-mid", "right", "right-mid")
    .map((part) => [part, ""]),
);

/** The first column goes left, and the figures right. */
export function table(rows: readonly (readonly string[])[]): string {
  const layout = new Table({
    chars: { ...NO_BORDERS, middle: "  " },
    style: { "padding-left": 0, "padding-right": 0, head: [], border: [] },
    colAligns: rows[0].map((_, column) => (column === 0 ? "left" : "right")),
  });
  for (const row of rows) layout.push(row.map(printable));
  return layout.toString().replace(/ +$/gm, "");
}
