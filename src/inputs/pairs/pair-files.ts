// Inputs with their right answers: two columns of a table, or two files that are lined up.
import { UsageError } from "../../core/errors.js";
import { findColumn, lacksColumn, readColumns, referenceColumn, USUAL_NAMES, type PairColumns } from "./columns.js";
import { openSheet, type Sheet } from "./sheet.js";
import { lineUp, readTexts, type Texts } from "./texts.js";

export interface PairOptions {
  readonly columns?: PairColumns;
  /** Tried before the usual names. */
  readonly hints?: PairColumns;
  /** Swaps the two sides, once they are found. */
  readonly reverse?: boolean;
}

export interface Pairs {
  readonly inputs: readonly string[];
  readonly references: readonly string[];
  readonly ids?: readonly string[];
  /** Those of a table that were read, before any swap. */
  readonly columns: PairColumns;
}

const usualWith = (role: "input" | "reference", { hints }: PairOptions): string[] =>
  [hints?.[role] ?? [], USUAL_NAMES[role]].flat();

/** One side alone. */
export async function readSide(path: string, role: "input" | "reference", options: PairOptions = {}): Promise<Texts> {
  const { columns: named = {} } = options;
  const usual = usualWith(role, options);
  const sheet = await openSheet(path, [named[role] ?? [], usual].flat());
  const column = role === "input" ? findColumn(sheet, role, named, { usual }) : referenceColumn(sheet, named, usual);
  if (column === undefined) throw lacksColumn(sheet, role);
  return readTexts(sheet, column, findColumn(sheet, "id", named, { taken: column }));
}

export async function readPairs(
  path: string,
  referencesPath: string | undefined,
  options: PairOptions = {},
): Promise<Pairs> {
  const pairs = await (referencesPath === undefined
    ? fromTable(path, options)
    : fromFiles(path, referencesPath, options));
  return options.reverse ? { ...pairs, inputs: pairs.references, references: pairs.inputs } : pairs;
}

/** With their inputs, if a file of those is named or the table has a column of them. */
export async function readAnswers(
  path: string,
  inputsPath: string | undefined,
  options: PairOptions = {},
): Promise<Omit<Pairs, "inputs"> & Partial<Pairs>> {
  if (inputsPath !== undefined) return readPairs(inputsPath, path, options);
  const { columns = {} } = options;
  const sheet = await openSheet(path, [columns.reference ?? [], USUAL_NAMES.reference].flat());
  const isPaired = sheet.layout === "table" && pairedColumns(sheet, options).input !== undefined;
  if (isPaired) return readPairs(path, undefined, options);
  if (options.reverse) throw new UsageError(`${path} has no inputs to take the place of its answers.`);
  const answers = await readSide(path, "reference", options);
  return { references: lineUp(answers, [])[0], ids: answers.ids, columns: { reference: answers.column } };
}

async function fromFiles(path: string, referencesPath: string, options: PairOptions): Promise<Pairs> {
  const [first, second] = [
    await readSide(path, "input", options),
    await readSide(referencesPath, "reference", options),
  ];
  const [inputs, references] = lineUp(first, [second]);
  return {
    inputs,
    references,
    ids: first.ids ?? second.ids,
    columns: { input: first.column, reference: second.column },
  };
}

async function fromTable(path: string, options: PairOptions): Promise<Pairs> {
  const { columns: named = {} } = options;
  const sheet = await openSheet(path, [named.reference ?? [], usualWith("reference", options)].flat());
  if (sheet.layout !== "table")
    throw new UsageError(`${path} has one text a line, and no answers. Name their file with --references.`);
  const columns = pairedColumns(sheet, options);
  if (columns.input === undefined) throw lacksColumn(sheet, "input");
  const wanted = [columns.input, columns.reference, findColumn(sheet, "id", named)];
  const [inputs = [], references = [], ids] = await readColumns(sheet, wanted);
  return { inputs, references, ids, columns };
}

function pairedColumns(sheet: Sheet, options: PairOptions): PairColumns {
  const { columns: named = {} } = options;
  // Where there are two sides, code is the one that is described.
  const usual = [...usualWith("reference", options), "docstring", "summary"].filter((name) => name !== named.input);
  const reference = referenceColumn(sheet, named, usual);
  return {
    input: findColumn(sheet, "input", named, { usual: usualWith("input", options), taken: reference }),
    reference,
  };
}
