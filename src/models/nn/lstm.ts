import type { Graph, Value } from "./graph.js";
import { gateBias, matrix, type WeightSpecs } from "./weight-specs.js";

/** A row a sequence. */
export interface LstmState {
  readonly hidden: Value;
  readonly cell: Value;
}

/** One step of many sequences. Sequences that begin alike may share their rows so far. */
export interface LstmStep {
  /** For each row, its input. */
  readonly inputs: Int32Array;
  /** For each row, the row of the step before that it goes on from. */
  readonly previous: Int32Array;
}

/** A kind of recurrent layer. One without a cell state, such as a GRU, repeats its hidden state as `cell`. */
export interface Recurrence {
  weights(name: string, inputSize: number, size: number): WeightSpecs;
  /** The state after each step, whose `inputs` are rows of `embedded`. Without `start`, the first begins from zeros. */
  run(graph: Graph, name: string, embedded: Value, steps: readonly LstmStep[], start?: LstmState): LstmState[];
}

export const lstm: Recurrence = {
  weights: (name, inputSize, size) => ({
    [`${name}.input`]: matrix(inputSize, 4 * size),
    [`${name}.recurrent`]: matrix(size, 4 * size),
    [`${name}.bias`]: gateBias(size),
  }),

  run(graph, name, embedded, steps, start) {
    const gatesOfInputs = inputGates(graph, name, embedded);
    const size = gatesOfInputs.tensor.shape[1] / 4;
    const sizes = [size, size, size, size];
    let state = start;
    return steps.map(({ inputs, previous }) => {
      const fromInput = graph.gather(gatesOfInputs, inputs);
      if (!state) return (state = finishCell(graph, graph.split(fromInput, sizes, 1)));
      // The product is taken on whichever side of the gather has fewer rows.
      const fromHidden =
        previous.length > state.hidden.tensor.shape[0]
          ? graph.gather(graph.recurrentLinear(state.hidden, `${name}.recurrent`), previous)
          : graph.recurrentLinear(graph.gather(state.hidden, previous), `${name}.recurrent`);
      const gates = graph.split(graph.add(fromInput, fromHidden), sizes, 1);
      const kept = graph.multiply(graph.sigmoid(gates[3]), graph.gather(state.cell, previous));
      return (state = finishCell(graph, gates, kept));
    });
  },
};

/** The part of the gates that comes from the input. It is worked out once for each distinct input. */
export function inputGates(graph: Graph, name: string, inputs: Value): Value {
  return graph.addBias(graph.linear(inputs, `${name}.input`), `${name}.bias`);
}

/** The hidden rows of all steps, one step after another. */
export function allHidden(graph: Graph, states: readonly LstmState[]): Value {
  const hidden = states.map((state) => state.hidden);
  return graph.concat(hidden, 0);
}

/** The new state. The gates come before their activations, and `kept` is what the forget gates let through. */
export function finishCell(graph: Graph, [input, output, update]: readonly Value[], ...kept: Value[]): LstmState {
  const written = graph.multiply(graph.sigmoid(input), graph.tanh(update));
  const cell = kept.length > 0 ? graph.add(written, ...kept) : written;
  return { cell, hidden: graph.multiply(graph.sigmoid(output), graph.tanh(cell)) };
}
