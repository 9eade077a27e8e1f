// One text for each sample, and how two such lists are lined up.
import { grouped, plural } from "../../core/counting.js";
import { TreemillError } from "../../core/errors.js";
import type { Holdout } from "../../dataset/sample.js";
import { holdoutOfWord } from "../holdouts.js";
import type { PairColumns } from "../input.js";
import { USUAL_NAMES, type ColumnQuery } from "../tables/columns.js";
import type { Table } from "../tables/table.js";
import { openTextTable, optionalColumn, readColumns, textColumn } from "./text-table.js";

/** The text at index 0 is row 1, as mining numbers the rows of the same file. */
export interface Texts {
  /** For messages. */
  readonly name: string;
  readonly texts: readonly string[];
  readonly ids?: readonly string[];
  /** From a column of holdouts. Undefined for a cell that names none. */
  readonly holdouts?: readonly (Holdout | undefined)[];
  /** For a table with a header: the columns that were read. */
  readonly column?: string;
  readonly idColumn?: string;
  /** Empty texts at its end are samples too, unlike the blank lines at the end of a file. */
  readonly isWhole?: boolean;
}

/** Reads each of `columns`, with the ids and holdouts of the rows. */
export async function readTexts(
  table: Table,
  columns: readonly string[],
  named: PairColumns,
  idQuery?: ColumnQuery,
): Promise<Texts[]> {
  const idColumn = optionalColumn(table, "id", named, { taken: columns[0], ...idQuery });
  const holdoutColumn = optionalColumn(table, "holdout", named);
  const [ids, holdouts, ...cells] = await readColumns(table, [idColumn, holdoutColumn, ...columns]);
  const shared = {
    name: table.name,
    ids: ids?.map((id) => id.trim()),
    holdouts: holdouts?.map((holdout) => holdoutOfWord(holdout.trim())),
    isWhole: table.hasHeader || ids !== undefined,
  };
  return cells.map((texts = [], at) => ({
    ...shared,
    texts,
    ...(table.hasHeader && { column: columns[at], idColumn }),
  }));
}

/** A file of references is accepted too, as the output of a model that is always right. */
export async function readPredictions(path: string, references: Texts, named: PairColumns): Promise<Texts> {
  const table = await openTextTable(path, named.prediction);
  const usual = [USUAL_NAMES.prediction, references.column ?? [], USUAL_NAMES.reference, "code", "text"].flat();
  const column = textColumn(table, "prediction", { named: named.prediction, usual });
  // If the references are a table, the id that the user named may be theirs alone.
  const required = references.column === undefined ? { id: named.id } : {};
  const ids = [named.id ?? [], references.idColumn ?? [], USUAL_NAMES.id].flat();
  return (await readTexts(table, [column], required, { usual: ids }))[0];
}

/**
 * Returns the texts of `first`, and those of each of `others` in the same order: by id if both have ids, and otherwise by
 * position. Throws unless every sample is in both. Blank lines at the end of all the files are not samples.
 */
export function lineUp(first: Texts, others: readonly Texts[]): (readonly string[])[] {
  const lengthOf = ({ texts, isWhole }: Texts): number =>
    isWhole ? texts.length : texts.findLastIndex((text) => text.trim() !== "") + 1;
  const byPlace = others.filter(({ ids }) => !ids || !first.ids);
  const count = Math.max(...[first, ...byPlace].map(lengthOf));
  for (const other of byPlace) {
    const isLongest = lengthOf(other) === count;
    if (other.texts.length < count || (isLongest && first.texts.length < count)) throw unequal(first, other);
  }
  if (count === 0) throw new TreemillError(`${first.name} is empty.`);
  return [first, ...others].map((own) =>
    own === first || byPlace.includes(own) ? own.texts.slice(0, count) : byId(first, own),
  );
}

function unequal(...both: Texts[]): TreemillError {
  const [one, other] = both.map(({ name, texts, column }) => {
    const blank = texts.filter((text) => text.trim() === "").length;
    return `${name} has ${plural(texts.length, column ? "row" : "line")}${blank > 0 ? ` (${grouped(blank)} empty)` : ""}`;
  });
  return new TreemillError(`${one}, but ${other}. They must have one for each sample, in the same order.`);
}

function byId(first: Texts, other: Texts): readonly string[] {
  const [wanted = [], given = []] = [first.ids, other.ids];
  if (wanted.length === given.length && wanted.every((id, at) => id === given[at])) return other.texts;
  const [firstTexts, otherTexts] = [textsById(first), textsById(other)];
  const lacking = (lacker: Texts, holder: Texts, ids: readonly string[]): TreemillError =>
    new TreemillError(
      `${lacker.name} lacks the id ${JSON.stringify(ids[0])} of ${holder.name}${ids.length > 1 ? `, and ${grouped(ids.length - 1)} more` : ""}. ${first.name} has ${plural(wanted.length, "id")}, and ${other.name} has ${grouped(given.length)}.`,
    );
  const [missing, extra] = [wanted.filter((id) => !otherTexts.has(id)), given.filter((id) => !firstTexts.has(id))];
  if (missing.length > 0) throw lacking(other, first, missing);
  if (extra.length > 0) throw lacking(first, other, extra);
  return wanted.map((id) => otherTexts.get(id) as string);
}

function textsById({ name, ids = [], texts }: Texts): Map<string, string> {
  const found = new Map<string, string>();
  for (const [at, id] of ids.entries()) {
    if ((found.get(id) ?? texts[at]) !== texts[at])
      throw new TreemillError(
        `${name} has the id ${JSON.stringify(id)} twice, with different texts. Each sample takes one.`,
      );
    found.set(id, texts[at]);
  }
  return found;
}
