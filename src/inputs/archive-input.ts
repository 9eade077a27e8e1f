import { sep } from "node:path";
import { SkipError, systemMessageOf, TreemillError } from "../core/errors.js";
import { archiveFormatOf, type ArchiveEntry } from "./archives/archive.js";
import { languageByText } from "./headers.js";
import type { NamedInput } from "./named-inputs.js";
import { placeFiles, type ListedFile } from "./placement.js";
import { checkSize } from "./read-source.js";
import { byPath, type ReadContext, type Source, type SourceStream } from "./source.js";

const DAMAGED = "damaged archive";

/** A damaged archive is listed as skipped, since one among a thousand should not stop the run. */
export async function openArchive(input: NamedInput, context: ReadContext): Promise<SourceStream | undefined> {
  const { leftovers, patterns, maxFileBytes } = context;
  const isZip = archiveFormatOf(input.path) === "zip";
  const reader = await (isZip ? import("./archives/zip.js") : import("./archives/tar.js"));
  let all: ArchiveEntry[];
  try {
    all = await reader.list(input.path);
  } catch (error) {
    const message = systemMessageOf(error).replace(/\.$/, "");
    leftovers.skipped.push({ path: input.name, reason: DAMAGED, message });
    leftovers.warnings.push(`The archive ${input.name} is damaged, and none of it is mined: ${message}.`);
    return undefined;
  }

  // Of two entries with one name, unpacking would leave the later.
  const byName = new Map(all.map((entry) => [entry.name.replace(/^(?:\.?\/)+/, ""), entry]));
  const top = commonFolder([...byName.keys()].filter((name) => !name.startsWith("__MACOSX/")));
  const entries = new Map<string, ArchiveEntry>();
  const files: ListedFile[] = [];
  for (const [name, entry] of byName) {
    const below = name.startsWith(top) ? name.slice(top.length) : name;
    if (!patterns.takesFile(name, below)) {
      leftovers.excluded++;
      continue;
    }
    const path = `${input.name}!${name}`;
    entries.set(path, entry);
    files.push({ file: input.path + sep + name, path, below, size: () => sizeOf(entry, maxFileBytes) });
  }
  const folders = new Set(files.flatMap(({ below }) => (below.includes("/") ? below.split("/", 1) : [])));
  const { sources: placed, undecided } = placeFiles(input, [...folders], files, context);
  const entryOf = ({ path }: Source): ArchiveEntry => entries.get(path) as ArchiveEntry;
  const shown = new Map<ArchiveEntry, string>();
  for await (const [entry, content] of undecided.size > 0 ? reader.read(input.path, [...undecided].map(entryOf)) : []) {
    if (!(content instanceof Error)) shown.set(entry, languageByText(content));
  }
  const listed = placed
    .map((source) => ({ ...source, language: shown.get(entryOf(source)) ?? source.language }))
    .sort(byPath);

  return {
    listed,
    holdouts: [...new Set(listed.map(({ holdout }) => holdout))],
    bytes: listed.reduce((sum, { bytes }) => sum + bytes, 0),
    async *read(holdout) {
      const wanted = listed.filter((source) => source.holdout === holdout);
      const sources = new Map(wanted.map((source) => [entryOf(source), source]));
      try {
        for await (const [entry, content] of reader.read(input.path, [...sources.keys()])) {
          const source = sources.get(entry) as Source;
          if (content instanceof Error)
            leftovers.skipped.push({ path: source.path, reason: DAMAGED, message: content.message });
          // A small Buffer is a view of a shared pool, and sending it to a worker would send the whole pool. Hence the copy.
          else yield { ...source, content: new Uint8Array(content) };
        }
      } catch (cause) {
        const message = `The archive ${input.name} can no longer be read: ${systemMessageOf(cause)}.`;
        throw new TreemillError(message, { cause });
      }
    },
  };
}

function sizeOf({ size, isHardLink }: ArchiveEntry, maxFileBytes: number | null): number {
  if (isHardLink) throw new SkipError("unreadable", "it is a hard link to another entry");
  return checkSize(size, maxFileBytes);
}

/** The archive's single top folder, with its slash, or an empty string if it has none. */
function commonFolder(names: readonly string[]): string {
  const first = names.find((name) => !name.startsWith("._"));
  const top = first?.slice(0, first.indexOf("/") + 1) ?? "";
  return names.every((name) => name.startsWith(top) || name.startsWith("._")) ? top : "";
}
