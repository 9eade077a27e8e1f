import type { Graph, Value } from "../nn/graph.js";
import { allHidden, lstm, type LstmStep } from "../nn/lstm.js";

/** An LSTM's state depends only on what it has read, so paths that begin alike share those steps. Plain data. */
export interface PathTrie {
  readonly steps: readonly LstmStep[];
  /** For each path, the row of its last node, counting through all steps. */
  readonly ends: Int32Array;
}

/** The paths hold numbers below `typeCount`. */
export function buildTrie(paths: readonly Int32Array[], typeCount: number): PathTrie {
  const levels: { rows: Map<number, number>; inputs: number[]; previous: number[] }[] = [];
  const lastRows = paths.map((path) =>
    path.reduce((previous, type, depth) => {
      const level = (levels[depth] ??= { rows: new Map(), inputs: [], previous: [] });
      const key = previous * typeCount + type;
      let row = level.rows.get(key);
      if (row === undefined) {
        level.rows.set(key, (row = level.inputs.length));
        level.inputs.push(type);
        level.previous.push(previous);
      }
      return row;
    }, 0),
  );
  const rowsBefore = [0];
  for (const [depth, { inputs }] of levels.entries()) rowsBefore.push(rowsBefore[depth] + inputs.length);
  return {
    steps: levels.map((level) => ({
      inputs: Int32Array.from(level.inputs),
      previous: Int32Array.from(level.previous),
    })),
    ends: Int32Array.from(paths, (path, at) => rowsBefore[path.length - 1] + lastRows[at]),
  };
}

/** The last hidden state of each path. */
export function readPaths(graph: Graph, name: string, types: Value, { steps, ends }: PathTrie): Value {
  return graph.gather(allHidden(graph, lstm.run(graph, name, types, steps)), ends);
}
