import { totalmem } from "node:os";
import { grouped } from "../../core/counting.js";
import { UsageError } from "../../core/errors.js";
import { Random } from "../../core/random.js";

export interface WeightSpec {
  readonly rows: number;
  readonly columns: number;
  /** A batch reads and updates only the rows of an embedding table that it names. */
  readonly isTable: boolean;
  initialize(values: Float32Array, random: Random): void;
}

export type WeightSpecs = Readonly<Record<string, WeightSpec>>;

/** Each weight's numbers, row by row. */
export type WeightValues = ReadonlyMap<string, Float32Array>;

function fillUniformly(values: Float32Array, limit: number, random: Random): void {
  for (let at = 0; at < values.length; at++) values[at] = limit * (2 * random.fraction() - 1);
}

/** With Glorot's initialization. */
export function matrix(rows: number, columns: number): WeightSpec {
  const limit = Math.sqrt(6 / (rows + columns));
  return { rows, columns, isTable: false, initialize: (values, random) => fillUniformly(values, limit, random) };
}

/** Drawn from within `limit`. Row 0 is for unknown words. It starts at zero, so that it adds nothing if training never meets one. */
export function table(rows: number, columns: number, limit = 1): WeightSpec {
  return {
    rows,
    columns,
    isTable: true,
    initialize: (values, random) => fillUniformly(values.subarray(columns), limit, random),
  };
}

/** A table of positions, none of which is unknown. */
export function positionTable(rows: number, columns: number, limit: number): WeightSpec {
  return { rows, columns, isTable: true, initialize: (values, random) => fillUniformly(values, limit, random) };
}

/** The bias of four gates of `size`. The last is the forget gate, which starts open. */
export function gateBias(size: number): WeightSpec {
  return { rows: 1, columns: 4 * size, isTable: false, initialize: (values) => values.fill(1, 3 * size) };
}

export function zeroBias(size: number): WeightSpec {
  return { rows: 1, columns: size, isTable: false, initialize: () => undefined };
}

export function normWeights(name: string, size: number): WeightSpecs {
  const gain: WeightSpec = { ...zeroBias(size), initialize: (values) => values.fill(1) };
  return { [`${name}.gain`]: gain, [`${name}.bias`]: zeroBias(size) };
}

export function denseOf(specs: WeightSpecs): WeightSpecs {
  return Object.fromEntries(Object.entries(specs).filter(([, { isTable }]) => !isTable));
}

/** Threads share them. */
export function sharedFloats(length: number): Float32Array {
  return new Float32Array(new SharedArrayBuffer(length * Float32Array.BYTES_PER_ELEMENT));
}

export function zeroValues(specs: WeightSpecs): WeightValues {
  return new Map(Object.entries(specs).map(([name, { rows, columns }]) => [name, sharedFloats(rows * columns)]));
}

export function initialValues(specs: WeightSpecs, seed: number): WeightValues {
  const all = zeroValues(specs);
  for (const [name, values] of all) specs[name].initialize(values, new Random(seed, name));
  return all;
}

export function countParameters(specs: WeightSpecs): number {
  return Object.values(specs).reduce((sum, { rows, columns }) => sum + rows * columns, 0);
}

export function checkFitsInMemory(parameters: number, bytesEach: number): void {
  if (parameters * bytesEach <= totalmem()) return;
  throw new UsageError(
    `The model's ${grouped(parameters)} parameters do not fit in this machine's memory. Pass --size small, or lower maxWords or maxLabels.`,
  );
}
