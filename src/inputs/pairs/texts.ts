// One text for each sample, and how two such lists are lined up.
import { grouped, plural } from "../../core/counting.js";
import { TreemillError, UsageError } from "../../core/errors.js";
import type { Holdout } from "../../dataset/sample.js";
import { holdoutOfWord } from "../holdouts.js";
import type { PairColumns, TextOptions } from "../input.js";
import { matchColumn, USUAL_NAMES, type ColumnQuery } from "../tables/columns.js";
import { kindOfLists, type CellList } from "../tables/lists.js";
import type { Table } from "../tables/table.js";
import { openTextTable, optionalColumn, readColumns, textColumn } from "./text-table.js";

/** The text at index 0 is row 1, as mining numbers the rows of the same file. */
export interface Texts {
  /** For messages. */
  readonly name: string;
  readonly texts: readonly string[];
  /** Where samples have several references: all of each sample's. `texts` then has the first. */
  readonly allReferences?: readonly (readonly string[])[];
  /** The cells that were lists, by their index. `texts` has them joined, unless they are `allReferences`. */
  readonly lists?: ReadonlyMap<number, CellList>;
  /** The lists were taken for tokens, since no item has a space. They could be references of one word each. */
  readonly mayBeReferences?: boolean;
  readonly ids?: readonly string[];
  /** From a column of holdouts. Undefined for a cell that names none. */
  readonly holdouts?: readonly (Holdout | undefined)[];
  /** From a column `language`, as they are written. */
  readonly languages?: readonly string[];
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
  { columns: named = {} }: TextOptions,
  idQuery?: ColumnQuery,
): Promise<Texts[]> {
  const lists = new Map(columns.map((column) => [column, new Map<number, CellList>()]));
  const idColumn = optionalColumn(table, "id", named, { taken: columns[0], ...idQuery });
  const holdoutColumn = optionalColumn(table, "holdout", named);
  const languageColumn = table.hasHeader ? matchColumn(table, "language") : undefined;
  const [ids, holdouts, languages, ...cells] = await readColumns(
    table,
    [idColumn, holdoutColumn, languageColumn, ...columns],
    (column, at, list) => lists.get(column)?.set(at, list),
  );
  const shared = {
    name: table.name,
    ids: ids?.map((id) => id.trim()),
    holdouts: holdouts?.map((holdout) => holdoutOfWord(holdout.trim())),
    languages: languages?.map((language) => language.trim()),
    isWhole: table.hasHeader || ids !== undefined,
  };
  return cells.map((texts = [], at) => ({
    ...shared,
    texts,
    lists: lists.get(columns[at]),
    ...(table.hasHeader && { column: columns[at], idColumn }),
  }));
}

/** Tells lists of tokens from lists of references, and throws where only the user can. */
export function asReferences(read: Texts, { lists: stated }: TextOptions): Texts {
  const { name, column = "", texts, lists = new Map<number, CellList>() } = read;
  const kind = stated ?? kindOfLists(column, [...lists.values()]);
  if (!kind) throw unclearLists(name);
  if (kind !== "references") return { ...read, mayBeReferences: kind === "words" };
  const allReferences = texts.map((text, at) => withoutEmpty(lists.get(at)?.items ?? [text]));
  const hasSeveral = allReferences.some(({ length }) => length > 1);
  return { ...read, texts: allReferences.map(([first]) => first), ...(hasSeveral && { allReferences }) };
}

export function unclearLists(name: string): UsageError {
  return new UsageError(
    `The lists in ${name} may each be the tokens of one reference, or several references. Say which, with --lists tokens or --lists references.`,
  );
}

/** An empty reference only pads a sample that has fewer than the others. */
export function withoutEmpty(references: readonly string[]): readonly string[] {
  const filled = references.filter((text) => text.trim() !== "");
  return filled.length > 0 ? filled : [""];
}

