import { TreemillError, UsageError } from "../../core/errors.js";
import type { TextOptions } from "../input.js";
import { openTextTable, readColumns } from "./text-table.js";

const PREFIX = "probabilities.";

export interface ClassProbabilities {
  readonly classes: readonly string[];
  /** For each row, a probability for each of `classes`. */
  readonly rows: readonly Float32Array[];
}

/** From the object `probabilities` that `evaluate -o` writes, or from columns such as `probabilities.1`. */
export async function readProbabilities(
  path: string,
  keyColumn: string | undefined,
  options: TextOptions,
): Promise<ClassProbabilities> {
  const table = await openTextTable(path, keyColumn, options);
  const columns = [...table.columns, ...(table.nestedColumns ?? [])].filter((name) => name.startsWith(PREFIX));
  if (columns.length === 0) {
    throw new UsageError(
      `auc and pr-auc need probabilities, and ${path} has none. Give each row an object "probabilities" by class, as \`evaluate -o\` does, or a column for each class, such as "${PREFIX}1".`,
    );
  }
  const cells = (await readColumns(table, columns)) as string[][];
  const rows = cells[0].map((_, row) =>
    Float32Array.from(cells, (column, at) => {
      const cell = column[row].trim();
      if (cell !== "" && Number.isFinite(Number(cell))) return Number(cell);
      throw new TreemillError(`${path}: "${columns[at]}" in row ${row + 1} is ${cell ? "not a number" : "missing"}.`);
    }),
  );
  return { classes: columns.map((name) => name.slice(PREFIX.length)), rows };
}
