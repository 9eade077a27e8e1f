// The flag --column, for every command that reads tables.
import { Option } from "commander";
import type { Override } from "../config/overrides.js";
import { UsageError } from "../core/errors.js";
import { findName } from "../core/names.js";
import { columnRoles } from "../inputs/input.js";
import { flag, repeated } from "./config-flags.js";

/** Mining's code and label are a model's input and reference, so each command takes either word. */
const SYNONYMS = [
  ["code", "input"],
  ["label", "reference"],
];

export function columnOption(roles: readonly string[]): Option {
  const about = `a table's column for a role (${roles.join(", ")}); may be repeated`;
  return new Option("--column <role=name>", about).argParser(repeated);
}

/** The names by role, under the word that `roles` has for it. */
export function parseColumns<Role extends string>(
  assignments: readonly string[] = [],
  roles: readonly Role[],
): Partial<Record<Role, string>> {
  const columns: Partial<Record<Role, string>> = {};
  for (const assignment of assignments) {
    const [, written = "", name] = /^([^=]+)=(.+)$/s.exec(assignment) ?? [];
    const words = SYNONYMS.find((synonyms) => findName(written, synonyms)) ?? [written];
    const role = roles.find((own) => findName(own, words));
    if (!role) throw new UsageError(`--column ${assignment}: expected role=name. The roles are: ${roles.join(", ")}.`);
    if ((columns[role] ?? name) !== name)
      throw new UsageError(`--column names both "${columns[role]}" and "${name}" for the ${role}. Keep one.`);
    columns[role] = name;
  }
  return columns;
}

/** The columns as keys of a mining config. */
export function columnOverrides(assignments: readonly string[] | undefined): Override[] {
  const columns = Object.entries(parseColumns(assignments, columnRoles));
  return columns.flatMap(([role, name]) => flag("--column", `columns.${role}`, name));
}
