import { readdirSync, statSync } from "node:fs";
import { basename, resolve, sep } from "node:path";
import type { SkipError } from "../../core/errors.js";
import type { Skipped } from "../../dataset/metadata.js";
import { holdouts, type Holdout, type Origin } from "../../dataset/sample.js";
import type { Language } from "../../languages/language.js";
import { languageOf } from "../../languages/registry.js";
import { holdoutOfFolder, holdoutsAmong, isSplit } from "./holdouts.js";
import { checkSource } from "./read-source.js";
import { Walker, type Found } from "./walk.js";

export interface Source extends Origin {
  /** Absolute. */
  readonly file: string;
  readonly holdout: Holdout;
  readonly bytes: number;
}

export interface Sources {
  /** Sorted by language, holdout and path. */
  readonly files: readonly Source[];
  readonly skipped: readonly Skipped[];
  /** Files of no language that is being mined. */
  readonly otherFiles: number;
  readonly warnings: readonly string[];
}

export function findSources(
  inputs: readonly string[],
  languages: readonly Language[],
  maxFileBytes: number | null,
): Sources {
  const roots = [...new Set(inputs.map((input) => resolve(input)))];
  const inputNames = nameInputs(roots);
  const areInputsHoldouts = isSplit(roots.map((root) => basename(root)));
  const walker = new Walker();
  const files: Source[] = [];
  const skipped: Skipped[] = [];
  const warnings: string[] = [];
  let otherFiles = 0;
  if (roots.length > 1 && !areInputsHoldouts && holdoutsAmong(roots.map((root) => basename(root))).includes("train")) {
    warnings.push(incompleteSplit("The inputs have"));
  }

  // Sorted, so that the order of inputs that overlap does not decide which name a file gets.
  for (const root of roots.toSorted()) {
    const isFolder = statSync(root).isDirectory();
    const inputName = roots.length > 1 || !isFolder ? [inputNames[roots.indexOf(root)]] : [];
    const folders = isFolder ? listFolders(root) : [];
    const hasHoldouts = isSplit(folders);
    const inputHoldout = areInputsHoldouts ? holdoutOfFolder(basename(root)) : undefined;
    if (!hasHoldouts && holdoutsAmong(folders).includes("train")) {
      warnings.push(incompleteSplit(`${basename(root)} has`));
    }

    for (const { path: below, problem } of walkInput(walker, root, hasHoldouts ? folders : [])) {
      const names = below ? below.split("/", 3) : [];
      const file = below ? root + sep + below : root;
      const path = [...inputName, below].filter(Boolean).join("/") || ".";
      const language = languageOf(below || root, languages)?.name;
      const holdout = hasHoldouts ? holdoutOfFolder(names[0] ?? "") : (inputHoldout ?? "data");
      if (problem) {
        skipped.push({ path, reason: "unreadable", message: problem });
      } else if (!language) {
        otherFiles++;
      } else if (!holdout) {
        skipped.push({ path, reason: "outside holdouts", message: "it is in none of the train, val and test folders" });
      } else {
        const underHoldout = hasHoldouts ? names.slice(1) : inputHoldout ? names : [...inputName, ...names];
        const project = underHoldout.length > 1 ? underHoldout[0] : null;
        try {
          files.push({ file, path, project, language, holdout, bytes: checkSource(file, maxFileBytes) });
        } catch (error) {
          const { reason, message } = error as SkipError;
          skipped.push({ path, reason, message });
        }
      }
    }
  }

  files.sort(
    (one, other) =>
      compare(one.language, other.language) ||
      holdouts.indexOf(one.holdout) - holdouts.indexOf(other.holdout) ||
      compare(one.path, other.path),
  );
  skipped.sort((one, other) => compare(one.path, other.path));
  return { files, skipped, otherFiles, warnings };
}

/** The holdouts go first, so that a split made of links to folders beside it keeps the names in the split. */
function* walkInput(walker: Walker, root: string, folders: readonly string[]): Generator<Found> {
  const holdoutFolders = folders.filter(holdoutOfFolder).sort();
  yield* walker.walk(root, holdoutFolders);
  for (const found of walker.walk(root)) if (!holdoutFolders.includes(found.path)) yield found;
}

function incompleteSplit(subject: string): string {
  return `${subject} a training folder but not all of train, val and test, so everything goes to "data".`;
}

/** Each input's last name, with as many folders before it as tell it from the others: `a/src` and `b/src`. */
function nameInputs(roots: readonly string[]): string[] {
  const parts = roots.map((root) => root.split(sep));
  const lengths = roots.map(() => 1);
  for (;;) {
    const names = parts.map((part, at) => part.slice(-lengths[at]).join("/"));
    const uses = new Map<string, number>();
    for (const name of names) uses.set(name, (uses.get(name) ?? 0) + 1);
    if (uses.size === names.length) return names;
    names.forEach((name, at) => (lengths[at] += uses.get(name) === 1 ? 0 : 1));
  }
}

function listFolders(root: string): string[] {
  try {
    return readdirSync(root, { withFileTypes: true }).flatMap((entry) => (entry.isFile() ? [] : entry.name));
  } catch {
    // The walk lists it as unreadable.
    return [];
  }
}

/** By UTF-16 units, so the order is the same in every locale. */
function compare(one: string, other: string): number {
  return one < other ? -1 : one > other ? 1 : 0;
}
