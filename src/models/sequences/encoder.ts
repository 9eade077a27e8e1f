// Shared by the models that read a sample as a sequence of words.
import { NameTable } from "../../core/name-table.js";
import { upperBound, type Zod } from "../../core/step.js";
import type { DecodedSample } from "../../dataset/storage.js";
import type { Architecture, Selection } from "../architecture.js";
import { wordSources } from "../heads/offers.js";
import { recurrentLayers } from "../heads/recurrent-layers.js";
import type { Value } from "../nn/graph.js";
import type { BatchLayout } from "../nn/layout.js";
import { allHidden, type LstmStep, type Recurrence } from "../nn/lstm.js";
import { Memory } from "../nn/memory.js";
import { table } from "../nn/weight-specs.js";
import { beamOptions, decoderOptions, dropoutRate, layerSize, maxInputWords, reverseOption } from "../options.js";
import { inputWords, type Reading } from "../words/text.js";
import type { Vocabulary } from "../words/vocabulary.js";

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the config's type comes from it
const sequenceOptions = (zod: Zod) => ({
  reverse: reverseOption(zod),
  embeddingSize: layerSize(zod, 256, "The size of an input word's embedding."),
  encoderSize: layerSize(zod, 256, "The size of the encoder's state, in each direction that it reads."),
  dropout: dropoutRate(zod, 0, "Dropout on the input words and the encoder's output."),
  maxWords: upperBound(zod, 1, 75_000).describe("The size of the vocabulary of input words."),
  maxInputWords: maxInputWords(zod),
  ...decoderOptions(zod),
  ...beamOptions(zod),
});

type SequenceArchitecture = Architecture<ReturnType<typeof sequenceOptions>, string, PackedWords>;

/** `layers` has the direction in which each layer reads, by the name of its weights. The decoder is of the same kind. */
export function sequenceEncoder(
  recurrence: Recurrence,
  layers: Readonly<Record<string, "forward" | "backward">>,
): Omit<SequenceArchitecture, "name" | "description" | "small"> {
  const names = Object.keys(layers);
  const memorySize = ({ encoderSize }: { encoderSize: number }): number => names.length * encoderSize;
  return {
    storages: ["tokens"],
    hasSummary: true,
    options: sequenceOptions,
    vocabularyLimits: ({ maxWords }) => ({ words: maxWords }),
    wordsOf: (sample, options) => ({ words: new Set(selectWords(sample, options).items) }),
    select: (sample, { options }) => selectWords(sample, options),
    pack: (samples, layout, { vocabularies }) => packWords(samples, layout, vocabularies.words),
    copying: { vocabulary: "words", sourcesOf: wordSources },
    decoder: ({ options, vocabularies }) =>
      recurrentLayers(recurrence, vocabularies.labels, memorySize(options), options),
    memorySize,

    weights({ options: { embeddingSize, encoderSize }, vocabularies }) {
      const ofLayers = names.flatMap((name) => Object.entries(recurrence.weights(name, embeddingSize, encoderSize)));
      return { words: table(vocabularies.words.size, embeddingSize), ...Object.fromEntries(ofLayers) };
    },

    encode(graph, input, layout, { dropout }) {
      const words = graph.dropout(graph.lookup("words", input.rows), dropout);
      const [states, lastStates]: Value[][] = [[], []];
      for (const name of names) {
        const { steps, slots, lasts } = input[layers[name]];
        const hidden = allHidden(graph, recurrence.run(graph, name, words, steps));
        states.push(graph.gather(hidden, slots));
        lastStates.push(graph.gather(hidden, lasts));
      }
      const memory = new Memory(graph, layout, graph.dropout(graph.concat(states, 1), dropout));
      return { memory, summary: graph.concat(lastStates, 1) };
    },
  };
}

function selectWords(sample: DecodedSample, options: Reading & { maxInputWords: number }): Selection<string> {
  const items = inputWords(sample, options).slice(0, options.maxInputWords);
  return items.length > 0 ? { items, places: [...items.keys()] } : { items: [""], places: [-1] };
}

/** One direction of reading. Its rows are those of all its steps, one after another. Plain data. */
export interface Pass {
  readonly steps: readonly LstmStep[];
  /** The row of each slot of the layout, and of each sample's last step. */
  readonly slots: Int32Array;
  readonly lasts: Int32Array;
}

export interface PackedWords {
  /** The distinct ids, which the steps' inputs index. */
  readonly rows: Int32Array;
  readonly forward: Pass;
  readonly backward: Pass;
}

function packWords(samples: readonly (readonly string[])[], layout: BatchLayout, vocabulary: Vocabulary): PackedWords {
  const rows = new NameTable<number>();
  const ids = samples.map((words) => words.map((word) => rows.intern(vocabulary.idOf(word))));
  const pass = (placeAt: (step: number, length: number) => number): Pass => {
    const [slots, lasts] = [new Int32Array(layout.slots), new Int32Array(ids.length)];
    let row = 0;
    const steps = ids[0].map((_, step) => {
      // The longest come first, so those that go on are the first rows of the step before.
      const going = ids.filter(({ length }) => length > step);
      const inputs = Int32Array.from(going, (own, sample) => {
        const place = placeAt(step, own.length);
        slots[layout.starts[sample] + place] = lasts[sample] = row++;
        return own[place];
      });
      return { inputs, previous: Int32Array.from(going.keys()) };
    });
    return { steps, slots, lasts };
  };
  const [forward, backward] = [pass((step) => step), pass((step, length) => length - 1 - step)];
  return { rows: Int32Array.from(rows.names), forward, backward };
}
