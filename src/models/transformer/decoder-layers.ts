import type { DecoderLayers, DecoderState, LabelRows } from "../heads/decoder-layers.js";
import type { Attention, Graph, Value } from "../nn/graph.js";
import type { Memory } from "../nn/memory.js";
import { positionTable } from "../nn/weight-specs.js";
import { embedIds } from "../words/bags.js";
import type { Vocabulary } from "../words/vocabulary.js";
import { attentionSublayer, attentionWeights, feedForwardSublayer, feedForwardWeights } from "./blocks.js";
import { keysAndValues, layerNames, stackWeights, type BlockOptions, type KeysAndValues } from "./blocks.js";

interface Options extends BlockOptions {
  readonly decoderLayers: number;
  readonly maxLabelWords: number;
}

/** What a layer attends to: the input, and the words so far of each label. */
interface LayerState {
  readonly name: string;
  readonly input: KeysAndValues;
  readonly past?: KeysAndValues;
}

export const EMBEDDING_LIMIT = 0.5;

/** They embed a word with the encoder's table. */
export function transformerLayers(words: Vocabulary, options: Options): DecoderLayers {
  const { hiddenSize, decoderLayers, maxLabelWords } = options;

  /** Every label has `written` rows so far. */
  function stateOf(graph: Graph, memory: Memory, layers: readonly LayerState[], written: number): DecoderState {
    return {
      values: layers.flatMap(({ past }) => (past ? [past.keys, past.values] : [])),
      advance(inputs, rows) {
        const positions = rows.lengths.flatMap((length) => Array.from({ length }, (_, at) => written + at));
        let x = graph.add(inputs, embedIds(graph, "decoder.positions", Int32Array.from(positions)));
        const ownSpans = {
          queries: rows.lengths,
          keys: rows.lengths.map((length) => written + length),
          isCausal: true,
        };
        const inputSpans = { queries: rows.ofSamples, keys: memory.layout.sizes };
        let attention: Attention | undefined;
        const next = layers.map(({ name, input, past }) => {
          const read = (normalized: Value): KeysAndValues =>
            (past = appended(graph, past, keysAndValues(graph, `${name}.self`, normalized), rows, written));
          x = attentionSublayer(graph, `${name}.self`, x, read, options, ownSpans).output;
          ({ output: x, attention } = attentionSublayer(graph, `${name}.cross`, x, () => input, options, inputSpans));
          x = feedForwardSublayer(graph, `${name}.forward`, x, options);
          return { name, input, past };
        });
        const features = graph.layerNorm(x, "decoder.norm");
        return { features, attention: attention as Attention, next: stateOf(graph, memory, next, written + 1) };
      },
    };
  }

  return {
    weights: {
      "decoder.positions": positionTable(maxLabelWords + 1, hiddenSize, EMBEDDING_LIMIT),
      ...stackWeights("decoder", decoderLayers, hiddenSize, (name) => ({
        ...attentionWeights(`${name}.self`, options),
        ...attentionWeights(`${name}.cross`, options),
        ...feedForwardWeights(`${name}.forward`, options),
      })),
    },
    table: "words",
    vocabulary: words,
    inputSize: hiddenSize,
    featureSize: hiddenSize,
    start(graph, { memory }) {
      const layers = layerNames("decoder", decoderLayers).map((name) => {
        return { name, input: keysAndValues(graph, `${name}.cross`, memory.slots) };
      });
      return stateOf(graph, memory, layers, 0);
    },
  };
}

/** For each label, the rows of the one that it goes on from, and then its new ones. */
function appended(
  graph: Graph,
  past: KeysAndValues | undefined,
  fresh: KeysAndValues,
  { previous, lengths }: LabelRows,
  written: number,
): KeysAndValues {
  if (!past) return fresh;
  let next = past.keys.tensor.shape[0];
  const rows = Int32Array.from(
    previous.flatMap((before, label) =>
      Array.from({ length: written + lengths[label] }, (_, at) => (at < written ? before * written + at : next++)),
    ),
  );
  const [keys, values] = (["keys", "values"] as const).map((part) =>
    graph.gather(graph.concat([past[part], fresh[part]], 0), rows),
  );
  return { keys, values };
}