/** A file of references is accepted too, as the output of a model that is always right. */
export async function readPredictions(
  path: string,
  references: Texts,
  named: PairColumns,
  options: Omit<TextOptions, "columns"> = {},
): Promise<Texts> {
  const table = await openTextTable(path, named.prediction, options);
  const usual = [USUAL_NAMES.prediction, references.column ?? [], USUAL_NAMES.reference, "code", "text"].flat();
  const column = textColumn(table, "prediction", { named: named.prediction, usual });
  // If the references are a table, the id that the user named may be theirs alone.
  const required = references.column === undefined ? { id: named.id } : {};
  const ids = [named.id ?? [], references.idColumn ?? [], USUAL_NAMES.id].flat();
  const [read] = await readTexts(table, [column], { columns: required }, { usual: ids });
  const lists = [...(read.lists?.values() ?? [])];
  if (
    options.lists !== "tokens" &&
    lists.some(({ items }) => items.length > 1) &&
    kindOfLists(column, lists) === "references"
  ) {
    throw new UsageError(
      `${path} has lists of several texts, and a sample takes one prediction. If they are tokens, pass --lists tokens.`,
    );
  }
  return read;
}

/**
 * Returns the texts of `first`, and those of each of `others` in the same order: by id if both have ids, and otherwise by
 * position. Throws unless every sample is in both. Blank lines at the end of all the files are not samples.
 */
export function lineUp(first: Texts, others: readonly Texts[]): (readonly string[])[] {
  const all = [first, ...others];
  return placesOf(first, others).map((places, file) => places.map((at) => all[file].texts[at]));
}

/** As `lineUp`, but gives each sample's index in each file. */
export function placesOf(first: Texts, others: readonly Texts[]): number[][] {
  const lengthOf = ({ texts, isWhole }: Texts): number =>
    isWhole ? texts.length : texts.findLastIndex((text) => text.trim() !== "") + 1;
  const byPlace = others.filter(({ ids }) => !ids || !first.ids);
  const count = Math.max(...[first, ...byPlace].map(lengthOf));
  for (const other of byPlace) {
    const isLongest = lengthOf(other) === count;
    if (other.texts.length < count || (isLongest && first.texts.length < count)) throw unequal(first, other);
  }
  if (count === 0) throw new TreemillError(`${first.name} is empty.`);
  const inOrder = Array.from({ length: count }, (_, at) => at);
  return [first, ...others].map((own) => (own === first || byPlace.includes(own) ? inOrder : byId(first, own)));
}

function unequal(...both: Texts[]): TreemillError {
  const [one, other] = both.map(({ name, texts, column }) => {
    const blank = texts.filter((text) => text.trim() === "").length;
    return `${name} has ${plural(texts.length, column ? "row" : "line")}${blank > 0 ? ` (${grouped(blank)} empty)` : ""}`;
  });
  return new TreemillError(`${one}, but ${other}. They must have one for each sample, in the same order.`);
}

function byId(first: Texts, other: Texts): number[] {
  const [wanted = [], given = []] = [first.ids, other.ids];
  if (wanted.length === given.length && wanted.every((id, at) => id === given[at])) return [...given.keys()];
  const [firstPlaces, otherPlaces] = [placesById(first), placesById(other)];
  const lacking = (lacker: Texts, holder: Texts, ids: readonly string[]): TreemillError =>
    new TreemillError(
      `${lacker.name} lacks the id ${JSON.stringify(ids[0])} of ${holder.name}${ids.length > 1 ? `, and ${grouped(ids.length - 1)} more` : ""}. ${first.name} has ${plural(wanted.length, "id")}, and ${other.name} has ${grouped(given.length)}.`,
    );
  const [missing, extra] = [wanted.filter((id) => !otherPlaces.has(id)), given.filter((id) => !firstPlaces.has(id))];
  if (missing.length > 0) throw lacking(other, first, missing);
  if (extra.length > 0) throw lacking(first, other, extra);
  return wanted.map((id) => otherPlaces.get(id) as number);
}

function placesById({ name, ids = [], texts }: Texts): Map<string, number> {
  const found = new Map<string, number>();
  for (const [at, id] of ids.entries()) {
    if (texts[found.get(id) ?? at] !== texts[at])
      throw new TreemillError(
        `${name} has the id ${JSON.stringify(id)} twice, with different texts. Each sample takes one.`,
      );
    found.set(id, at);
  }
  return found;
}
