import type { Graph, Value } from "../nn/graph.js";
import { finishCell, inputGates, type LstmState } from "../nn/lstm.js";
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
  const threeGates = [size, size, size];
  const [gatesOfInputs, forgetOfInputs] = graph.split(inputGates(graph, "tree", inputs), [3 * size, size], 1);
  const leaves = finishCell(graph, graph.split(gatesOfInputs, threeGates, 1));

  const inputsOfParents = leafParents.map((parent) => innerInputs[parent]);
  const forgetLeaves = graph.sigmoid(
    graph.add(
      graph.gather(forgetOfInputs, inputsOfParents),
      graph.gather(graph.linear(leaves.hidden, "tree.forget"), leafInputs),
    ),
  );
  const counts = levels.map(({ count }) => count);
  const sumByLevel = (ofLeaves: Value): Value[] =>
    graph.split(graph.segmentSum(ofLeaves, leafParents, innerInputs.length), counts, 0);
  const hiddenOfLeaves = sumByLevel(graph.gather(leaves.hidden, leafInputs));
  const keptOfLeaves = sumByLevel(graph.multiply(forgetLeaves, graph.gather(leaves.cell, leafInputs)));
  const gatesOfLevels = graph.split(graph.gather(gatesOfInputs, innerInputs), counts, 0);

  let below: LstmState | undefined;
  let first = 0;
  const hidden = levels.map(({ count, parents }, level) => {
    let childSum = hiddenOfLeaves[level];
    const kept = [keptOfLeaves[level]];
    if (below) {
      const parentInputs = parents.map((parent) => innerInputs[first + parent]);
      const forget = graph.add(
        graph.gather(forgetOfInputs, parentInputs),
        graph.recurrentLinear(below.hidden, "tree.forget"),
      );
      kept.push(graph.segmentSum(graph.multiply(graph.sigmoid(forget), below.cell), parents, count));
      childSum = graph.add(childSum, graph.segmentSum(below.hidden, parents, count));
    }
    const gates = graph.add(gatesOfLevels[level], graph.recurrentLinear(childSum, "tree.children"));
    below = finishCell(graph, graph.split(gates, threeGates, 1), ...kept);
    first += count;
    return below.hidden;
  });
  return [leaves.hidden, ...hidden];
}
