import { readdirSync } from "node:fs";
import { sep } from "node:path";
import { languageByText, readStart } from "./headers.js";
import { holdoutOfFolder, mayBeSplit } from "./holdouts.js";
import { isStreamed, type NamedInput } from "./named-inputs.js";
import { placeFiles, type ListedFile } from "./placement.js";
import { checkSource } from "./read-source.js";
import type { ReadContext, Source } from "./source.js";
import { Walker, type WalkedPath } from "./walk.js";

/** The source files of the inputs that are folders or files. None is taken twice. */
export function findFiles(inputs: readonly NamedInput[], context: ReadContext): Source[] {
  const { patterns, leftovers, maxFileBytes } = context;
  const isKept = (isTaken: boolean): boolean => {
    if (!isTaken) leftovers.excluded++;
    return isTaken;
  };
  const sizeOf = (file: string, path: string): number => {
    const { size, mtimeMs } = checkSource(file, maxFileBytes);
    if (mtimeMs > (leftovers.newest?.modifiedAt ?? -Infinity)) leftovers.newest = { path, modifiedAt: mtimeMs };
    return size;
  };
  const walker = new Walker((folder) => isKept(patterns.entersFolder(folder)));
  return inputs.flatMap((input) => {
    if (isStreamed(input)) return [];
    const root = input.path;
    const inputName = input.isAlone && input.kind === "folder" ? [] : [input.name];
    const folders = input.kind === "folder" ? listFolders(root) : [];
    const files: ListedFile[] = [];
    for (const { path: below, problem } of walkInput(walker, root, mayBeSplit(folders) ? folders : [])) {
      const file = below ? root + sep + below : root;
      const path = [...inputName, below].filter(Boolean).join("/") || ".";
      if (!isKept(problem ? !below || patterns.entersFolder(below) : patterns.takesFile(below || input.name))) continue;
      if (problem) leftovers.skipped.push({ path, reason: "unreadable", message: problem });
      else files.push({ file, path, below, size: () => sizeOf(file, path) });
    }
    const { sources, undecided } = placeFiles(input, folders, files, context);
    return sources.map((source) =>
      undecided.has(source) ? { ...source, language: languageByText(readStart(source.file)) } : source,
    );
  });
}

/** The holdout folders are walked first. If they link to folders beside them, files are then named by their holdout. */
function* walkInput(walker: Walker, root: string, folders: readonly string[]): Generator<WalkedPath> {
  const holdoutFolders = folders.filter(holdoutOfFolder).sort();
  yield* walker.walk(root, holdoutFolders);
  for (const found of walker.walk(root)) if (!holdoutFolders.includes(found.path)) yield found;
}

function listFolders(root: string): string[] {
  try {
    return readdirSync(root, { withFileTypes: true }).flatMap((entry) => (entry.isFile() ? [] : entry.name));
  } catch {
    // The walk lists it as unreadable.
    return [];
  }
}
