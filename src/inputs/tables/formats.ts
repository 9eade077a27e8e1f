export const tableFormats = ["csv", "jsonl", "json", "parquet", "lines"] as const;
export type TableFormat = (typeof tableFormats)[number];

const endings: readonly (readonly [RegExp, TableFormat])[] = [
  [/\.[ct]sv$/i, "csv"],
  [/\.(jsonl|ndjson)$/i, "jsonl"],
  [/\.json$/i, "json"],
];

const signatures: readonly (readonly [string, string])[] = [
  ["PAR1\x15", "it is a Parquet file. Set `format: parquet`."],
  ["PK\x03\x04", "it is a zip archive or an Excel workbook. Unpack it, or save it as CSV."],
  ["\xd0\xcf\x11\xe0", "it is an Excel workbook. Save it as CSV."],
  ["\x28\xb5\x2f\xfd", "it is compressed with zstd. Unpack it."],
  ["\xfd7zXZ", "it is compressed with xz. Unpack it, or use gzip."],
  ["version https://git-lfs", "it is a Git LFS pointer. Fetch the data with `git lfs pull`."],
];

/** Never `lines`: no file name says that each line is a snippet. */
export function formatOfFile(path: string): TableFormat | undefined {
  if (/\.parquet$/i.test(path)) return "parquet";
  return endings.find(([ending]) => ending.test(unpackedName(path)))?.[1];
}

/** Without the ending that says how a text file is compressed. */
export function unpackedName(path: string): string {
  return path.replace(/\.(?:gz|zstd?)$/i, "");
}

/** What to tell the user of a file that starts as something other than a text table. */
export function otherKindOfFile(start: Buffer): string | undefined {
  const text = start.toString("latin1", 0, 32);
  return signatures.find(([signature]) => text.startsWith(signature))?.[1];
}
