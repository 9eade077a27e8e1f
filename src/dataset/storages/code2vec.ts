import { withRoom } from "../../core/int-arrays.js";
import { SequenceTable } from "../../core/sequence-table.js";
import { upperBound, type OptionValues } from "../../core/step.js";
import { tracePath } from "../../tree/path-contexts.js";
import { defineStorage, type Encoder, type EncoderContext } from "../storage.js";
import { PATHS, readNodeTypes, readVocabulary, TOKENS } from "../vocabulary.js";
import { DIRECTIONS, DOWN, IdWriter, packStep, TOP, UP, type PathWords } from "./code2vec-writer.js";
import { LocalWords } from "./local-words.js";
import { contextDecoder, PATH_CONTEXTS_FILE, spellPath } from "./path-lines.js";
import {
  contextsForm,
  findContexts,
  pathAliases,
  pathOptions,
  tokensBeside,
  type PathOptions,
} from "./path-storage.js";

export const code2vec = defineStorage({
  name: "code2vec",
  description: "Path contexts as ids of tokens and of whole paths, one line per sample.",
  options: (z) => ({
    ...pathOptions(z),
    maxTokens: upperBound(z, 1).describe(
      "Keeps this many tokens, the most frequent in training, and drops contexts that need another.",
    ),
    maxPaths: upperBound(z, 1).describe(
      "Keeps this many paths, the most frequent in training, and drops contexts with any other path.",
    ),
  }),
  aliases: pathAliases,
  encoder: (options, context) => encoder(options, context),
  writer: (options, output) => new IdWriter(options, output),
  resumes: true,
  form: contextsForm((type, step, top) => `${type} ${DIRECTIONS[step < top ? UP : step === top ? TOP : DOWN]}`),
  lines: {
    file: PATH_CONTEXTS_FILE,
    async decoder(folder) {
      const [tokens, paths] = await Promise.all([TOKENS, PATHS].map((file) => readVocabulary(folder, file)));
      const types = await readNodeTypes(folder);
      return contextDecoder((start, path, end) => ({
        start: tokens[Number(start)],
        path: spellPath(paths[Number(path)], types),
        end: tokens[Number(end)],
      }));
    },
  },
});

/** Writes integers: a sample's label and number of contexts, then a token, a path and a token for each. */
function encoder(options: PathOptions & OptionValues, limits: EncoderContext): Encoder<PathWords> {
  const words = new LocalWords();
  const paths = new SequenceTable();
  let scratch: Int32Array[] = [new Int32Array(), new Int32Array(), new Int32Array()];
  let contexts: Int32Array;
  // Which contexts a limit on the vocabularies drops is known only at the end.
  const mayDropAny = (options.maxTokens ?? options.maxPaths) !== null;
  return {
    encode(sample, out) {
      contexts = findContexts(sample, options, limits);
      const { parent, size, nodeCount } = sample.tree;
      scratch = scratch.map((array) => withRoom(array, nodeCount));
      const [steps, types, tokens] = scratch;
      for (let node = 0; node < nodeCount; node++) {
        types[node] = words.type(sample, node);
        if (size[node] === 1) tokens[node] = words.token(sample, node);
      }

      out.int32(words.label(sample));
      out.int32(contexts.length / 3);
      for (let context = 0; context < contexts.length; context += 3) {
        const top = contexts[context + 1];
        const length = tracePath(parent, contexts[context], top, contexts[context + 2], steps);
        for (let step = 0, direction = UP; step < length; step++) {
          const isTop = steps[step] === top;
          steps[step] = packStep(types[steps[step]], isTop ? TOP : direction);
          if (isTop) direction = DOWN;
        }
        out.int32(tokens[contexts[context]]);
        out.int32(paths.intern(steps, length));
        out.int32(tokens[contexts[context + 2]]);
      }
    },
    otherTokens: (sample) => tokensBeside(mayDropAny ? new Int32Array() : contexts, sample),
    dictionary: () => ({ ...words.words(), paths: paths.copy() }),
  };
}
