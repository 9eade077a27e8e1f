import { createHash } from "node:crypto";
import { atLeast, sampleOf, type ExportTarget } from "./target.js";

export const code2vec: ExportTarget = {
  name: "code2vec",
  storage: "code2vec",
  extension: "c2v",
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
  command: (prefix) => [
    ...["python3", "code2vec.py", "--data", prefix, "--test", `${prefix}.val.c2v`],
    ...["--save", "models/model"],
  ],
};
