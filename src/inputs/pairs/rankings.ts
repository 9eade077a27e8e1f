// The right answers of CodeXGLUE's two retrieval tasks, each of which gives them in its own way.
import type { PairColumns } from "../input.js";
import { referenceColumn } from "./pair-files.js";
import { openTextTable } from "./text-table.js";
import { readTexts, type Texts } from "./texts.js";

/** In code search, a query's own `idx`. In clone search, every other row that has its `label`. */
export async function readRightIds(path: string, columns: PairColumns): Promise<Texts> {
  const table = await openTextTable(path, columns.reference);
  const column = referenceColumn(table, { columns }, ["idx"]);
  const [read] = await readTexts(table, [column], columns);
  const { ids } = read;
  if (column.toLowerCase() !== "label" || !ids) return read;
  const labels = read.texts.map((label) => label.trim());
  const idsByLabel = new Map(labels.map((label): [string, string[]] => [label, []]));
  labels.forEach((label, at) => idsByLabel.get(label)?.push(ids[at]));
  const texts = labels.map((label, at) => (idsByLabel.get(label) ?? []).filter((id) => id !== ids[at]).join(" "));
  return { ...read, texts };
}
