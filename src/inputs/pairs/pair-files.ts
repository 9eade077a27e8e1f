// Inputs with their right answers: two columns of a table, or two files that are lined up.
import { UsageError } from "../../core/errors.js";
import type { PairColumns } from "../input.js";
import { matchColumn, USUAL_NAMES, type ColumnQuery } from "../tables/columns.js";
import type { Table } from "../tables/table.js";
import { openTextTable, optionalColumn, textColumn } from "./text-table.js";
import { lineUp, readTexts, type Texts } from "./texts.js";

export interface PairOptions {
  readonly columns?: PairColumns;
  /** Tried before the usual names. */
  readonly hints?: PairColumns;
  /** Swaps the two sides, once they are found. */
  readonly reverse?: boolean;
}

export interface Pairs extends Pick<Texts, "ids" | "holdouts"> {
  readonly inputs: readonly string[];
  readonly references: readonly string[];
  /** The columns that were read, before any swap. */
  readonly columns: PairColumns;
}

type PairSide = "input" | "reference";

const DESCRIPTIONS = ["docstring", "summary"];

function openFor(path: string, side: PairSide, { columns, hints }: PairOptions): Promise<Table> {
  return openTextTable(path, columns?.[side] ?? hints?.[side]);
}

function queryFor(side: PairSide, { columns, hints }: PairOptions, lastResorts: readonly string[] = []): ColumnQuery {
  return { named: columns?.[side], usual: [hints?.[side] ?? [], USUAL_NAMES[side], lastResorts].flat() };
}

/** As a last resort the answer is the column `code`, unless a description stands beside it, which could be meant too. */
function referenceColumn(table: Table, options: PairOptions, otherNames: string[] = [], input?: string): string {
  const isDescribed = DESCRIPTIONS.some((name) => matchColumn(table, name));
  const query = queryFor("reference", options, isDescribed ? otherNames : [...otherNames, "code"]);
  return textColumn(table, "reference", { ...query, taken: input && matchColumn(table, input) });
}

/** One side alone. */
export async function readSide(path: string, side: PairSide, options: PairOptions = {}): Promise<Texts> {
  const table = await openFor(path, side, options);
  const column = side === "input" ? textColumn(table, side, queryFor(side, options)) : referenceColumn(table, options);
  return (await readTexts(table, [column], options.columns ?? {}))[0];
}

export async function readPairs(
  path: string,
  referencesPath: string | undefined,
  options: PairOptions = {},
): Promise<Pairs> {
  const [first, second] =
    referencesPath === undefined
      ? await readBothSides(path, options)
      : [await readSide(path, "input", options), await readSide(referencesPath, "reference", options)];
  const sides = lineUp(first, [second]);
  const [inputs, references] = options.reverse ? sides.reverse() : sides;
  const columns = { input: first.column, reference: second.column };
  return { inputs, references, ids: first.ids ?? second.ids, holdouts: first.holdouts, columns };
}

/** Whether `readPairs` finds answers in the file itself, beside its inputs. */
export async function hasReferences(path: string, options: PairOptions = {}): Promise<boolean> {
  const table = await openFor(path, "reference", options);
  return optionalColumn(table, "reference", {}, queryFor("reference", options, DESCRIPTIONS)) !== undefined;
}

/** Answers, with their inputs if a file of those is named or the table has a column of them. */
export async function readAnswers(
  path: string,
  inputsPath: string | undefined,
  options: PairOptions = {},
): Promise<Omit<Pairs, "inputs"> & Partial<Pairs>> {
  if (inputsPath !== undefined) return readPairs(inputsPath, path, options);
  const table = await openFor(path, "reference", options);
  if (table.hasHeader && optionalColumn(table, "input", {}, inputQuery(table, options)) !== undefined)
    return readPairs(path, undefined, options);
  if (options.reverse) throw new UsageError(`${path} has no inputs to take the place of its answers.`);
  const answers = await readSide(path, "reference", options);
  return { references: lineUp(answers, [])[0], ids: answers.ids, columns: { reference: answers.column } };
}

/** The answers of CodeXGLUE's retrieval tasks: in code search a query's `idx`, in clone search the other rows of its `label`. */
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

async function readBothSides(path: string, options: PairOptions): Promise<Texts[]> {
  const table = await openFor(path, "reference", options);
  if (!table.hasHeader)
    throw new UsageError(`${path} has one text per line, and no answers. Name their file with --references.`);
  const query = inputQuery(table, options);
  return readTexts(table, [textColumn(table, "input", query), query.taken], options.columns ?? {});
}

/** For a table with both sides. `taken` is the answer's column. Of code and its description, the description is the answer. */
function inputQuery(table: Table, options: PairOptions): ColumnQuery & { readonly taken: string } {
  const taken = referenceColumn(table, options, DESCRIPTIONS, options.columns?.input);
  return { ...queryFor("input", options), taken };
}
