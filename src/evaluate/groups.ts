// The column by which `evaluate --by` groups samples, in each kind of data, and the scores of those groups.
import { UsageError } from "../core/errors.js";
import { findName } from "../core/names.js";
import type { Manifest } from "../dataset/manifest.js";
import type { Metadata } from "../dataset/metadata.js";
import type { TextOptions } from "../inputs/input.js";
import { openTextTable, readColumns } from "../inputs/pairs/text-table.js";
import { otherColumn } from "../inputs/tables/columns.js";
import type { Config } from "../mine/settings/types.js";
import type { Figures } from "../models/scoring.js";

/** Null for the samples whose cell is empty. */
export type Group = string | null;

export interface GroupScores {
  readonly group: Group;
  readonly samples: number;
  readonly metrics: Figures;
}

type GroupOf = (metadata: Metadata) => Group | undefined;

const PROJECT = "project";

/** The columns to carry when source is mined for `by`. Each sample has its project anyway. */
export function carryFor(by: string | undefined): string[] | undefined {
  return by === undefined || findName(by, [PROJECT]) ? undefined : [by];
}

/** Gives undefined without `by`. */
export function groupOfMined(data: string, carry: readonly string[] = [], by: string | undefined): GroupOf {
  if (by === undefined) return () => undefined;
  const column = findName(by, carry);
  if (column !== undefined) return ({ columns }) => columns?.[column] ?? null;
  if (findName(by, [PROJECT])) return ({ project }) => project;
  const present = [...new Set([...carry, PROJECT])].map((name) => JSON.stringify(name)).join(", ");
  throw new UsageError(
    `${data} has no column "${by}" to group by. It has: ${present}. A dataset keeps a table's column if it is mined with --carry.`,
  );
}

export function groupOfStored(folder: string, { config }: Manifest, by: string | undefined): GroupOf {
  return groupOfMined(folder, (config as Config).carry, by);
}

/** Of each row of a table that is taken as it stands. */
export async function readGroups(path: string, by: string, { columns, encoding }: TextOptions): Promise<Group[]> {
  const table = await openTextTable(path, columns?.input ?? by, { encoding });
  const [cells = []] = await readColumns(table, [otherColumn(table, by)]);
  return cells.map((cell) => cell.trim() || null);
}

/** `score` gets the places of a group's samples. The largest group comes first. */
export async function scoreGroups(
  samples: readonly { readonly group?: Group }[],
  score: (places: readonly number[]) => Figures | Promise<Figures>,
): Promise<GroupScores[]> {
  const places = new Map<Group, number[]>();
  samples.forEach(({ group = null }, at) => places.get(group)?.push(at) ?? places.set(group, [at]));
  const groups: GroupScores[] = [];
  for (const [group, own] of places) groups.push({ group, samples: own.length, metrics: await score(own) });
  return groups.sort((one, other) => other.samples - one.samples);
}
