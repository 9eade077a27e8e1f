// The layout of a study's folder. Each step leaves a record under steps/ once its result is whole.
import { join } from "node:path";
import { UsageError } from "../core/errors.js";
import type { FolderKind } from "../runtime/output/output.js";
import { readJson, writeWhole } from "../runtime/output/whole-file.js";
import { STUDY_FORMAT_VERSION } from "./report/types.js";
import type { RunName, Study, StudyModel } from "./study.js";

/** The records of one parser's steps. */
export const RECORDS = { mining: "mined.json", dataset: "dataset.json", example: "example.json" } as const;
export const PREDICTIONS_FILE = "test-predictions.jsonl";
export const REPORT_FILES = ["report.json", "report.html", "lost.jsonl"];

export interface StudyMarker {
  readonly formatVersion: number;
  /** The parsers whose folders in datasets/ are the study's. */
  readonly parsers: readonly string[];
  /** Those that have left the study too, since their runs stay. An older marker has none. */
  readonly models?: readonly StudyModel[];
  /** The config, and a digest of the input, as of the last run. An older release's marker has none. */
  readonly identity?: Readonly<Record<string, unknown>>;
}

/** Keys of a marker's identity. They are worded for the message that says what has changed. */
export const INPUT_KEY = "the digest of the input";
export const REVISION_KEY = "the revision of treemill's mining";

/** A study as an output. It is written in place, a step at a time, and report.json comes last. */
export const STUDY: FolderKind = {
  noun: "a study",
  marker: "steps/study.json",
  files: [...REPORT_FILES, "datasets", "models", "tables", "steps/parsers", "steps/datasets.json"],
  recognizes(file) {
    const marker = readJson<Partial<StudyMarker>>(file);
    if (marker?.formatVersion && marker.formatVersion > STUDY_FORMAT_VERSION) {
      throw new UsageError(
        `${file} is of a study of format version ${marker.formatVersion}, and this treemill reads up to ${STUDY_FORMAT_VERSION}. Upgrade treemill.`,
      );
    }
    return Boolean(marker?.formatVersion && marker.parsers);
  },
};

export function readMarker({ outputDir }: Study): StudyMarker | undefined {
  return readJson(join(outputDir, STUDY.marker));
}

export function datasetFolder({ outputDir }: Study, parser: string): string {
  return join(outputDir, "datasets", parser);
}

export function modelFolder({ outputDir }: Study, { parser, model, seed }: RunName): string {
  return join(outputDir, "models", parser, model, `seed-${seed}`);
}

/** A file that is kept for one parser's steps. */
export function stepFile({ outputDir }: Study, parser: string, file: string): string {
  return join(outputDir, "steps", "parsers", parser, file);
}

export function runRecordFile(study: Study, { parser, model, seed }: RunName): string {
  return stepFile(study, parser, join("runs", model, `seed-${seed}.json`));
}

/** This record says that all of the datasets are written, and from what. */
export function datasetsRecordFile({ outputDir }: Study): string {
  return join(outputDir, "steps", "datasets.json");
}

export function writeRecord<Content>(file: string, content: Content): Promise<void> {
  return writeWhole(file, JSON.stringify(content));
}
