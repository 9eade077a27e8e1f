// The trainers of the code2seq and code2vec papers.
import { createHash } from "node:crypto";
import { usualPython } from "../../runtime/python.js";
import { contextLine, fitContexts, sampleOf, spellTypes } from "./context-lines.js";
import { isPickledDictionary, pickle } from "./pickle.js";
import { atLeast, type ExportTarget, type FitContext } from "./target.js";

type Shared = Pick<
  ExportTarget,
  "name" | "storages" | "content" | "isFolder" | "pathOf" | "isDictionary" | "configFile" | "command"
>;

/** `saveFlag` tells its script where to save a model. */
function original(name: string, extension: string, saveFlag: string): Shared {
  const pathOf: Shared["pathOf"] = (prefix, part) => `${prefix}.${part}.${extension}`;
  return {
    name,
    storages: [name],
    content: "path context",
    isFolder: false,
    pathOf,
    isDictionary: isPickledDictionary,
    configFile: "config.py",
    command: ({ output }) => [
      usualPython(),
      `${name}.py`,
      "--data",
      output,
      "--test",
      pathOf(output, "val"),
      saveFlag,
      "models/model",
    ],
  };
}

export const code2seq: ExportTarget = {
  ...original("code2seq", "c2s", "--save_prefix"),
  defaults: { maxContexts: 200, maxTrainContexts: 1000, maxTokens: 186_277, maxLabels: 26_347 },
  caches: [],
  lineOf: contextLine(spellTypes),
  entriesOf: (text) => text.split("|"),
  fit: fitContexts(sampleOf, { isPadded: true }),
  dictionary: ({ vocabularies: { tokens, paths, labels }, limits, trainingSamples }) =>
    pickle(tokens, paths, labels, limits.maxTrainContexts, trainingSamples),
  settings: ({ limits, vocabularies, longestPath }) => ({
    MAX_CONTEXTS: [200, limits.maxContexts],
    // Its reader cuts long tokens and labels, but fails on a long path.
    MAX_PATH_LENGTH: atLeast(9, longestPath),
    SUBTOKENS_VOCAB_MAX_SIZE: atLeast(190_000, vocabularies.tokens.size),
    TARGET_VOCAB_MAX_SIZE: atLeast(27_000, vocabularies.labels.size),
  }),
};

export const code2vec: ExportTarget = {
  ...original("code2vec", "c2v", "--save"),
  defaults: { maxContexts: 200, maxTokens: 1_301_136, maxPaths: 911_417, maxLabels: 261_245 },
  caches: [".num_examples"],
  // The model never looks inside a path, and the original extractor hashes them too. Unlike an id, a hash is the same
  // in every dataset.
  lineOf: contextLine((path) => createHash("sha256").update(path.join("|")).digest().toString("hex", 0, 8)),
  entriesOf: (text) => [text],
  fit: fitContexts(knownFirst, { isPadded: true }),
  dictionary: ({ vocabularies: { tokens, paths, labels }, trainingSamples }) =>
    pickle(tokens, paths, labels, trainingSamples),
  settings: ({ limits, vocabularies }) => ({
    MAX_CONTEXTS: [200, limits.maxContexts],
    MAX_TOKEN_VOCAB_SIZE: atLeast(1_301_136, vocabularies.tokens.size),
    MAX_PATH_VOCAB_SIZE: atLeast(911_417, vocabularies.paths.size),
    MAX_TARGET_VOCAB_SIZE: atLeast(261_245, vocabularies.labels.size),
  }),
};

/** Contexts that are wholly in the vocabularies come first, then those that partly are. */
function knownFirst(contexts: string[], limit: number, fitting: FitContext): string[] {
  if (contexts.length <= limit) return contexts;
  const { tokens, paths } = fitting.vocabularies;
  const whole: string[] = [];
  const partial: string[] = [];
  for (const context of contexts) {
    const [start, path, end] = context.split(",");
    const known = [tokens.has(start), paths.has(path), tokens.has(end)];
    if (known.includes(true)) (known.includes(false) ? partial : whole).push(context);
  }
  return whole.length >= limit
    ? sampleOf(whole, limit, fitting)
    : whole.concat(sampleOf(partial, limit - whole.length, fitting));
}
