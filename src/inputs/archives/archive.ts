// Each format's module has `list`, which throws for an archive that is damaged as a whole, and `read`. They know regular
// files only, and write nothing to disk.
export interface ArchiveEntry {
  /** Where it stands among the archive's entries. */
  readonly index: number;
  readonly name: string;
  /** Unpacked. */
  readonly size: number;
  /** Its content is an earlier entry's. */
  readonly isHardLink?: boolean;
}

/** Entries in an order that the archive decides, each with its bytes or what is wrong with them. */
export type EntryContents = AsyncGenerator<[ArchiveEntry, Uint8Array | Error]>;

export function archiveFormatOf(path: string): "zip" | "tar" | undefined {
  if (/\.(?:zip|jar|whl|nupkg)$/i.test(path)) return "zip";
  return /\.(?:tar|tar\.gz|tgz|crate)$/i.test(path) ? "tar" : undefined;
}
