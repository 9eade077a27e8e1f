import { SkipError } from "../core/errors.js";
import type { Enclosing, Parameter } from "../parsers/splitter.js";
import { fingerprintOf } from "../similarity/fingerprint.js";
import type { Range } from "../tree/positions.js";
import type { Cells, Sample } from "./sample.js";

export const METADATA_FILE = "metadata.jsonl";
export const SKIPPED_FILE = "skipped.jsonl";
export const COPIES_FILE = "copies.jsonl";

/** Describes a sample. From `name` on, the keys are there only for a function. */
export interface Metadata {
  readonly id: string;
  readonly label: string;
  readonly path: string;
  readonly project: string | null;
  readonly range: Range;
  readonly hasSyntaxError?: true;
  /** With `carry`. Since format 4. */
  readonly columns?: Cells;
  readonly name?: string;
  readonly parameters?: readonly Parameter[];
  readonly returnType?: string | null;
  readonly modifiers?: readonly string[];
  readonly annotations?: readonly string[];
  readonly enclosing?: Enclosing | null;
  readonly isConstructor?: boolean;
}

/** A whole line of metadata.jsonl. */
export interface MetadataLine extends Metadata {
  /** A hash of the sample's code, by which a model knows what it trained on. Formats 1 and 2 lack it. */
  readonly fingerprint?: string;
  /** Tokens that the sample's path contexts may lack, without which its copies could not be found. */
  readonly otherTokens?: readonly string[];
}

/** The one reason in skipped.jsonl for a file that was mined all the same. */
export const PARTLY_PARSED = "partly parsed";

/** A line of skipped.jsonl: a sample if it has an id, else a file. */
export interface Skipped {
  readonly path: string;
  readonly id?: string;
  readonly reason: string;
  readonly message: string;
}

/** The line for a SkipError. Any other error is thrown again. */
export function asSkipped(error: unknown, path: string, id?: string): Skipped {
  if (!(error instanceof SkipError)) throw error;
  return { path, ...(id !== undefined && { id }), reason: error.reason, message: error.message };
}

export function metadataOf(sample: Sample, otherTokens?: readonly string[]): MetadataLine {
  const { tree, function: info } = sample;
  return {
    id: sample.id,
    label: sample.label,
    path: sample.path,
    project: sample.project,
    range: sample.lines.range(tree.start[0], tree.end[0]),
    fingerprint: fingerprintOfSample(sample),
    hasSyntaxError: sample.hasSyntaxError || undefined,
    columns: sample.columns,
    name: info?.name,
    parameters: info?.parameters,
    returnType: info?.returnType,
    modifiers: info?.modifiers,
    annotations: info?.annotations,
    enclosing: info?.enclosing,
    isConstructor: info?.isConstructor,
    otherTokens,
  };
}

/** Of the code as it is written, without its layout and the comments that the sample drops. */
export function fingerprintOfSample({ tree: { text, start, end }, hidden }: Sample): string {
  // A foreign parser may give no ranges, and then the sample is a whole file.
  return start[0] < end[0] ? fingerprintOf(text, start[0], end[0], hidden()) : fingerprintOf(text);
}
