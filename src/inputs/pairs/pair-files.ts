// Inputs with their right answers: two columns of a table, or two files that are lined up.
import { classSpeller } from "../../core/classes.js";
import { UsageError } from "../../core/errors.js";
import type { PairColumns, TextOptions } from "../input.js";
import { matchColumn, USUAL_NAMES, type ColumnQuery } from "../tables/columns.js";
import type { Table } from "../tables/table.js";
import { openTextTable, optionalColumn, readColumns, textColumn } from "./text-table.js";
import { asReferences, lineUp, placesOf, readTexts, type Texts } from "./texts.js";
import { findTwoInputs } from "./two-inputs.js";

export interface PairOptions extends TextOptions {
  /** Tried before the usual names. */
  readonly hints?: PairColumns;
  /** Swaps the two sides, once they are found. */
  readonly reverse?: boolean;
  readonly onWarning?: (message: string) => void;
}

export interface Pairs extends Pick<Texts, "ids" | "holdouts" | "languages" | "allReferences"> {
  readonly inputs: readonly string[];
  readonly references: readonly string[];
  /** The columns that were read, before any swap. */
  readonly columns: PairColumns;
}

type PairSide = "input" | "reference";

const DESCRIPTIONS = ["docstring", "summary"];

function openFor(path: string, side: PairSide, options: PairOptions): Promise<Table> {
  return openTextTable(path, options.columns?.[side] ?? options.hints?.[side], options);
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
  const [read] = await readTexts(table, [column], options);
  return side === "input" ? read : asReferences(read, options);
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
  warnOfLists(second, options);
  const places = placesOf(first, [second]);
  const sides = [first, second].map(({ texts }, side) => places[side].map((at) => texts[at]));
  const several = options.reverse ? undefined : second.allReferences;
  const allReferences = several && places[1].map((at) => several[at]);
  const [inputs, references] = options.reverse ? sides.reverse() : sides;
  const columns = { input: first.column, reference: second.column };
  const { holdouts, languages } = first;
  return { inputs, references, allReferences, ids: first.ids ?? second.ids, holdouts, languages, columns };
}

function warnOfLists({ name, mayBeReferences }: Texts, { onWarning }: PairOptions): void {
  if (mayBeReferences)
    onWarning?.(
      `Each list in ${name} is read as the tokens of one answer. If it is several answers, pass --lists references.`,
    );
}

/** Where a table has two inputs a row: the second ones, and the columns by which to read the rest. */
export async function readSecondInputs(
  path: string,
  options: PairOptions,
): Promise<{ texts: readonly string[]; columns: PairColumns } | undefined> {
  const table = await openFor(path, "reference", options);
  const found = findTwoInputs(table, options.columns, options.hints);
  if (!found) return undefined;
  const [texts = []] = await readColumns(table, [found.second]);
  return { texts, columns: { ...options.columns, ...found } };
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
  warnOfLists(answers, options);
  const { ids, allReferences, column } = answers;
  return { references: lineUp(answers, [])[0], allReferences, ids, columns: { reference: column } };
}

/** The answers of CodeXGLUE's retrieval tasks: in code search a query's `idx`, in clone search the other rows of its `label`. */
export async function readRightIds(path: string, options: TextOptions): Promise<Texts> {
  const table = await openFor(path, "reference", options);
  const column = referenceColumn(table, { ...options, hints: { reference: "answers" } }, ["idx"]);
  const [read] = await readTexts(table, [column], options);
  const { ids } = read;
  if (column.toLowerCase() !== "label" || !ids) return read;
  const spell = classSpeller();
  const labels = read.texts.map((label) => spell(label.trim()));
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
  const [inputs, references] = await readTexts(table, [textColumn(table, "input", query), query.taken], options);
  return [inputs, asReferences(references, options)];
}

/** For a table with both sides. `taken` is the answer's column. Of code and its description, the description is the answer. */
function inputQuery(table: Table, options: PairOptions): ColumnQuery & { readonly taken: string } {
  const taken = referenceColumn(table, options, DESCRIPTIONS, options.columns?.input);
  return { ...queryFor("input", options), taken };
}
