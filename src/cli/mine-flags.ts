// The keys of a mining config that have no effect in some runs. A config file may serve many runs and so hold them,
// but a flag that sets one is a mistake.
import type { Override } from "../config/overrides.js";
import { findNamed } from "../core/names.js";
import { columnRoles } from "../inputs/input.js";
import { nameInputs } from "../inputs/named-inputs.js";
import { isLinesFile } from "../inputs/table-input.js";
import { labels } from "../mine/labels/registry.js";
import { languagesFor } from "../mine/parser-choice.js";
import type { Config } from "../mine/settings/types.js";
import { refuseIdleKeys } from "./config-flags.js";

export async function refuseIdleMineFlags(
  overrides: readonly Override[],
  config: Config,
  isOnSlurm: boolean,
): Promise<void> {
  const namesColumns = overrides.some(({ key }) => /^columns/i.test(key));
  refuseIdleKeys(overrides, {
    slurm: !isOnSlurm && "only --executor slurm submits jobs",
    collectMetadata: "metadata is always written",
    ...(namesColumns && (await idleColumns(config))),
  });
}

async function idleColumns(config: Config): Promise<Record<string, string | false>> {
  const tables = nameInputs(config.input, languagesFor(config), []).filter(({ kind }) => kind === "table");
  if (tables.length === 0) return { columns: "no input is a table" };
  const areLines = await Promise.all(tables.map((table) => isLinesFile(table, config.encoding)));
  const label = findNamed(config.label.name, labels);
  const reasonFor = (role: (typeof columnRoles)[number]): string | false => {
    // A language's name is given to every row, of a file of lines too.
    if (role !== "language" && !areLines.includes(false)) return "a file of lines has no columns";
    if (tables.every(({ written }) => written[role] !== undefined)) return "each table in the config names its own";
    if (role === "label" && label && label.unit !== "row") return `the label "${label.name}" reads no column`;
    return role === "holdout" && config.split !== null && "`split` makes new holdouts";
  };
  return Object.fromEntries(columnRoles.map((role) => [`columns.${role}`, reasonFor(role)]));
}
