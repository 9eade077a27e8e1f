// Finds which column of a table holds what, or says what to set.
import { UsageError } from "../core/errors.js";
import { findName, findNamed } from "../core/names.js";
import type { Holdout } from "../dataset/sample.js";
import type { Language } from "../languages/language.js";
import { findLanguage } from "../languages/registry.js";
import { columnRoles, type ColumnRole } from "./input.js";
import { holdoutOfWord } from "./holdouts.js";
import type { NamedInput } from "./named-inputs.js";
import type { ReadContext } from "./read-context.js";

const MOST_LISTED = 30;

export interface TableColumns {
  /** As the table spells them. */
  readonly names: Partial<Record<ColumnRole, string>>;
  /** Of every row, where no column says it. */
  readonly language?: string;
  readonly holdout?: Holdout;
}

/** One of those being mined, which may be the user's own, or else a built-in one. */
export function namedLanguage(name: string, mined: readonly Language[]): Language | undefined {
  return findNamed(name, mined) ?? findLanguage(name);
}

export function findColumns(
  { name: table, written }: NamedInput,
  present: readonly string[],
  isLines: boolean,
  { columns, areColumnsHints, needsLabels, languages }: ReadContext,
): TableColumns {
  const find = (name: string): string | undefined => (present.includes(name) ? name : findName(name, present));
  const givenLanguage = written.language ?? columns.language;
  const fixed = givenLanguage && !find(givenLanguage) ? namedLanguage(givenLanguage, languages) : undefined;
  const holdout = written.holdout && !find(written.holdout) ? holdoutOfWord(written.holdout) : undefined;

  const names: TableColumns["names"] = {};
  for (const role of columnRoles) {
    if ((role === "language" && fixed) || (role === "holdout" && holdout)) continue;
    const named = written[role] ?? (isLines ? undefined : columns[role]);
    const isHint = named === undefined || (areColumnsHints && written[role] === undefined);
    names[role] = (named === undefined ? undefined : find(named)) ?? (isHint ? find(role) : undefined);
    const isNeeded = role === "code" || (role === "label" && needsLabels) || !isHint;
    if (isNeeded && names[role] === undefined) throw missingColumn(table, named ?? role, role, present, isLines);
  }

  const language = fixed?.name ?? (languages.length === 1 ? languages[0].name : undefined);
  if (names.language === undefined && !language) {
    const subject = isLines ? "is read as a snippet a line" : 'has no column "language"';
    throw new UsageError(
      `${table} ${subject}, so its language is not known. Name it with --language, or in a config under parser.languages: one of ${languages.map(({ name }) => name).join(", ")}.`,
    );
  }
  return { names, language, holdout };
}

function missingColumn(
  table: string,
  name: string,
  role: ColumnRole,
  present: readonly string[],
  isLines: boolean,
): UsageError {
  if (isLines) {
    return new UsageError(
      `${table} is read as a snippet a line, so it has no column "${name}". If it is a table, set its "format" in the config's input.`,
    );
  }
  const listed = present.slice(0, MOST_LISTED).map((column) => JSON.stringify(column.slice(0, 60)));
  const rest = present.length > MOST_LISTED ? ` and ${present.length - MOST_LISTED} more` : "";
  return new UsageError(
    `${table} has no column "${name}". ${listed.length > 0 ? `It has: ${listed.join(", ")}${rest}` : "It has none at all"}. Name the one for the ${role} with --column ${role}=NAME, or in a config as \`${role}: NAME\` beside the table's path.`,
  );
}
