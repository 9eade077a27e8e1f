import { join, resolve } from "node:path";
import { grouped, megabytes, plural, type Counter } from "../core/counting.js";
import type { LabelCount, Quality } from "../dataset/manifest.js";
import { COPIES_FILE, METADATA_FILE, PARTLY_PARSED, SKIPPED_FILE, type Skipped } from "../dataset/metadata.js";
import type { MineResult } from "../mine/mine.js";
import { onSyntaxErrorIn } from "../mine/parser-choice.js";
import type { Config } from "../mine/settings/types.js";
import type { MergeResult } from "../mine/shards/merge.js";
import type { SlurmMineResult } from "../mine/slurm/mine-on-slurm.js";
import { duration } from "./output.js";

type SummaryEntry = readonly [amount: number, what: string];

const MOST_LABELS_SHOWN = 20;
const LONGEST_LABEL_SHOWN = 30;

/** Of a plain run, a merge, or a run under Slurm. */
export type DatasetResult = MineResult | MergeResult | SlurmMineResult;

/** Accounts for every file and sample: in each block, the lines add up to the heading. */
export function summarize(result: DatasetResult): string {
  const { outputDir, manifest, noun, seconds } = result;
  const { files, samples } = manifest.counts;
  const width = grouped(Math.max(files.found, samples.found)).length + 2;
  const block = (heading: string, entries: readonly SummaryEntry[]): string[] => [
    heading,
    ...entries.filter(([amount]) => amount > 0).map(([amount, what]) => `${grouped(amount).padStart(width)} ${what}`),
  ];
  const byReason = (counter: Counter, verb: string): SummaryEntry[] =>
    Object.entries(counter).map(([reason, amount]) => [amount, `${verb}: ${reason}`]);
  const written = Object.entries(manifest.holdouts).flatMap(([language, holdouts]) =>
    Object.entries(holdouts).map(([holdout, amount]): SummaryEntry => [amount, `written to ${language}/${holdout}`]),
  );
  const bytes = Object.values(manifest.checksums).reduce((sum, file) => sum + file.bytes, 0);
  const parsers = Object.values(manifest.versions.parsers).map(({ name, version }) => `${name} (${version})`);
  const areRows = noun === "row" && (manifest.unit === "file" || (manifest.config as Config).label.name === "column");

  const lines = [
    ...block(sourcesHeading(result), [
      [files.parsed, "parsed"],
      [files.partlyParsed, "partly parsed"],
      ...byReason(files.leftOut ?? {}, "left out"),
      ...byReason(files.skipped, "skipped"),
    ]),
    ...block(plural(samples.found, areRows ? "row sample" : manifest.unit === "file" ? "file sample" : manifest.unit), [
      ...written,
      ...byReason(samples.dropped, "dropped"),
      ...byReason(samples.skipped, "skipped"),
    ]),
    ...byLabel(manifest.labels ?? []),
  ];
  if (manifest.split) {
    const { by, groups } = manifest.split;
    const total = Object.values(groups).reduce((sum, amount) => sum + amount, 0);
    const parts = Object.entries(groups).map(([holdout, amount]) => `${grouped(amount)} in ${holdout}`);
    lines.push(`Split ${plural(total, by)}: ${parts.join(", ")}.`);
  }
  if (manifest.checksums[COPIES_FILE]?.bytes) lines.push(`The copies are listed in ${join(outputDir, COPIES_FILE)}.`);
  if (files.leftOut)
    lines.push(
      `The files that were left out are listed in ${join(outputDir, SKIPPED_FILE)}. --set 'leaveOut=[]' mines them.`,
    );
  if (manifest.quality) lines.push(qualityLine(manifest.quality));
  lines.push(...problems(result));
  const content = `${plural(samples.written, "sample")} (${megabytes(bytes)})`;
  if (result.wasFinished)
    return [...lines, `Nothing was left to do: ${content} are in ${resolve(outputDir)}`].join("\n");
  lines.push(`Took ${duration(seconds)} ${howDone(result)} with ${[...new Set(parsers)].join(", ")}.`);
  lines.push(`Wrote ${content} to ${resolve(outputDir)}`);
  return lines.join("\n");
}

