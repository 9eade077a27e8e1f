import { join, resolve } from "node:path";
import { grouped, megabytes, plural, type Tally } from "../core/counting.js";
import { SKIPPED_FILE } from "../dataset/metadata.js";
import type { MineResult } from "../mine/mine.js";
import { duration } from "./output.js";

type Entry = readonly [amount: number, what: string];

/** Accounts for every file and sample: in each block, the lines add up to the heading. */
export function summarize({ outputDir, manifest, firstSkipped, otherFiles, threads, seconds }: MineResult): string {
  const { files, samples } = manifest.counts;
  const width = grouped(Math.max(files.found, samples.found)).length + 2;
  const block = (heading: string, entries: readonly Entry[]): string[] => [
    heading,
    ...entries.filter(([amount]) => amount > 0).map(([amount, what]) => `${grouped(amount).padStart(width)} ${what}`),
  ];
  const byReason = (tally: Tally, verb: string): Entry[] =>
    Object.entries(tally).map(([reason, amount]) => [amount, `${verb}: ${reason}`]);
  const written = Object.entries(manifest.holdouts).flatMap(([language, holdouts]) =>
    Object.entries(holdouts).map(([holdout, amount]): Entry => [amount, `written to ${language}/${holdout}`]),
  );
  const bytes = Object.values(manifest.checksums).reduce((sum, file) => sum + file.bytes, 0);
  const parsers = Object.values(manifest.versions.parsers).map(({ name, version }) => `${name} (${version})`);

  const lines = [
    ...block(
      `${plural(files.found, "source file")}${otherFiles > 0 ? `, beside ${plural(otherFiles, "other")}` : ""}`,
      [[files.parsed, "parsed"], [files.partlyParsed, "partly parsed"], ...byReason(files.skipped, "skipped")],
    ),
    ...block(plural(samples.found, manifest.unit === "file" ? "file sample" : manifest.unit), [
      ...written,
      ...byReason(samples.dropped, "dropped"),
      ...byReason(samples.skipped, "skipped"),
    ]),
  ];
  if (firstSkipped.length > 0) {
    lines.push(`What failed is listed in ${join(outputDir, SKIPPED_FILE)}, starting with:`);
    lines.push(...firstSkipped.map(({ id, path, reason, message }) => `  ${id ?? path}: ${reason}: ${message}`));
  }
  lines.push(`Took ${duration(seconds)} on ${plural(threads, "thread")} with ${parsers.join(", ")}.`);
  lines.push(`Wrote ${plural(samples.written, "sample")} (${megabytes(bytes)}) to ${resolve(outputDir)}`);
  return lines.join("\n");
}
