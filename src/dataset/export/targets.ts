import { createHash } from "node:crypto";
import { chooseAscending, type Random } from "../../core/random.js";
import { escapeToken } from "../../tree/escape.js";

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
  /** Also the name of its script, and of the storage that the dataset must have. */
  readonly name: string;
  readonly extension: string;
  /** The flag by which its script is told where to save a model. */
  readonly saveFlag: string;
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
}

// There are few types, and each comes up millions of times.
const spellings = new Map<string, string>();

const code2seq: ExportTarget = {
  name: "code2seq",
  extension: "c2s",
  saveFlag: "--save_prefix",
  defaults: { maxContexts: 200, maxTrainContexts: 1000, maxTokens: 186_277, maxLabels: 26_347 },
  caches: [],
  spellPath: (path) => path.map(spellType).join("|"),
  entriesOf: (text) => text.split("|"),
  choose: sampleOf,
  trailer: ({ limits, trainingSamples }) => [limits.maxTrainContexts, trainingSamples],
  settings: ({ limits, vocabularies, longestPath }) => ({
    MAX_CONTEXTS: [200, limits.maxContexts],
    // Its reader cuts long tokens and labels, but fails on a long path.
    MAX_PATH_LENGTH: atLeast(9, longestPath),
    SUBTOKENS_VOCAB_MAX_SIZE: atLeast(190_000, vocabularies.tokens.size),
    TARGET_VOCAB_MAX_SIZE: atLeast(27_000, vocabularies.labels.size),
  }),
};

const code2vec: ExportTarget = {
  name: "code2vec",
  extension: "c2v",
  saveFlag: "--save",
  defaults: { maxContexts: 200, maxTokens: 1_301_136, maxPaths: 911_417, maxLabels: 261_245 },
  caches: [".num_examples"],
  // The model never looks inside a path, and the original extractor hashes them too. Unlike an id, a hash is the same
  // in every dataset.
  spellPath: (path) => createHash("sha256").update(path.join("|")).digest().toString("hex", 0, 8),
  entriesOf: (text) => [text],
  /** Contexts that are wholly in the vocabularies come first, then those that partly are. */
  choose(contexts, limit, random, { tokens, paths }) {
    if (contexts.length <= limit) return contexts;
    const whole: string[] = [];
    const partial: string[] = [];
    for (const context of contexts) {
      const [start, path, end] = context.split(",");
      const known = [tokens.has(start), paths.has(path), tokens.has(end)];
      if (known.includes(true)) (known.includes(false) ? partial : whole).push(context);
    }
    return whole.length >= limit
      ? sampleOf(whole, limit, random)
      : whole.concat(sampleOf(partial, limit - whole.length, random));
  },
  trailer: ({ trainingSamples }) => [trainingSamples],
  settings: ({ limits, vocabularies }) => ({
    MAX_CONTEXTS: [200, limits.maxContexts],
    MAX_TOKEN_VOCAB_SIZE: atLeast(1_301_136, vocabularies.tokens.size),
    MAX_PATH_VOCAB_SIZE: atLeast(911_417, vocabularies.paths.size),
    MAX_TARGET_VOCAB_SIZE: atLeast(261_245, vocabularies.labels.size),
  }),
};

export const exportTargets = [code2seq, code2vec];

function spellType(type: string): string {
  let spelling = spellings.get(type);
  if (spelling === undefined) spellings.set(type, (spelling = escapeToken(type)));
  return spelling;
}

/** A uniform sample, in the order of `items`. */
function sampleOf(items: string[], limit: number, random: Random): string[] {
  if (items.length <= limit) return items;
  const chosen = new Float64Array(limit);
  chooseAscending(chosen, items.length, random);
  return Array.from(chosen, (at) => items[at]);
}

/** A setting that only has to be large enough. */
function atLeast(usual: number, needed: number): [usual: number, needed: number] {
  return [usual, Math.max(usual, needed)];
}
