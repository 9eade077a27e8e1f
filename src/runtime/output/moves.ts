// Several files cannot be renamed at once. So the moves are written down first, and if the run is killed halfway, the
// next one finishes them. Every step here can be repeated.
import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { contains } from "./paths.js";

/** Names within an output's folder. No name is in both lists. */
export interface Moves {
  readonly remove: readonly string[];
  /** In order. The last is the marker. */
  readonly add: readonly string[];
}

export function applyMoves({ remove, add }: Moves, from: string, to: string): void {
  const root = resolve(to);
  // A list of files may have come from someone else, with any paths in it.
  const isInside = (name: string): boolean => contains(root, dirname(resolve(root, name)));
  const waiting = add.filter((name) => isInside(name) && existsSync(join(from, name)));
  const obsolete = remove.filter(isInside);
  // The old marker goes first, so that a mix of old and new files never passes for a result.
  if (waiting.length > 0 && waiting.length + obsolete.length > 1)
    rmSync(join(root, waiting[waiting.length - 1]), { force: true });

  const folders = new Set<string>();
  for (const file of obsolete.map((name) => resolve(root, name))) {
    rmSync(file, { force: true });
    for (let folder = dirname(file); folder !== root; folder = dirname(folder)) folders.add(folder);
  }
  for (const folder of [...folders].sort().reverse()) removeIfEmpty(folder);
  for (const name of waiting) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    renameSync(join(from, name), join(root, name));
  }
}

export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch (error) {
    if (!["ENOTEMPTY", "EEXIST", "ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? ""))
      throw error;
  }
}
