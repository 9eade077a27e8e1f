// A table's rows as sources to mine.
import { statSync } from "node:fs";
import { SkipError, UsageError } from "../core/errors.js";
import { findNamed } from "../core/names.js";
import { asSkipped, type Skipped } from "../dataset/metadata.js";
import type { Holdout } from "../dataset/sample.js";
import type { Language } from "../languages/language.js";
import { findLanguage } from "../languages/registry.js";
import { holdoutOfWord } from "./holdouts.js";
import { columnRoles, type ColumnRole, type Columns, type TableInput } from "./input.js";
import type { NamedInput } from "./named-inputs.js";
import { checkSize } from "./read-source.js";
import type { ReadContext, Source, SourceStream } from "./source.js";
import { findColumn, matchColumn, otherColumn, requireColumn, selectColumns, USUAL_NAMES } from "./tables/columns.js";
import { kindOfLists } from "./tables/lists.js";
import { formatOf, openTable } from "./tables/open-table.js";
import { isGarbled, type Table, type TableOptions, type TableRow } from "./tables/table.js";

interface TableRoles {
  /** As the table spells them. */
  readonly names: Columns;
  /** Of every row, where no column says it. */
  readonly language?: string;
  readonly holdout?: Holdout;
}

/** The languages being mined come first, since one may be the user's own. */
function namedLanguage(name: string, mined: readonly Language[]): Language | undefined {
  return findNamed(name, mined) ?? findLanguage(name);
}

function findRoles(table: Table, written: TableInput, context: ReadContext): TableRoles {
  const { columns, columnHints: hints, needsLabels, languages } = context;
  // Where no column is called so, `language: java` and `holdout: test` are the value of every row.
  const isValue = (name: string | undefined): name is string => name !== undefined && !matchColumn(table, name);
  const givenLanguage = written.language ?? columns.language ?? hints?.language;
  const fixed = isValue(givenLanguage) ? namedLanguage(givenLanguage, languages) : undefined;
  const holdout = isValue(written.holdout) ? holdoutOfWord(written.holdout) : undefined;

  const names: Partial<Record<ColumnRole, string>> = {};
  for (const role of columnRoles) {
    if ((role === "language" && fixed) || (role === "holdout" && holdout)) continue;
    const others = role === "code" ? USUAL_NAMES.input : role === "label" ? USUAL_NAMES.reference : [];
    const isNeeded = role === "code" || (role === "label" && needsLabels);
    names[role] = (isNeeded ? requireColumn : findColumn)(table, role, {
      named: written[role] ?? (table.hasHeader ? columns[role] : undefined),
      usual: hints && [hints[role] ?? role, role, ...others],
    });
  }

  const language = fixed?.name ?? (languages.length === 1 ? languages[0].name : undefined);
  if (names.language === undefined && !language) {
    const subject = table.hasHeader ? 'has no column "language"' : "is read as one snippet per line";
    throw new UsageError(
      `${table.name} ${subject}, so its language is not known. Name it with --language, or in a config under parser.languages: one of ${languages.map(({ name }) => name).join(", ")}.`,
    );
  }
  return { names, language, holdout };
}

function tableOptions({ path, name, written }: NamedInput, encoding: string): TableOptions {
  return { file: path, name, format: written.format, delimiter: written.delimiter, encoding, maxCellBytes: null };
}

export async function isLinesFile(input: NamedInput, encoding: string): Promise<boolean> {
  return (await formatOf(tableOptions(input, encoding))) === "lines";
}

export async function hasLabelColumn(
  input: NamedInput,
  { columns, encoding }: Pick<ReadContext, "columns" | "encoding">,
): Promise<boolean> {
  const keyColumn = input.written.code ?? columns.code ?? "code";
  const table = await openTable({ ...tableOptions(input, encoding), keyColumn });
  const roles = { ...columns, ...input.written };
  const taken = columnRoles.map((role) => roles[role] && matchColumn(table, roles[role]));
  const column = findColumn(table, "label", {});
  return column !== undefined && !taken.includes(column);
}

