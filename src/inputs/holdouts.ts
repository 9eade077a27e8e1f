import { basename, dirname } from "node:path";
import type { Holdout } from "../dataset/sample.js";

const HOLDOUT_OF_FOLDER: ReadonlyMap<string, Holdout> = new Map([
  ["train", "train"],
  ["training", "train"],
  ["val", "val"],
  ["valid", "val"],
  ["validation", "val"],
  ["test", "test"],
]);

// Without a third holdout, this share of the source files must be in the two.
const LEAST_SHARE_INSIDE = 0.9;

/** Hugging Face names a holdout's folder `partial-train` if it is cut short, and `train-part0` if there are several. */
export function holdoutOfFolder(name: string): Holdout | undefined {
  return HOLDOUT_OF_FOLDER.get(name.toLowerCase().replace(/^partial-|-part\d+$/g, ""));
}

/** In a table's name or cell, `dev` is usual too. As a folder's name it often means something else. */
export function holdoutOfWord(word: string): Holdout | undefined {
  return /^dev$/i.test(word) ? "val" : holdoutOfFolder(word);
}

/** The holdout in a table's or archive's name, as in `train-00001.parquet`, or else in the name of its folder. */
export function holdoutOfFile(path: string): Holdout | undefined {
  const words = basename(path).split(/[^a-z]+/i);
  const named = new Set(words.flatMap((word) => holdoutOfWord(word) ?? []));
  return named.size === 1 ? [...named][0] : holdoutOfFolder(basename(dirname(path)));
}

export function incompleteSplit(subject: string): string {
  return `${subject} a training part, but either no other holdout or more beside them, so everything goes to "data".`;
}

/** Whether they are `train` and at least one other holdout. */
export function mayBeSplit(folderNames: readonly string[]): boolean {
  const named = holdoutsAmong(folderNames);
  return named.has("train") && named.size > 1;
}

/**
 * `tops` has the first name in the path of each source file. A project may have its own `train` and `test` folders, but
 * then it has other code too.
 */
export function isSplit(folderNames: readonly string[], tops: () => readonly string[]): boolean {
  if (!mayBeSplit(folderNames)) return false;
  if (holdoutsAmong(folderNames).size === 3) return true;
  const all = tops();
  return mayBeSplit(all) && all.filter(holdoutOfFolder).length >= LEAST_SHARE_INSIDE * all.length;
}

function holdoutsAmong(names: readonly string[]): Set<Holdout> {
  return new Set(names.flatMap((name) => holdoutOfFolder(name) ?? []));
}
