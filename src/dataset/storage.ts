import { NEWLINE, type ByteWriter } from "../core/bytes.js";
import type { OptionShape, OptionsOf, OptionValues, Step } from "../core/step.js";
import type { Range } from "../tree/positions.js";
import type { Features } from "./card/features.js";
import type { ProgramGraph } from "./graph.js";
import type { Holdout, Sample } from "./sample.js";
import type { StorageOutput } from "./storage-output.js";
import type { LanguageFolder } from "./stored-file.js";

/** Some samples of one holdout, as a worker encoded them. */
export interface Chunk<Dictionary = unknown> {
  readonly bytes: Uint8Array;
  /** Where each sample's bytes end. */
  readonly ends: readonly number[];
  /** What the ids in this chunk stand for. It may have entries that no sample uses. */
  readonly dictionary: Dictionary;
}

export interface EncoderContext {
  readonly seed: number;
  /** The most path contexts that one sample may write; null for any. */
  readonly maxPathContexts: number | null;
}

export interface WriterContext {
  /** The names of the columns that each sample carries. */
  readonly carry?: readonly string[];
}

/** The first phase of a storage. It runs in a worker, and lives for one chunk. */
export interface Encoder<Dictionary> {
  /** May throw a SkipError, which leaves the sample out of every storage. */
  encode(sample: Sample, out: ByteWriter): void;
  /** For a storage that keeps only part of a tree: the tokens of the sample just encoded that may not read back. */
  otherTokens?(sample: Sample): readonly string[];
  /** Plain data, since it crosses between threads. */
  dictionary?(): Dictionary;
}

/** The second phase. There is one writer for each language, and it gets all chunks in order, the training ones first. */
export interface Writer<Dictionary, Saved = unknown> {
  /** A chunk's bytes are valid only until this returns or settles. */
  write(chunk: Chunk<Dictionary>, holdout: Holdout): void | Promise<void>;
  finish?(): void | Promise<void>;
  /** Called at each checkpoint. Returns the state that is new since the last call, as plain data. See `Storage.resumes`. */
  save?(): Saved;
  /** A resumed run makes a new writer, and gives it all that was saved, in order, before anything else. */
  restore?(saved: Saved): void | Promise<void>;
}

export interface StoredContext {
  readonly start: string;
  /** Node types. code2vec adds a space and `UP`, `TOP` or `DOWN` to each. */
  readonly path: readonly string[];
  readonly end: string;
}

export interface StoredNode {
  readonly token: string;
  readonly typeLabel: string;
  readonly children: number[];
  readonly field?: string;
  readonly range?: Range;
}

/** A sample as it is read back, with ids turned into text. Path storages give `contexts`, tree storages `ast`, and graph storages `graph`. */
export interface StoredSample {
  readonly label: string;
  /** Before normalizing and escaping. In `tokens` and `parquet`. */
  readonly writtenLabel?: string;
  readonly contexts?: readonly StoredContext[];
  readonly ast?: readonly StoredNode[];
  readonly graph?: ProgramGraph;
  /** In `tokens`, and since format 4 in `parquet`. */
  readonly code?: string;
  /** These three are in `parquet`, with an item for each node. The offsets into `code` count code points. */
  readonly starts?: readonly number[];
  readonly ends?: readonly number[];
  readonly fields?: readonly (string | null)[];
  /** In `tokens`. */
  readonly tokens?: readonly string[];
}

/** An array, or a list that decodes a context only when it is asked for. */
export interface ContextList {
  readonly length: number;
  at(index: number): StoredContext | undefined;
}

export interface DecodedSample extends Omit<StoredSample, "contexts"> {
  readonly contexts?: ContextList;
  /** The input as it was written, where that is a text. */
  readonly text?: string;
  /** The other text of a pair. */
  readonly second?: string;
  /** Where the source is at hand: the ranges of a context's two ends, or of a node or a token. */
  readonly rangesAt?: (place: number) => Range[];
}

/** How to read a storage that has one sample per line. Training reads such lines in any order. */
export interface LineFormat<Shape extends OptionShape = OptionShape> {
  /** In each holdout's folder. */
  readonly file: string;
  readonly hasHeader?: boolean;
  decoder(folder: LanguageFolder, options: OptionsOf<Shape>): LineDecoder | Promise<LineDecoder>;
}

export type LineDecoder = (line: string) => DecodedSample;

/** How a storage's samples read back. Storages that share one give the same samples. */
export interface SampleForm {
  /** The field of a sample that holds its content. */
  readonly field: "tokens" | "ast" | "contexts" | "graph";
  /** What writing a sample and reading it back would give. Throws a SkipError where writing would. */
  of(sample: Sample, options: OptionValues, context: EncoderContext): DecodedSample;
}

export interface Storage<Shape extends OptionShape = OptionShape, Dictionary = unknown> extends Step<Shape> {
  readonly kind: "storage";
  encoder(options: OptionsOf<Shape>, context: EncoderContext): Encoder<Dictionary>;
  writer(options: OptionsOf<Shape>, output: StorageOutput, context?: WriterContext): Writer<Dictionary>;
  /**
   * A new writer can go on where another stopped: it writes nothing until it is called, and it has no state, or else
   * `save` and `restore`. Without this, chunks wait on disk until the last is mined, and a stop repeats the writing.
   */
  readonly resumes?: boolean;
  /** Its samples come with their `flow`. */
  readonly needsFlow?: boolean;
  /** A plugin's storage has none, since treemill cannot read it. */
  readonly form?: SampleForm;
  /** The first format in which a sample reads back with its source text, as `code`. */
  readonly codeSinceFormat?: number;
  /** Its JSONL or Parquet file in each holdout, for the dataset's card. JSONL needs `features`. */
  readonly table?: { readonly file: string; features?(options: OptionsOf<Shape>): Features };
  readonly lines?: LineFormat<Shape>;
  /** For a storage without `lines`. */
  read?(folder: LanguageFolder, holdout: Holdout, options: OptionsOf<Shape>): AsyncIterable<StoredSample>;
}

/** The short way to write a storage: one line per sample, in one file for each holdout. */
export interface LineStorage<Shape extends OptionShape = OptionShape> extends Step<Shape> {
  readonly kind: "storage";
  readonly file: string;
  line(sample: Sample, options: OptionsOf<Shape>): string;
}

export function defineStorage<Shape extends OptionShape, Dictionary>(
  storage: Omit<Storage<Shape, Dictionary>, "kind">,
): Storage<Shape, Dictionary> {
  return { kind: "storage", ...storage };
}

export function defineLineStorage<Shape extends OptionShape>(
  storage: Omit<LineStorage<Shape>, "kind">,
): Storage<Shape, null> {
  return defineStorage({
    ...storage,
    encoder: (options) => ({
      encode(sample, out) {
        const line = storage.line(sample, options);
        if (typeof line !== "string" || /[\r\n]/.test(line)) throw new Error("line() must return a string of one line");
        out.text(line);
        out.byte(NEWLINE);
      },
    }),
    writer: (_, output) => concatenate(output, storage.file),
    resumes: true,
  });
}

/** The writer of a storage that needs no dataset-wide state, such as a vocabulary. */
export function concatenate(output: StorageOutput, file: string): Writer<null> {
  return { write: ({ bytes }, holdout) => output.appendChunk(`${holdout}/${file}`, bytes) };
}
