// CodeXGLUE's two retrieval tasks give what is right in their own ways.
import { findColumn, referenceColumn, USUAL_NAMES, type PairColumns } from "./columns.js";
import { openSheet } from "./sheet.js";
import { readTexts, type Texts } from "./texts.js";

/** In code search, a query's own `idx`. In clone search, every other row that has its `label`. */
export async function readRightIds(path: string, named: PairColumns): Promise<Texts> {
  const usual = [...USUAL_NAMES.reference, "idx"];
  const sheet = await openSheet(path, usual);
  const column = referenceColumn(sheet, named, usual);
  const read = await readTexts(sheet, column, findColumn(sheet, "id", named, { taken: column }));
  const { ids, texts } = read;
  if (column.toLowerCase() !== "label" || !ids) return read;
  const classes = new Map<string, string[]>();
  for (const [at, label] of texts.entries()) if (!classes.get(label)?.push(ids[at])) classes.set(label, [ids[at]]);
  return {
    ...read,
    texts: texts.map((label, at) => (classes.get(label) ?? []).filter((id) => id !== ids[at]).join(" ")),
  };
}
