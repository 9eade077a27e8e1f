import type { Graph, Value } from "./graph.js";
import { distinctOf } from "./layout.js";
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
    let state = start;
    return steps.map(({ inputs, previous }) => {
      if (!state) return (state = graph.lstmCell(graph.gather(gatesOfInputs, inputs), size));
      // The product is taken once for each row that goes on.
      const { distinct, places } = distinctOf(previous, state.hidden.tensor.shape[0]);
      const fromHidden = graph.recurrentLinear(graph.gather(state.hidden, distinct), `${name}.recurrent`);
      const gates = graph.add({ value: gatesOfInputs, rows: inputs }, { value: fromHidden, rows: places });
      return (state = graph.lstmCell(gates, size, graph.gather(state.cell, previous)));
    });
  },
};

/** The part of the gates that comes from the input. It is worked out once for each distinct input. */
export function inputGates(graph: Graph, name: string, inputs: Value): Value {
  return graph.add(graph.linear(inputs, `${name}.input`), graph.weight(`${name}.bias`));
}

/** The hidden rows of all steps, one step after another. */
export function allHidden(graph: Graph, states: readonly LstmState[]): Value {
  const hidden = states.map((state) => state.hidden);
  return graph.concat(hidden, 0);
}
