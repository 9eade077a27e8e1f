// One text for each sample, and how two such lists are lined up.
import { grouped, plural } from "../../core/counting.js";
import { TreemillError } from "../../core/errors.js";
import { findColumn, lacksColumn, readColumns, USUAL_NAMES, type PairColumns } from "./columns.js";
import { openSheet, type Sheet } from "./sheet.js";

export interface Texts {
  /** For messages. */
  readonly name: string;
  readonly texts: readonly string[];
  readonly ids?: readonly string[];
  /** For a table: the columns that were read. */
  readonly column?: string;
  readonly idColumn?: string;
  /** Empty texts at its end are samples too. */
  readonly isWhole?: boolean;
}

export async function readTexts(sheet: Sheet, column: string, idColumn: string | undefined): Promise<Texts> {
  const [texts = [], ids] = await readColumns(sheet, [column, idColumn]);
  const own = { name: sheet.path, texts, ids: ids?.map((id) => id.trim()), isWhole: sheet.layout !== "lines" };
  return sheet.layout === "table" ? { ...own, column, idColumn } : own;
}

/** A file of references will do as well, as a model that is always right. Its id is best the one that `references` have. */
export async function readPredictions(path: string, references: Texts, named: PairColumns): Promise<Texts> {
  const usual = [
    ...USUAL_NAMES.prediction,
    ...[references.column ?? []].flat(),
    ...USUAL_NAMES.reference,
    "code",
    "text",
  ];
  const sheet = await openSheet(path, [named.prediction ?? [], usual].flat());
  const column = findColumn(sheet, "prediction", named, { usual });
  if (column === undefined) throw lacksColumn(sheet, "prediction");
  const ids = [named.id ?? [], references.idColumn ?? [], USUAL_NAMES.id].flat();
  return readTexts(sheet, column, findColumn(sheet, "id", {}, { usual: ids, taken: column }));
}

/**
 * Each of `others`, in the order of `first`: by id where both have ids, and else by place. Throws unless every sample is
 * in both. Blank lines at the end of all the files are no samples.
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
        `${name} has the id ${JSON.stringify(id)} twice, with other texts. Each sample takes one.`,
      );
    found.set(id, texts[at]);
  }
  return found;
}
