// A recurrent layer with the attention of "Effective Approaches to Attention-based Neural Machine Translation", by Luong,
// Pham and Manning. As in code2seq's paper, the attention is not fed to the next step, so in training all steps attend at once.
import type { Graph, Value } from "../nn/graph.js";
import { layOut } from "../nn/layout.js";
import { allHidden, type LstmState, type LstmStep, type Recurrence } from "../nn/lstm.js";
import { matrix, normWeights, table } from "../nn/weight-specs.js";
import type { Vocabulary } from "../words/vocabulary.js";
import type { DecoderLayers, DecoderState, LabelRows } from "./decoder-layers.js";
import type { Encoding } from "./head.js";

export interface RecurrentOptions {
  readonly decoderSize: number;
  readonly labelEmbeddingSize: number;
  readonly decoderDropout: number;
  readonly layerNorm: boolean;
  readonly attentionScale: number;
}

export function recurrentLayers(
  recurrence: Recurrence,
  vocabulary: Vocabulary,
  memorySize: number,
  { decoderSize, labelEmbeddingSize, decoderDropout, layerNorm, attentionScale }: RecurrentOptions,
): DecoderLayers {
  function stateOf(graph: Graph, encoding: Encoding, state: LstmState): DecoderState {
    return {
      values: [state.hidden, state.cell],
      advance(inputs, rows) {
        const { steps, places } = stepsOf(rows);
        const states = recurrence.run(graph, "decoder", inputs, steps, state);
        const output = graph.dropout(graph.gather(allHidden(graph, states), places), decoderDropout);
        const attention = encoding.memory.attend(graph.linear(output, "decoder.query"), rows.ofSamples, attentionScale);
        const combined = graph.linear(graph.concat([attention.context, output], 1), "decoder.combine");
        const features = graph.activate(layerNorm ? graph.layerNorm(combined, "decoder.norm") : combined, "tanh");
        return { features, attention, next: stateOf(graph, encoding, states[0]) };
      },
    };
  }

  const fits = memorySize === decoderSize;
  return {
    weights: {
      ...(!fits && { "decoder.start": matrix(memorySize, decoderSize) }),
      "decoder.words": table(vocabulary.size + 1, labelEmbeddingSize),
      ...recurrence.weights("decoder", labelEmbeddingSize, decoderSize),
      "decoder.query": matrix(decoderSize, memorySize),
      "decoder.combine": matrix(memorySize + decoderSize, decoderSize),
      ...(layerNorm && normWeights("decoder.norm", decoderSize)),
    },
    table: "decoder.words",
    vocabulary,
    inputSize: labelEmbeddingSize,
    featureSize: decoderSize,
    start(graph, encoding) {
      const summary = encoding.summary as Value;
      const hidden = fits ? summary : graph.activate(graph.linear(summary, "decoder.start"), "tanh");
      return stateOf(graph, encoding, { hidden, cell: hidden });
    },
  };
}

/** A step has a row only for the labels that reach it. `places` finds each row among those of all steps. */
function stepsOf({ previous, lengths }: LabelRows): { steps: LstmStep[]; places: Int32Array } {
  const { starts, slots } = layOut(lengths);
  const [steps, places]: [LstmStep[], Int32Array] = [[], new Int32Array(slots)];
  let going = previous.map((before, label) => ({ label, before }));
  for (let position = 0, place = 0; going.length > 0; position++) {
    const inputs = Int32Array.from(going, ({ label }) => starts[label] + position);
    for (const row of inputs) places[row] = place++;
    steps.push({ inputs, previous: Int32Array.from(going, ({ before }) => before) });
    going = going.flatMap(({ label }, before) => (position + 1 < lengths[label] ? { label, before } : []));
  }
  return { steps, places };
}
