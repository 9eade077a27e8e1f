import type { Graph, Value } from "../nn/graph.js";
import { inputGates, type LstmState } from "../nn/lstm.js";
import { gateBias, matrix, type WeightSpecs } from "../nn/weight-specs.js";
import type { Forest } from "./forest.js";

export function childSumWeights(inputSize: number, size: number): WeightSpecs {
  return {
    "tree.input": matrix(inputSize, 4 * size),
    "tree.bias": gateBias(size),
    "tree.children": matrix(size, 3 * size),
    "tree.forget": matrix(size, size),
  };
}

/** The hidden state of each input as a leaf, and then those of each level. The last level is the roots. */
export function runChildSum(graph: Graph, inputs: Value, forest: Forest, size: number): Value[] {
  const { levels, innerInputs, leafInputs, leafParents } = forest;
  const [gatesOfInputs, forgetOfInputs] = graph.split(inputGates(graph, "tree", inputs), [3 * size, size], 1);
  const leaves = graph.lstmCell(gatesOfInputs, size);

  const inputsOfParents = leafParents.map((parent) => innerInputs[parent]);
  const forgetLeaves = graph.activate(
    graph.add(
      { value: forgetOfInputs, rows: inputsOfParents },
      { value: graph.linear(leaves.hidden, "tree.forget"), rows: leafInputs },
    ),
    "sigmoid",
  );
  const counts = levels.map(({ count }) => count);
  const sumByLevel = (ofLeaves: Value): Value[] =>
    graph.split(graph.segmentSum(ofLeaves, leafParents, innerInputs.length), counts, 0);
  const hiddenOfLeaves = sumByLevel(graph.gather(leaves.hidden, leafInputs));
  const keptOfLeaves = sumByLevel(graph.multiply(forgetLeaves, graph.gather(leaves.cell, leafInputs)));

  let below: LstmState | undefined;
  let first = 0;
  const hidden = levels.map(({ count, parents }, level) => {
    let [childSum, kept] = [hiddenOfLeaves[level], keptOfLeaves[level]];
    if (below) {
      const forget = graph.add(
        { value: forgetOfInputs, rows: parents.map((parent) => innerInputs[first + parent]) },
        graph.recurrentLinear(below.hidden, "tree.forget"),
      );
      kept = graph.add(
        kept,
        graph.segmentSum(graph.multiply(graph.activate(forget, "sigmoid"), below.cell), parents, count),
      );
      childSum = graph.add(childSum, graph.segmentSum(below.hidden, parents, count));
    }
    const own = { value: gatesOfInputs, rows: innerInputs.subarray(first, first + count) };
    below = graph.lstmCell(graph.add(own, graph.recurrentLinear(childSum, "tree.children")), size, kept);
    first += count;
    return below.hidden;
  });
  return [leaves.hidden, ...hidden];
}