export async function openRows(input: NamedInput, context: ReadContext): Promise<SourceStream> {
  const { path: file, name, written } = input;
  const { encoding, maxFileBytes, languages, leftovers, poolsHoldouts, carry, spellClass = String } = context;
  const keyColumn = written.code ?? context.columns.code ?? context.columnHints?.code ?? "code";
  const table = await openTable({ ...tableOptions(input, encoding), keyColumn, maxCellBytes: maxFileBytes, carry });
  const columns = findRoles(table, written, context);
  if (poolsHoldouts && (columns.names.holdout !== undefined || columns.holdout || input.holdout))
    leftovers.isPooled = true;
  const roles = columnRoles.filter(
    (role) => columns.names[role] !== undefined && !(role === "holdout" && poolsHoldouts),
  );
  const wanted = [
    ...roles.map((role) => columns.names[role] as string),
    ...(carry ?? []).map((column) => otherColumn(table, column)),
  ];
  const ownHoldout = poolsHoldouts ? "data" : (columns.holdout ?? input.holdout ?? "data");

  /** Throws a SkipError for a bad row. */
  function sourceOf(row: TableRow, weight: number): Source {
    if ("problem" in row) throw new SkipError(row.reason, row.problem);
    // A space after the delimiter must not make another label. In the code it is indentation, and stays.
    const cell = (role: ColumnRole): string | null => row.cells[roles.indexOf(role)]?.trim() || null;
    const badCell = (role: ColumnRole, problem: string): SkipError => {
      const value = cell(role)?.slice(0, 40);
      const fault = value === undefined ? "is empty" : `says ${JSON.stringify(value)}, ${problem}`;
      return new SkipError("bad row", `in row ${row.number}, the column "${columns.names[role]}" ${fault}`);
    };
    if (cell("code") === null) throw badCell("code", "");
    // In the code, a bad byte costs only the function that holds it.
    const garbled = wanted.find((_, at) => roles[at] !== "code" && isGarbled(row, at));
    if (garbled) {
      const advice = `a byte that is not ${encoding}; set \`encoding\` to the file's own, such as latin1`;
      throw new SkipError("encoding", `in row ${row.number}, the column "${garbled}" has ${advice}`);
    }
    const label = cell("label");
    const labels = context.needsLabels && row.lists?.[roles.indexOf("label")];
    if (labels && labels.items.length > 1 && kindOfLists(columns.names.label as string, [labels]) === "references")
      throw badCell("label", `which is a list of ${labels.items.length} texts, and a sample has one label`);
    const text = row.cells[roles.indexOf("code")] as string;
    const languageCell = cell("language");
    const language = languageCell === null ? columns.language : namedLanguage(languageCell, languages)?.name;
    if (!language) throw badCell("language", "which is no language that treemill knows");
    const holdout = roles.includes("holdout") ? holdoutOfWord(cell("holdout") ?? "") : ownHoldout;
    if (!holdout) throw badCell("holdout", "which is not train, val or test");
    const carried = carry?.map((column, at) => [column, row.cells[roles.length + at]?.trim() || null] as const);
    return {
      file: `${file}#${row.number}`,
      path: `${name}#${row.number}`,
      project: cell("project"),
      language,
      holdout,
      bytes: checkSize(Buffer.byteLength(text), maxFileBytes),
      weight,
      content: { text, hasBadBytes: row.hasBadBytes },
      row: { id: cell("id"), label: label && spellClass(label), columns: carried && Object.fromEntries(carried) },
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
      const skipped: Skipped[] = [];
      let [otherRows, bytesRead] = [0, 0];
      for await (const row of selectColumns(table, wanted)) {
        let source: Source;
        try {
          source = sourceOf(row, row.bytesRead - bytesRead);
        } catch (error) {
          skipped.push(asSkipped(error, `${name}#${row.number}`));
          continue;
        }
        bytesRead = row.bytesRead;
        if (!languages.some(({ name: mined }) => mined === source.language)) otherRows++;
        else if (seen.add(source.holdout) && source.holdout === holdout) yield source;
      }
      if (holdoutsSeen) return;
      holdoutsSeen = seen;
      for (const entry of skipped) leftovers.skipped.push(entry);
      leftovers.otherFiles += otherRows;
    },
  };
}
