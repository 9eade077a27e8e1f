// Rows with all their values, to be written again as JSON. A float would round a long id, and Node 20 has no
// JSON.rawJSON, so such a number is held as its spelling after a mark.
import { isObject } from "./nested.js";

export type WholeRow = Record<string, unknown>;

/** Noncharacters, which no text is meant to have. */
const NUMBER_MARK = "\ufdd0\ufdd1";
const MARKED_NUMBER = new RegExp(`"${NUMBER_MARK}([\\w.+-]+)"`, "g");

export function markedNumber(spelling: string): string {
  return NUMBER_MARK + spelling;
}

export function rowAsJson(row: WholeRow): string {
  return JSON.stringify(row).replace(MARKED_NUMBER, "$1");
}

/** `column` may be a nested field's path, or several names of which the row's first filled one is meant. */
export function setCell(row: WholeRow, column: string, value: unknown): void {
  const places = (Object.hasOwn(row, column) ? [column] : column.split(",")).map((name) => placeOf(row, name));
  const isFilled = (cell: unknown): boolean => (typeof cell === "string" ? cell.trim() !== "" : Boolean(cell));
  const [holder, key] = places.find(([own, name]) => isFilled(own[name])) ?? places[0];
  holder[key] = value;
}

/** A key may have a dot of its own. */
function placeOf(row: WholeRow, path: string): [WholeRow, string] {
  const outer = Object.keys(row).find((key) => path.startsWith(`${key}.`) && isObject(row[key]));
  if (outer === undefined || Object.hasOwn(row, path)) return [row, path];
  return placeOf(row[outer] as WholeRow, path.slice(outer.length + 1));
}
