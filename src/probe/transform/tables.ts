// Rewrites snippets and their references. Lines stay lines, and a table becomes JSONL with the same values elsewhere.
import { basename } from "node:path";
import { UsageError } from "../../core/errors.js";
import type { PairColumns } from "../../inputs/input.js";
import { readSide } from "../../inputs/pairs/pair-files.js";
import { openTextTable, optionalColumn, readColumns } from "../../inputs/pairs/text-table.js";
import { placesOf, type Texts } from "../../inputs/pairs/texts.js";
import { unpackedName } from "../../inputs/tables/formats.js";
import type { Table } from "../../inputs/tables/table.js";
import { rowAsJson, setCell, type WholeRow } from "../../inputs/tables/whole-rows.js";
import { java } from "../../languages/java/definition.js";
import type { Language } from "../../languages/language.js";
import { findLanguage } from "../../languages/registry.js";
import type { Rewritable, Rewriter } from "./files.js";

interface TableOptions {
  readonly references?: string;
  readonly columns?: PairColumns;
  readonly encoding?: string;
}

/** The inputs, or the references. */
interface RewrittenSide {
  readonly table: Table;
  readonly read: Texts;
  /** For each row of the table, its one text or its several references. They are replaced as they change. */
  readonly cells: (readonly string[])[];
}

/** Unless a language is `named`, a row is in that of its column `language`, or else in Java. */
export async function openTable(path: string, named: Language | undefined, options: TableOptions): Promise<Rewritable> {
  const sides = await readSides(path, options);
  const [{ read: inputs }, ...others] = sides;
  const places = placesOf(
    inputs,
    others.map(({ read }) => read),
  );
  const tables = [...new Set(sides.map(({ table }) => table))];

  async function rewrite({ change, output }: Rewriter): Promise<void> {
    const before = sides.map(({ cells }) => [...cells]);
    for (const at of places[0]) {
      const old = before.map((cells, side) => cells[places[side][at]]);
      const language = named ?? findLanguage(inputs.languages?.[at] ?? "") ?? java;
      const [code, ...answers] = await change(`${nameOf(path)}#${inputs.ids?.[at] ?? at + 1}`, old.flat(), language);
      sides.forEach(({ cells }, side) => (cells[places[side][at]] = side === 0 ? [code] : answers));
    }
    for (const table of tables) {
      const own = sides.filter((side) => side.table === table);
      const text = table.hasHeader ? await asJsonLines(table, own) : asLines(own[0], places[0].length);
      await output.stage(writtenName(table), text);
    }
  }
  return { names: tables.map(writtenName), rewrite };
}

async function readSides(path: string, { references, columns = {}, encoding }: TableOptions): Promise<RewrittenSide[]> {
  const sideOf = (table: Table, read: Texts): RewrittenSide => ({
    table,
    read,
    cells: read.texts.map((text, at) => read.allReferences?.[at] ?? [text]),
  });
  const table = await openTextTable(path, columns.input, { encoding });
  const inputs = sideOf(table, await readSide(path, "input", { encoding, columns }));
  if (references === undefined) {
    const reference = optionalColumn(table, "reference", columns, { usual: ["fixed"] });
    if (reference === undefined) return [inputs];
    return [inputs, sideOf(table, await readSide(path, "reference", { encoding, columns: { ...columns, reference } }))];
  }
  const other = await openTextTable(references, columns.reference, { encoding });
  const read = await readSide(references, "reference", { encoding, columns });
  if (read.allReferences && !other.hasHeader)
    throw new UsageError(`${references} has several references for one input. Put them in a column of ${path}.`);
  return [inputs, sideOf(other, read)];
}

function nameOf(path: string): string {
  return unpackedName(basename(path));
}

function writtenName({ name, hasHeader }: Table): string {
  return hasHeader ? `${nameOf(name).replace(/\.\w+$/, "")}.jsonl` : nameOf(name);
}

/** Blank lines at the end of a file are not among the `samples`. */
function asLines({ table, read: { ids }, cells }: RewrittenSide, samples: number): string | string[] {
  const texts = cells.slice(0, ids ? undefined : samples).map(([text]) => text);
  const isList = /\.json$/i.test(writtenName(table)) || texts.some((text) => text.includes("\n"));
  return isList ? JSON.stringify(texts) : texts.map((text, at) => `${ids ? `${ids[at]}\t` : ""}${text}\n`);
}

async function asJsonLines(table: Table, sides: readonly RewrittenSide[]): Promise<string[]> {
  const lines: string[] = [];
  for await (const row of table.wholeRows?.() ?? (await rowsOfText(table))) {
    const at = lines.length;
    for (const { read, cells } of sides) {
      const old = read.allReferences?.[at] ?? [read.texts[at]];
      if (cells[at].some((text, place) => text !== old[place]))
        setCell(row, read.column as string, read.allReferences ? cells[at] : cells[at][0]);
    }
    lines.push(`${rowAsJson(row)}\n`);
  }
  return lines;
}

async function rowsOfText(table: Table): Promise<WholeRow[]> {
  const cells = (await readColumns(table, table.columns)) as string[][];
  return cells[0].map((_, at) => Object.fromEntries(table.columns.map((column, place) => [column, cells[place][at]])));
}
