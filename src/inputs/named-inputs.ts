// Says what each of a config's inputs is, and gives it a name and perhaps a holdout.
import { existsSync, statSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { UsageError } from "../core/errors.js";
import type { Holdout } from "../dataset/sample.js";
import type { Language } from "../languages/language.js";
import { languageOf, languages as builtInLanguages } from "../languages/registry.js";
import { archiveFormatOf } from "./archives/archive.js";
import { holdoutOfFile, holdoutOfFolder, incompleteSplit } from "./holdouts.js";
import { pathOf, type Input, type TableInput } from "./input.js";
import { PathPatterns, splitPattern } from "./path-patterns.js";
import { byPath } from "./source.js";
import { formatOfFile } from "./tables/formats.js";
import { Walker } from "./walk.js";

// Formats that treemill does not read. Without this list, such a file would be read as one snippet per line, or ignored.
const UNREAD_FORMAT = /\.(?:xz|bz2|zst|lz4|txz|tbz2?|7z|rar|gem|deb|arrow|feather|xlsx?|ods|pkl|pickle)$/i;

export interface NamedInput {
  readonly kind: "folder" | "file" | "archive" | "table";
  /** As the config has it, but absolute. */
  readonly written: TableInput;
  readonly path: string;
  /** The shortest end of its path that no other input has. */
  readonly name: string;
  readonly isAlone: boolean;
  /** Set if the inputs are themselves the holdouts, as train.csv and test.csv are. */
  readonly holdout?: Holdout;
}

/** Whether it is one file that holds many sources. */
export function isStreamed({ kind }: Pick<NamedInput, "kind">): boolean {
  return kind === "archive" || kind === "table";
}

/** The input itself if it exists, or else the files and folders that it matches as a pattern. With `**` it matches files only. */
export function expandInput(input: Input): Input[] {
  if (existsSync(pathOf(input))) return [input];
  const { base, glob, matches } = splitPattern(pathOf(input).replaceAll(sep, "/"));
  if (!glob || !existsSync(base || ".")) return [];
  const isDeep = glob.includes("**");
  const usual = new PathPatterns([], []);
  const found: string[] = [];
  const walker = new Walker((folder) => {
    if (!usual.entersFolder(folder)) return false;
    if (!isDeep && typeof input === "string" && matches(folder)) found.push(folder);
    return isDeep || folder.split("/").length < glob.split("/").length;
  });
  for (const { path } of walker.walk(base || ".")) if (matches(path)) found.push(path);
  // Source files that are inputs of their own lose their folders, and with them their projects and holdouts.
  if (isDeep && found.some((path) => languageOf(path, builtInLanguages))) {
    throw new UsageError(
      `${pathOf(input)} matches source files. Give the folder ${base || "."} as the input, and "${glob}" under include.`,
    );
  }
  return found.map((path) => (typeof input === "string" ? join(base, path) : { ...input, path: join(base, path) }));
}

/** Sorted, so that the order of inputs that overlap does not decide which name a file gets. */
export function nameInputs(inputs: readonly Input[], languages: readonly Language[], warnings: string[]): NamedInput[] {
  const byFile = new Map<string, { path: string; written: TableInput; kind?: NamedInput["kind"] }>();
  for (const input of inputs.flatMap(expandInput)) {
    const path = resolve(pathOf(input));
    const written = { ...(typeof input === "object" && input), path };
    byFile.set(path, { path, written, kind: kindOf(written, languages) });
  }
  const sorted = [...byFile.values()].sort(byPath);
  // `treemill mine *` may name a README beside the sources. It must not be read as a list of snippets.
  const otherKind = sorted.every(({ kind }) => (kind ?? "table") === "table") ? "table" : "file";
  const found = sorted.map((input) => {
    const kind = input.kind ?? otherKind;
    const holdout = isStreamed({ kind }) ? holdoutOfFile(input.path) : holdoutOfFolder(basename(input.path));
    return { ...input, kind, holdout };
  });

  const named = new Set(found.flatMap(({ holdout }) => holdout ?? []));
  // A holdout's name may be in a file's name by chance, as in spring-test.jar. It counts only if every input has one.
  const isChance = found.some(({ holdout }) => !holdout) && found.some((own) => own.holdout && own.kind !== "folder");
  // Many datasets come in just two parts, such as train and test.
  const isEnough =
    named.size === 3 ||
    (named.size === 2 && named.has("train") && found.every(({ kind, holdout }) => holdout ?? kind === "table"));
  const isSplit = isEnough && !isChance;
  if (isEnough && isChance)
    warnings.push('Only some inputs are named for a holdout, so their names decide none, and they go to "data".');
  else if (found.length > 1 && !isSplit && named.has("train")) warnings.push(incompleteSplit("The inputs have"));
  const names = distinctNames(found.map(({ path }) => path));
  return found.map((input, at) => ({
    ...input,
    name: names[at],
    isAlone: found.length === 1,
    holdout: isSplit ? input.holdout : undefined,
  }));
}

function kindOf({ path, ...options }: TableInput, languages: readonly Language[]): NamedInput["kind"] | undefined {
  const isTable = Object.values(options).some((value) => value !== undefined);
  const kind = statSync(path).isDirectory() ? "folder" : archiveFormatOf(path) && "archive";
  if (kind && isTable) {
    throw new UsageError(
      `${path} is ${kind === "folder" ? "a folder" : "an archive"}, but has a table's options. Name the table itself, or several by a pattern such as data/*.csv.`,
    );
  }
  if (kind) return kind;
  const [ending] = UNREAD_FORMAT.exec(path) ?? [];
  if (ending && !formatOfFile(path) && !(options.format && /^\.zst$/i.test(ending))) {
    throw new UsageError(
      `${path}: treemill does not read ${ending} files. Unpack it, or save it as .zip, .tar.gz, .csv, .jsonl or .parquet.`,
    );
  }
  if (isTable) return "table";
  if (languageOf(path, languages) ?? languageOf(path, builtInLanguages)) return "file";
  return formatOfFile(path) ? "table" : undefined;
}

/** Each path's last name, with as many folders before it as tell it from the others: `a/src` and `b/src`. */
function distinctNames(paths: readonly string[]): string[] {
  const parts = paths.map((path) => path.split(sep));
  const lengths = paths.map(() => 1);
  for (;;) {
    const names = parts.map((part, at) => part.slice(-lengths[at]).join("/"));
    const uses = new Map<string, number>();
    for (const name of names) uses.set(name, (uses.get(name) ?? 0) + 1);
    if (uses.size === names.length) return names;
    names.forEach((name, at) => (lengths[at] += uses.get(name) === 1 ? 0 : 1));
  }
}
