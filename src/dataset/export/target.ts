import { chooseAscending, type Random } from "../../core/random.js";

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
  /** Node types for code2seq, and whole paths for code2vec. */
  readonly paths: Entry;
  readonly labels: Entry;
}

/** Facts about a finished export, on which the trainer's settings depend. */
export interface Exported {
  readonly limits: ExportLimits;
  readonly vocabularies: ExportVocabularies;
  readonly trainingSamples: number;
  /** In nodes. */
  readonly longestPath: number;
}

/** The file format of an outside trainer, such as the original code2seq. */
export interface ExportTarget {
  readonly name: string;
  /** The storage that the dataset must have. */
  readonly storage: string;
  readonly extension: string;
  /** The limits that it has, as its own preprocessing sets them. */
  readonly defaults: Partial<ExportLimits>;
  /** The trainer caches facts about a data file beside it, under these endings. A new export must remove those files. */
  readonly caches: readonly string[];
  spellPath(path: readonly string[]): string;
  /** The entries that a token, a spelled path or a label adds to its vocabulary. */
  entriesOf(text: string): readonly string[];
  /** Which of a sample's contexts to write. Each is `start,path,end`. */
  choose(contexts: string[], limit: number, random: Random, vocabularies: ExportVocabularies): string[];
  /** What follows the three dictionaries in their file. */
  trailer(exported: Exported): number[];
  /** Each setting of its config.py that the export affects: its default there, and the value that the export needs. */
  settings(exported: Exported): Record<string, readonly [usual: number, needed: number]>;
  /** The words of the command that trains, to be run in its own checkout. */
  command(prefix: string): string[];
}

/** A uniform sample, in the order of `items`. */
export function sampleOf(items: string[], limit: number, random: Random): string[] {
  if (items.length <= limit) return items;
  const chosen = new Float64Array(limit);
  chooseAscending(chosen, items.length, random);
  return Array.from(chosen, (at) => items[at]);
}

/** A setting that only has to be large enough. */
export function atLeast(usual: number, needed: number): [usual: number, needed: number] {
  return [usual, Math.max(usual, needed)];
}
