import { SkipError } from "../core/errors.js";
import type { Enclosing, Parameter } from "../parsers/splitter.js";
import type { Range } from "../tree/positions.js";
import type { Sample } from "./sample.js";

export const METADATA_FILE = "metadata.jsonl";
export const SKIPPED_FILE = "skipped.jsonl";
export const COPIES_FILE = "copies.jsonl";

/** A line of metadata.jsonl. From `name` on, the keys are there only for a function. */
export interface Metadata {
  readonly id: string;
  readonly label: string;
  readonly path: string;
  readonly project: string | null;
  readonly range: Range;
  readonly hasSyntaxError?: true;
  readonly name?: string;
  readonly parameters?: readonly Parameter[];
  readonly returnType?: string | null;
  readonly modifiers?: readonly string[];
  readonly annotations?: readonly string[];
  readonly enclosing?: Enclosing | null;
  readonly isConstructor?: boolean;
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

export function metadataOf(sample: Sample): Metadata {
  const { tree, function: info } = sample;
  return {
    id: sample.id,
    label: sample.label,
    path: sample.path,
    project: sample.project,
    range: sample.lines.range(tree.start[0], tree.end[0]),
    hasSyntaxError: sample.hasSyntaxError || undefined,
    name: info?.name,
    parameters: info?.parameters,
    returnType: info?.returnType,
    modifiers: info?.modifiers,
    annotations: info?.annotations,
    enclosing: info?.enclosing,
    isConstructor: info?.isConstructor,
  };
}
