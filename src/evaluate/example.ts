import type { Override } from "../config/overrides.js";
import type { Counter } from "../core/counting.js";
import { UsageError } from "../core/errors.js";
import type { MetadataLine, Skipped } from "../dataset/metadata.js";
import type { Holdout } from "../dataset/sample.js";
import type { Columns, PairColumns, TextOptions } from "../inputs/input.js";
import type { SourceNoun } from "../inputs/source.js";
import type { Notices } from "../languages/parsers.js";
import type { Model, ModelInput, ModelTask, Unseen } from "../models/model.js";
import type { Surroundings } from "../parsers/mentions/owners.js";
import type { Spelling } from "../models/words/spelling.js";
import type { Group } from "./groups.js";

/** A function, a file or a row that a model is asked about. */
export interface Example extends Pick<MetadataLine, "id" | "path" | "range" | "name" | "fingerprint"> {
  /** Absolute. A sample of a dataset has none. */
  readonly file?: string;
  readonly language: string;
  /** As it is written, with nothing masked. A dataset gives it only when asked. */
  readonly text?: string;
  /** Goes with `text`, so that it is masked as it was in its file. */
  readonly surroundings?: Surroundings;
  /** The other text of a pair, which an experiment leaves as it is. */
  readonly second?: string;
  /** It is a row that is taken as it stands, and not a mined sample. */
  readonly isRow?: boolean;
  /** What the model is given, or else why it can be given nothing. */
  readonly input?: ModelInput;
  readonly problem?: string;
  /** The right answer, spelled as a label. */
  readonly reference?: string;
  /** Where the data has several right answers a row: all of this one's, `reference` first. */
  readonly references?: readonly string[];
  /** With `by`: its cell in that column. */
  readonly group?: Group;
  /** Undefined where the model or the data has no fingerprints. */
  readonly isTrainedOn?: boolean;
}

/** What goes with an example's text, however that is rewritten. */
export type TextContext = Pick<Example, "surroundings" | "second"> & Partial<Pick<Example, "id" | "path" | "range">>;

/** Tells an example from the others of its data. An id would not, since a table's may repeat. */
export function originOf({ id, path, range }: TextContext): string {
  return JSON.stringify([id, path, range?.start]);
}

/** What some code becomes for a model. */
export type PreparedInput = Pick<Example, "input" | "problem" | "fingerprint">;

/** What a model must declare for data to be opened for it. */
export type ModelTraits = Pick<Model, "task" | "classes" | "reads" | "writes" | "training">;

/** Accounts for all that was found in the data. */
export interface DataReport {
  files: number;
  /** What `files` counts. */
  noun: SourceNoun;
  samples: number;
  /** What the label or a filter left out, by its name. */
  readonly dropped: Counter;
  readonly skipped: Counter;
  /** For a model that treemill trained. */
  readonly unseen?: Unseen;
}

/** Which examples the data gives. These mean the same to every function that takes a model and data. */
export interface DataOptions extends Notices, Omit<TextOptions, "columns"> {
  /** By default `test` where the data is split. `predict` and `embed` take all of a source's holdouts. */
  readonly holdout?: string;
  /** The answers, where the data is a file of inputs. */
  readonly references?: string;
  readonly columns?: PairColumns & Pick<Columns, "language" | "project">;
  /** By default that of the model or of the dataset; else any for source files, and Java for snippets. */
  readonly language?: string;
  /** For a model that reads text: the mining label, such as `function name`, that is the answer and is hidden. */
  readonly label?: string;
  /** Changes to the config by which code is mined, such as another `encoding`. */
  readonly mining?: readonly Override[];
  /** For `evaluate`: a column of the table, one that the dataset carries, or `project`. Each of its values is scored. */
  readonly by?: string;
  /** Takes only the first so many. */
  readonly limit?: number;
  /** Called with each file, function or row that cannot be read or mined. */
  readonly onSkipped?: (skipped: Skipped) => void;
  /** Called after the last example. */
  readonly onReport?: (report: DataReport) => void;
}

/** For `predict` and `embed`. */
export interface SourceOptions extends Omit<DataOptions, "references" | "by">, Pick<DataUse, "asMined"> {}

/** What the caller will do with the examples. */
export interface DataUse {
  /** With `required`, data that has no answers is refused. Without either, every holdout of a source is taken. */
  readonly answers?: "required" | "optional";
  /**
   * Takes just the samples that a dataset of this source would hold: the filters apply, and a cap draws contexts by a
   * sample's id. By default every function gets an answer, which depends on its code alone.
   */
  readonly asMined?: boolean;
  /** Every example has its `text`, to be rewritten, and a function without a body is left out. */
  readonly withText?: boolean;
}

/** What `openExamples` has worked out, for the reader of one kind of data. */
export interface DataRequest extends DataOptions, DataUse {
  readonly model: ModelTraits;
  readonly task?: ModelTask;
  readonly spelling: Spelling;
  readonly report: DataReport;
  readonly inputFor: (text: string, language: string, context?: TextContext) => Promise<PreparedInput>;
  readonly onSkipped: (skipped: Skipped) => void;
}

/** A dataset, some source or a table, once it is open. */
export interface ExampleStream {
  readonly holdout: Holdout;
  /** Source does not know it in advance. */
  readonly count?: number;
  readonly examples: AsyncIterable<Example>;
}

export function missingTask(data: string): never {
  throw new UsageError(
    `Say what the answers of ${data} are, with --task classification or --task generation. Or name a --metric.`,
  );
}
