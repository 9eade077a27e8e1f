// What the commands share that read inputs, references and predictions from files.
import { Option } from "commander";
import { UsageError } from "../core/errors.js";
import { findName } from "../core/names.js";
import type { PairColumns, PairRole } from "../inputs/pairs/columns.js";
import { repeated } from "./config-flags.js";

export function pairColumnOption(roles: readonly PairRole[]): Option {
  return new Option("--column <role=name>", `a table's column for ${roles.join(", ")}; may be repeated`).argParser(
    repeated,
  );
}

export function pairColumnsOf(assignments: readonly string[] = [], roles: readonly PairRole[]): PairColumns {
  const entries = assignments.map((assignment) => {
    const [, written = "", name] = /^([^=]+)=(.+)$/s.exec(assignment) ?? [];
    const role = findName(written, roles);
    if (role) return [role, name];
    throw new UsageError(
      `--column ${assignment}: expected role=name, as in reference=snippet. The roles are: ${roles.join(", ")}.`,
    );
  });
  return Object.fromEntries(entries) as PairColumns;
}