function qualityLine({ samples, withLabelInTokens, withSyntaxError }: Quality): string {
  const share = (amount: number): string => `${grouped(amount)} (${((100 * amount) / samples).toFixed(1)}%)`;
  const errors = withSyntaxError > 0 ? ` Kept with a syntax error: ${share(withSyntaxError)}.` : "";
  return `Samples whose label can be copied from their tokens: ${share(withLabelInTokens)}.${errors}`;
}

/** skipped.jsonl lists what was lost, and also the files that were mined in spite of a syntax error. */
function problems({ outputDir, manifest, firstSkipped, noun }: DatasetResult): string[] {
  const listed = `listed in ${join(outputDir, SKIPPED_FILE)}, starting with:`;
  const section = (heading: string, entries: readonly Skipped[]): string[] =>
    entries.length > 0
      ? [heading, ...entries.map(({ id, path, reason, message }) => `  ${id ?? path}: ${reason}: ${message}`)]
      : [];
  const languages = Object.keys(manifest.holdouts);
  const keeping = languages.filter((name) => onSyntaxErrorIn(name, (manifest.config as Config).parser) === "keep");
  const kept = `with their syntax errors, which ${METADATA_FILE} marks`;
  const how =
    keeping.length === languages.length
      ? kept
      : `without the samples that hold an error${keeping.length > 0 ? `, but in ${keeping.join(" and ")} ${kept}` : ""}`;
  const lost = firstSkipped.filter(({ reason }) => reason !== PARTLY_PARSED);
  const partlyParsed = firstSkipped.filter(({ reason }) => reason === PARTLY_PARSED);
  return [
    ...section(`What was lost is ${listed}`, lost),
    ...section(`Partly parsed ${noun}s were mined ${how}.\nThey are ${listed}`, partlyParsed),
  ];
}

function howDone(result: DatasetResult): string {
  if (!("shards" in result)) return `on ${plural(result.threads, "thread")}`;
  const shards = plural(result.shards, "shard");
  return "threads" in result ? `to merge ${shards}, mined` : `under Slurm, as ${shards} mined`;
}

function sourcesHeading({ manifest, noun, otherFiles, excluded }: DatasetResult): string {
  const others = noun === "row" ? `${grouped(otherFiles)} in other languages` : plural(otherFiles, "other");
  const beside = [otherFiles > 0 && others, excluded > 0 && `${grouped(excluded)} excluded`].filter(Boolean);
  const found = plural(manifest.counts.files.found, noun === "file" ? "source file" : noun);
  return beside.length > 0 ? `${found}, beside ${beside.join(" and ")}` : found;
}

/** A class that loses more than the others skews the dataset, so those that lose most come first. */
function byLabel(labels: readonly LabelCount[]): string[] {
  if (labels.length === 0) return [];
  const rows = labels
    .map(({ label, written, lost }) => {
      const found = Object.values(lost).reduce((sum, amount) => sum + amount, written);
      return { label: label.slice(0, LONGEST_LABEL_SHOWN), written, found, share: 1 - written / found, lost };
    })
    .sort((one, other) => other.share - one.share)
    .slice(0, MOST_LABELS_SHOWN);
  const labelWidth = Math.max(...rows.map(({ label }) => label.length));
  const width = Math.max(...rows.map(({ found }) => grouped(found).length));
  const rest = labels.length - rows.length;
  return [
    plural(labels.length, "label"),
    ...rows.map(({ label, written, found, share, lost }) => {
      const reasons = Object.entries(lost).map(([reason, amount]) => `${grouped(amount)} ${reason}`);
      const losses = share > 0 ? `, ${(100 * share).toFixed(1)}% lost: ${reasons.join(", ")}` : "";
      return `  ${label.padEnd(labelWidth)}  ${grouped(written).padStart(width)} of ${grouped(found).padStart(width)} written${losses}`;
    }),
    ...(rest > 0 ? [`  and ${grouped(rest)} more, with smaller losses; manifest.json lists all`] : []),
  ];
}
