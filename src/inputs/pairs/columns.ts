// Which column of a table holds what, where the user has not said.
import { UsageError } from "../../core/errors.js";
import { findName } from "../../core/names.js";
import { TEXT, type Sheet } from "./sheet.js";

export const pairRoles = ["input", "reference", "prediction", "id"] as const;
export type PairRole = (typeof pairRoles)[number];

/** A name may be several with commas between. Then each row takes the first that it has filled. */
export type PairColumns = Partial<Record<PairRole, string>>;

/** The likeliest first. Those that end in Text are `evaluate`'s, whose others are spelled as labels. */
export const USUAL_NAMES: Readonly<Record<PairRole, readonly string[]>> = {
  input: "input source src question rewritten_intent,intent intent nl buggy code func function text".split(" "),
  reference: "referenceText reference ref gold target tgt answers answer snippet fixed output label".split(" "),
  prediction: "predictionText prediction pred hypothesis hyp completion generated output answers answer".split(" "),
  id: ["id", "url", "idx", "index", "task_id"],
};

/** As the table spells them, or undefined if it lacks one. */
export function spelled(name: string, { columns }: Sheet): string[] | undefined {
  if (columns.includes(name)) return [name];
  const found = name.split(",").map((part) => findName(part, columns));
  return found.every((column) => column !== undefined) ? found : undefined;
}

/** Throws if the one that was named is missing. `taken` has another role. */
export function findColumn(
  sheet: Sheet,
  role: PairRole,
  named: PairColumns,
  { usual = USUAL_NAMES[role], taken }: { readonly usual?: readonly string[]; readonly taken?: string } = {},
): string | undefined {
  const name = named[role];
  if (sheet.layout !== "table") return role !== "id" ? TEXT : sheet.layout === "keyed" ? role : undefined;
  if (name !== undefined && !spelled(name, sheet)) throw lacksColumn(sheet, role, name);
  return name ?? usual.map((own) => spelled(own, sheet)?.join()).find((own) => own !== undefined && own !== taken);
}

/** Corpora of code and its description call neither the answer, which is the code only if it has no docstring. */
export function referenceColumn(sheet: Sheet, named: PairColumns, usual = USUAL_NAMES.reference): string {
  const found = findColumn(sheet, "reference", named, { usual });
  const described = ["docstring", "summary"].find((name) => spelled(name, sheet));
  const column = found ?? (described ? undefined : spelled("code", sheet)?.[0]);
  if (column === undefined) throw lacksColumn(sheet, "reference");
  return column;
}

export function lacksColumn({ path, columns }: Sheet, role: PairRole, name?: string): UsageError {
  const problem =
    name === undefined ? `It is not clear which column of ${path} is the ${role}` : `${path} has no column "${name}"`;
  const listed = columns.slice(0, 30).map((column) => JSON.stringify(column.slice(0, 60)));
  return new UsageError(`${problem}. It has: ${listed.join(", ")}. Name one with --column ${role}=NAME.`);
}

/** In one pass over the file. A column that is undefined stays so. */
export async function readColumns(
  sheet: Sheet,
  names: readonly (string | undefined)[],
): Promise<(string[] | undefined)[]> {
  const choices = names.map((name) => (name === undefined ? [] : (spelled(name, sheet) as string[])));
  const cells = await sheet.read(choices.flat());
  return choices.map(({ length }) => {
    const [first, ...others] = cells.splice(0, length);
    return others.length === 0
      ? first
      : first.map((cell, row) => cell || (others.find((own) => own[row])?.[row] ?? ""));
  });
}
