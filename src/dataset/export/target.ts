import type { Random } from "../../core/random.js";
import type { StoredSample } from "../storage.js";

export const exportedHoldouts = ["train", "val", "test"] as const;
export type ExportedHoldout = (typeof exportedHoldouts)[number];

export interface ExportLimits {
  /** The contexts that the model sees of a sample. */
  readonly maxContexts: number;
  /** For code2seq: the contexts kept of a training sample, from which the trainer draws anew each epoch. */
  readonly maxTrainContexts: number;
  /** The size of the vocabulary of subtokens for code2seq, and of whole tokens for code2vec. */
  readonly maxTokens: number;
  /** For code2vec: the size of the vocabulary of paths. */
  readonly maxPaths: number;
  /** The size of the vocabulary of labels' subtokens for code2seq, and of whole labels for code2vec. */
  readonly maxLabels: number;
}

export interface ExportVocabularies<Entry = ReadonlyMap<string, number>> {
  readonly tokens: Entry;
  /** Whole paths for code2vec, and otherwise node types. */
  readonly paths: Entry;
  readonly labels: Entry;
}

/** What the lines of all holdouts showed. */
export interface LineFacts {
  /** In nodes. */
  longestPath: number;
  /** Those that the trainer would skip with its usual settings. */
  largeTrees: number;
}

/** Facts about a finished export, on which the trainer's settings depend. */
export interface Exported extends Readonly<LineFacts> {
  /** Absolute. */
  readonly output: string;
  readonly limits: ExportLimits;
  readonly vocabularies: ExportVocabularies;
  readonly trainingSamples: number;
}

/** Escapes the trainer's special words in a text, counts the text for a vocabulary, and gives it back. */
export type WordUse = (text: string, vocabulary: keyof ExportVocabularies) => string;

export interface FitContext {
  readonly holdout: ExportedHoldout;
  readonly limits: ExportLimits;
  readonly random: Random;
  readonly vocabularies: ExportVocabularies;
}

/** The file format of an outside trainer, such as the original code2seq. */
export interface ExportTarget {
  readonly name: string;
  /** The dataset must have one of these. */
  readonly storages: readonly string[];
  /** What a sample must have to be written. */
  readonly content: "path context" | "tree of two nodes or more";
  /** Otherwise the output is what the files' paths start with. */
  readonly isFolder: boolean;
  pathOf(output: string, part: ExportedHoldout | "dict"): string;
  /** The limits that it has, as its own preprocessing sets them. */
  readonly defaults: Partial<ExportLimits>;
  /** The trainer caches facts about a data file beside it, under these endings. A new export must remove those files. */
  readonly caches: readonly string[];
  /** Undefined for a sample that the trainer could not use. */
  lineOf(sample: StoredSample, use: WordUse, facts: LineFacts): string | undefined;
  /** The entries that a text adds to a vocabulary. */
  entriesOf(text: string, vocabulary: keyof ExportVocabularies): readonly string[];
  /** The line as it is written, once the vocabularies are known. Undefined if nothing is left of it. */
  fit(line: string, context: FitContext): string | undefined;
  /** The file of vocabularies. */
  dictionary(exported: Exported): Iterable<Buffer>;
  /** Whether a file that starts so is one that `dictionary` wrote. */
  isDictionary(head: Buffer): boolean;
  /** In the trainer's checkout. */
  readonly configFile: string;
  /** Each setting there that the export affects: its default, and the value that the export needs. */
  settings(exported: Exported): Record<string, readonly [usual: number | string, needed: number | string]>;
  /** What else to know before training. */
  notes?(exported: Exported): string[];
  command(exported: Exported): string[];
}

/** A setting that only has to be large enough. */
export function atLeast(usual: number, needed: number): [usual: number, needed: number] {
  return [usual, Math.max(usual, needed)];
}
