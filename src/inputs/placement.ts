// Gives each file of a folder or an archive its language, holdout and project.
import { posix } from "node:path";
import { asSkipped } from "../dataset/metadata.js";
import { c } from "../languages/c/definition.js";
import { cpp } from "../languages/cpp/definition.js";
import type { Language } from "../languages/language.js";
import { languageOf } from "../languages/registry.js";
import { holdoutOfFolder, incompleteSplit, isSplit } from "./holdouts.js";
import { isTestPath } from "./left-out/kinds.js";
import { vendorFolders } from "./left-out/vendored.js";
import type { NamedInput } from "./named-inputs.js";
import type { FoundFile, ReadContext, Source } from "./source.js";

export interface ListedFile extends Pick<Source, "file" | "path"> {
  /** Its path below the input, or below an archive's top folder. Empty for an input that is a file. */
  readonly below: string;
  /** Throws a SkipError for a file that must not be read. */
  readonly size: () => number;
}

/** `folders` are the names at the top of the input. */
export function placeFiles(
  input: NamedInput,
  folders: readonly string[],
  files: readonly ListedFile[],
  { languages, leftovers, patterns, poolsHoldouts }: ReadContext,
): Source[] {
  const languageOfFile = headerAwareLanguages(files, languages);
  const hasHoldouts = isSplit(folders, () =>
    files.flatMap(({ file, below }) => (languageOfFile(file, below) ? below.split("/", 1) : [])),
  );
  if (!poolsHoldouts && !hasHoldouts && folders.some((name) => holdoutOfFolder(name) === "train")) {
    leftovers.warnings.push(incompleteSplit(`${input.name} has`));
  }
  if (poolsHoldouts && (hasHoldouts || input.holdout)) leftovers.isPooled = true;
  const inHoldout = (below: string): string => (hasHoldouts ? below.slice(below.indexOf("/") + 1) : below);
  const vendorFolderOf = vendorFolders(files.map(({ below }) => inHoldout(below)));
  const foundAt = (path: string): FoundFile => {
    const folder = vendorFolderOf(path);
    return { vendorFolder: folder && patterns.asksFor(folder) ? undefined : folder, isTest: isTestPath(path) };
  };
  const sources: Source[] = [];
  for (const { file, path, below, size } of files) {
    const language = languageOfFile(file, below);
    const names = below ? below.split("/", 3) : [];
    const folderHoldout = hasHoldouts ? holdoutOfFolder(names[0]) : undefined;
    const holdout = poolsHoldouts ? "data" : hasHoldouts ? folderHoldout : (input.holdout ?? "data");
    if (!language) {
      leftovers.otherFiles++;
    } else if (!holdout) {
      const message = "it is in none of the train, val and test folders";
      leftovers.skipped.push({ path, reason: "outside holdouts", message });
    } else {
      const isInputProject = !input.isAlone && !hasHoldouts && !input.holdout;
      const underHoldout = folderHoldout ? names.slice(1) : isInputProject ? [input.name, ...names] : names;
      const project = underHoldout.length > 1 ? underHoldout[0] : null;
      try {
        const found = below ? foundAt(inHoldout(below)) : undefined;
        sources.push({ file, path, project, language, holdout, found, bytes: size() });
      } catch (error) {
        leftovers.skipped.push(asSkipped(error, path));
      }
    }
  }
  return sources;
}

/** A `.h` file is C or C++, whichever has more files in the nearest folder around it that has any. */
function headerAwareLanguages(
  files: readonly ListedFile[],
  languages: readonly Language[],
): (file: string, below: string) => string | undefined {
  const usual = (file: string): string | undefined => languageOf(file, languages)?.name;
  if (![c, cpp].every((own) => languages.some(({ name }) => name === own.name))) return usual;

  const isHeader = (file: string): boolean => [c, cpp].every((language) => languageOf(file, [language]));
  const leadOfCpp = new Map<string, number>();
  for (const { file, below } of files) {
    const language = usual(file);
    if ((language !== c.name && language !== cpp.name) || isHeader(file)) continue;
    for (const folder of foldersAround(below)) {
      leadOfCpp.set(folder, (leadOfCpp.get(folder) ?? 0) + (language === cpp.name ? 1 : -1));
    }
  }
  return (file, below) => {
    if (!isHeader(file)) return usual(file);
    const nearest = foldersAround(below).find((folder) => leadOfCpp.has(folder));
    return (leadOfCpp.get(nearest ?? ".") ?? -1) < 0 ? c.name : cpp.name;
  };
}

/** The nearest first, and `.` last. */
function foldersAround(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === posix.dirname(folder) ? [folder] : [folder, ...foldersAround(folder)];
}
