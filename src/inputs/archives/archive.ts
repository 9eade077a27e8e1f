export interface ArchiveEntry {
  /** Where it stands among the archive's entries. */
  readonly index: number;
  readonly name: string;
  /** Unpacked. */
  readonly size: number;
  /** Its content is an earlier entry's. */
  readonly isHardLink?: boolean;
}

/** One format's reader. It knows regular files only, and writes nothing to disk. */
export interface ArchiveReader {
  /** Throws for an archive that is damaged as a whole. */
  list(file: string): Promise<ArchiveEntry[]>;
  /** Yields each of `wanted`, in an order that the archive decides, with its bytes or what is wrong with them. */
  read(file: string, wanted: readonly ArchiveEntry[]): AsyncGenerator<[ArchiveEntry, Uint8Array | Error]>;
}

export function archiveFormatOf(path: string): "zip" | "tar" | undefined {
  if (/\.(?:zip|jar|whl|nupkg)$/i.test(path)) return "zip";
  return /\.(?:tar|tar\.gz|tgz|crate)$/i.test(path) ? "tar" : undefined;
}
