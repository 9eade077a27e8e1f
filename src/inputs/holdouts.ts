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

export function holdoutOfFolder(name: string): Holdout | undefined {
  return HOLDOUT_OF_FOLDER.get(name.toLowerCase());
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
  return `${subject} a training part but not all of train, val and test, so everything goes to "data".`;
}

/** All three holdouts must be there, since many ordinary projects have a folder named `test`. */
export function isSplit(folderNames: readonly string[]): boolean {
  return new Set(folderNames.flatMap((name) => holdoutOfFolder(name) ?? [])).size === 3;
}
