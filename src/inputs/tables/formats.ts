export const tableFormats = ["csv", "jsonl", "json", "parquet", "lines"] as const;
export type TableFormat = (typeof tableFormats)[number];

const endings: readonly (readonly [RegExp, TableFormat])[] = [
  [/\.[ct]sv(\.gz)?$/i, "csv"],
  [/\.(jsonl|ndjson)(\.gz)?$/i, "jsonl"],
  [/\.json(\.gz)?$/i, "json"],
  [/\.parquet$/i, "parquet"],
];

/** Never `lines`: no file name says that each line is a snippet. */
export function formatOfFile(path: string): TableFormat | undefined {
  return endings.find(([ending]) => ending.test(path))?.[1];
}
