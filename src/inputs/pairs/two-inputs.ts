// A table whose rows have two inputs, such as two functions that may be clones.
import { UsageError } from "../../core/errors.js";
import type { PairColumns } from "../input.js";
import { matchColumn, requireColumn } from "../tables/columns.js";
import type { Table } from "../tables/table.js";

const USUAL_STEMS = ["func", "function", "code", "text", "sentence", "input"];

/** The two columns that the user named, or else the hinted ones, or else such as `func1` and `func2`. */
export function findTwoInputs(
  table: Table,
  named: PairColumns = {},
  hints: PairColumns = {},
): Pick<PairColumns, "input" | "second"> | undefined {
  if (named.second !== undefined && !table.hasHeader)
    throw new UsageError(`--column second is for a table, and ${table.name} has no header.`);
  const usual = [hints, ...USUAL_STEMS.map((stem) => ({ input: `${stem}1`, second: `${stem}2` }))];
  const has = (name: string | undefined): boolean => name !== undefined && matchColumn(table, name) !== undefined;
  const isTaken = (name: string | undefined): boolean =>
    named.reference !== undefined && matchColumn(table, name ?? "") === matchColumn(table, named.reference);
  const fits = (name = ""): boolean =>
    named.input === undefined || matchColumn(table, name) === matchColumn(table, named.input);
  const found = usual.find(({ input, second }) => has(input) && has(second) && fits(input) && !isTaken(second));
  const [input, second] = [named.input ?? found?.input, named.second ?? found?.second];
  if (second === undefined) return undefined;
  const column = requireColumn(table, "second", { named: second });
  if (input === undefined || matchColumn(table, input) !== column) return { input, second: column };
  throw new UsageError(`"${column}" cannot be both inputs of a pair.`);
}
