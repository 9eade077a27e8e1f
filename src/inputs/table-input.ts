import { statSync } from "node:fs";
import { SkipError } from "../core/errors.js";
import type { Holdout } from "../dataset/sample.js";
import { columnRoles, type ColumnRole } from "./input.js";
import { holdoutOfWord } from "./holdouts.js";
import type { NamedInput } from "./named-inputs.js";
import { checkSize } from "./read-source.js";
import type { ReadContext } from "./read-context.js";
import type { Source, SourceStream } from "./source.js";
import { findColumns, namedLanguage } from "./table-columns.js";
import { formatOfFile } from "./tables/formats.js";
import { openTable, type TableRow } from "./tables/open-table.js";

export async function openRows(input: NamedInput, context: ReadContext): Promise<SourceStream> {
  const { path: file, name, written } = input;
  const { encoding, maxFileBytes, languages, leftovers, poolsHoldouts } = context;
  const format = written.format ?? formatOfFile(file) ?? "lines";
  const keyColumn = written.code ?? context.columns.code ?? "code";
  const delimiter = written.delimiter ?? null;
  const table = await openTable({ file, name, format, encoding, delimiter, keyColumn, maxCellBytes: maxFileBytes });
  const columns = findColumns(input, table.columns, format === "lines", context);
  if (poolsHoldouts && (columns.names.holdout !== undefined || columns.holdout || input.holdout)) context.onPooled();
  const roles = columnRoles.filter(
    (role) => columns.names[role] !== undefined && !(role === "holdout" && poolsHoldouts),
  );
  const wanted = roles.map((role) => columns.names[role] as string);
  const ownHoldout = poolsHoldouts ? "data" : (columns.holdout ?? input.holdout ?? "data");

  /** Throws a SkipError for a bad row. */
  function sourceOf(row: TableRow, weight: number): Source {
    if ("problem" in row) throw new SkipError(row.reason, row.problem);
    const cell = (role: ColumnRole): string | null => row.cells[roles.indexOf(role)]?.trim() || null;
    const badCell = (role: ColumnRole, problem: string): SkipError => {
      const value = cell(role)?.slice(0, 40);
      const fault = value === undefined ? "is empty" : `says ${JSON.stringify(value)}, ${problem}`;
      return new SkipError("bad row", `in row ${row.number}, the column "${columns.names[role]}" ${fault}`);
    };
    if (cell("code") === null) throw badCell("code", "");
    const text = row.cells[roles.indexOf("code")] as string;
    const languageCell = cell("language");
    const language = languageCell === null ? columns.language : namedLanguage(languageCell, languages)?.name;
    if (!language) throw badCell("language", "which is no language that treemill knows");
    const holdout = roles.includes("holdout") ? holdoutOfWord(cell("holdout") ?? "") : ownHoldout;
    if (!holdout) throw badCell("holdout", "which is not train, val or test");
    return {
      file: `${file}#${row.number}`,
      path: `${name}#${row.number}`,
      project: cell("project"),
      language,
      holdout,
      bytes: checkSize(Buffer.byteLength(text), maxFileBytes),
      weight,
      content: { text, hasBadBytes: row.hasBadBytes },
      row: { id: cell("id"), label: cell("label") },
    };
  }

  // Writers need the training samples first, so a table with a holdout column is read once for each holdout in it.
  let holdoutsSeen: Set<Holdout> | undefined;
  return {
    listed: null,
    holdouts: roles.includes("holdout") ? ["train", "val", "test"] : [ownHoldout],
    bytes: statSync(file).size,
    async *read(holdout) {
      if (holdoutsSeen && !holdoutsSeen.has(holdout)) return;
      const seen = new Set<Holdout>();
      const passedOver = { skipped: [] as typeof leftovers.skipped, otherFiles: 0 };
      let bytesRead = 0;
      for await (const row of table.rows(wanted)) {
        let source: Source;
        try {
          source = sourceOf(row, row.bytesRead - bytesRead);
        } catch (error) {
          if (!(error instanceof SkipError)) throw error;
          passedOver.skipped.push({ path: `${name}#${row.number}`, reason: error.reason, message: error.message });
          continue;
        }
        bytesRead = row.bytesRead;
        if (!languages.some(({ name: mined }) => mined === source.language)) passedOver.otherFiles++;
        else if (seen.add(source.holdout) && source.holdout === holdout) yield source;
      }
      if (holdoutsSeen) return;
      holdoutsSeen = seen;
      for (const skipped of passedOver.skipped) leftovers.skipped.push(skipped);
      leftovers.otherFiles += passedOver.otherFiles;
    },
  };
}
