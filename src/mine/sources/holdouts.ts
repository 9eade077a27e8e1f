import type { Holdout } from "../../dataset/sample.js";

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

export function holdoutsAmong(folderNames: readonly string[]): Holdout[] {
  return [...new Set(folderNames.flatMap((name) => holdoutOfFolder(name) ?? []))];
}

/** It takes all three, since many an ordinary project has a folder named `test`. */
export function isSplit(folderNames: readonly string[]): boolean {
  return holdoutsAmong(folderNames).length === 3;
}
