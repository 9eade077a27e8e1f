import { escapeToken } from "../../tree/escape.js";
import { atLeast, sampleOf, type ExportTarget } from "./target.js";

// There are few types, and each comes up millions of times.
const spellings = new Map<string, string>();

export const code2seq: ExportTarget = {
  name: "code2seq",
  storage: "code2seq",
  extension: "c2s",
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
  command: (prefix) => [
    ...["python3", "code2seq.py", "--data", prefix, "--test", `${prefix}.val.c2s`],
    ...["--save_prefix", "models/model"],
  ],
};

function spellType(type: string): string {
  let spelling = spellings.get(type);
  if (spelling === undefined) spellings.set(type, (spelling = escapeToken(type)));
  return spelling;
}
