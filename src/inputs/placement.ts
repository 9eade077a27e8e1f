// Gives each file of a folder or an archive its language, holdout and project.
import { asSkipped } from "../dataset/metadata.js";
import { c } from "../languages/c/definition.js";
import { languageOf } from "../languages/registry.js";
import { isHeader, languagesByNeighbours } from "./headers.js";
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

export interface PlacedFiles {
  readonly sources: Source[];
  /** The headers among them whose text has to tell their language. Until then it is C. */
  readonly undecided: ReadonlySet<Source>;
}

/** `folders` are the names at the top of the input. */
export function placeFiles(
  input: NamedInput,
  folders: readonly string[],
  files: readonly ListedFile[],
  { languages, leftovers, patterns, poolsHoldouts, ignoresHeaderText }: ReadContext,
): PlacedFiles {
  const byNeighbours = languagesByNeighbours(files, languages);
  const hasHoldouts = isSplit(folders, () =>
    files.flatMap(({ file, below }) => (languageOf(file, languages) ? below.split("/", 1) : [])),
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
  const undecided = new Set<Source>();
  for (const listed of files) {
    const { file, path, below, size } = listed;
    const usual = languageOf(file, languages)?.name;
    const names = below ? below.split("/", 3) : [];
    const folderHoldout = hasHoldouts ? holdoutOfFolder(names[0]) : undefined;
    const holdout = poolsHoldouts ? "data" : hasHoldouts ? folderHoldout : (input.holdout ?? "data");
    if (!usual) {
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
        const bytes = size();
        const language = isHeader(file, languages) ? byNeighbours(listed) : usual;
        const source = { file, path, project, language: language ?? c.name, holdout, found, bytes };
        sources.push(source);
        if (!language && !ignoresHeaderText) undecided.add(source);
      } catch (error) {
        leftovers.skipped.push(asSkipped(error, path));
      }
    }
  }
  return { sources, undecided };
}
