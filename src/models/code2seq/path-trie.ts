import type { Graph, Value } from "../nn/graph.js";
import { layOut } from "../nn/layout.js";
import { lstm, type LstmStep } from "../nn/lstm.js";

/** An LSTM's state depends only on what it has read, so paths that begin alike share those steps. Plain data. */
export interface PathTrie {
  readonly steps: readonly LstmStep[];
  /** For each step, the rows at which paths end. */
  readonly ends: readonly Int32Array[];
  /** For each path, its place among those of all steps. */
  readonly places: Int32Array;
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
  const ends = levels.map((): number[] => []);
  const placesInStep = paths.map(({ length }, at) => ends[length - 1].push(lastRows[at]) - 1);
  const { starts } = layOut(ends.map(({ length }) => length));
  return {
    steps: levels.map((level) => ({
      inputs: Int32Array.from(level.inputs),
      previous: Int32Array.from(level.previous),
    })),
    ends: ends.map((rows) => Int32Array.from(rows)),
    places: Int32Array.from(paths.map(({ length }, at) => starts[length - 1] + placesInStep[at])),
  };
}

/** The last hidden state of each path. */
export function readPaths(graph: Graph, name: string, types: Value, { steps, ends, places }: PathTrie): Value {
  const states = lstm.run(graph, name, types, steps);
  const last = states.flatMap(({ hidden }, step) => (ends[step].length > 0 ? graph.gather(hidden, ends[step]) : []));
  return graph.gather(graph.concat(last, 0), places);
}
