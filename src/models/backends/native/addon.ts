import { requirePackage } from "../../../core/package.js";
import { findBuilt, type AddonPlace } from "../../../runtime/addon.js";
import { buildAddon } from "../../../runtime/build-addon.js";
import { buildAtFirstUse, whyNotBuilt } from "../../../runtime/first-use.js";
import type { Updates } from "../../nn/updates.js";

type Floats = Float32Array;

/** How a matrix lies in its array. */
export const [PLAIN, TRANSPOSED, PACKED, PADDED] = [0, 1, 2, 3];

export type Matrix = [cells: Floats, offset: number, stride: number, form: number];

/** The functions of the same names in adapters/kernels say what these do. None checks a size. */
export interface Addon {
  matMul(...operands: [...c: Matrix, ...a: Matrix, ...b: Matrix, m: number, n: number, k: number, adds: number]): void;
  pack(...operands: [panels: Floats, ...b: Matrix, depth: number, width: number]): void;
  copyBlock(...operands: [...to: Matrix, ...from: Matrix, rows: number, columns: number]): void;
  activate(kind: number, y: Floats, x: Floats, size: number): void;
  activationGradient(kind: number, dx: Floats, x: Floats, y: Floats, dy: Floats, size: number): void;
  multiply(y: Floats, a: Floats, b: Floats, size: number): void;
  dropout(y: Floats, x: Floats, size: number, rate: number, state: number): void;
  lstm(hidden: Floats, cell: Floats, gates: Floats, carried: Floats | null, ...shape: GateShape): void;
  lstmGradient(...operands: [...results: [dGates: Floats, dCarried: Floats], ...LstmInputs, ...GateShape]): void;
  /** A term is its cells, its rows or null, its stride and its factor. There may be MOST_TERMS. */
  sumTerms(y: Floats, rows: number, columns: number, ...terms: (Floats | Int32Array | number | null)[]): void;
  addRows(sums: Floats, x: Floats, owners: Int32Array | null, rows: number, columns: number): void;
  layerNorm(
    y: Floats,
    moments: Floats,
    x: Floats,
    gain: Floats,
    bias: Floats,
    ...rest: [...Shape, epsilon: number]
  ): void;
  layerNormGradient(...operands: [dx: Floats, dGain: Floats, dBias: Floats, ...NormInputs, ...Shape]): void;
  softmax(
    y: Floats,
    x: Floats,
    offset: number,
    ...rest: [...Shape, visible: number, growth: number, scale: number]
  ): void;
  softmaxGradient(dy: Floats, y: Floats, offsetInY: number, ...rest: [...Shape, scale: number]): void;
  scaleRows(y: Floats, x: Floats, factors: Floats, ...shape: Shape): void;
  sumParts(size: number, ...parts: Floats[]): number;
  adam(
    ...operands: [...arrays: [Floats, Floats, Floats, Floats], rows: Int32Array | null, ...Shape, ...step: number[]]
  ): void;
  /** How many bytes the array starts after the start of a cache line. */
  misalignment(array: Floats): number;
}

type Shape = [rows: number, columns: number];
type GateShape = [rows: number, size: number, width: number];
type LstmInputs = [gates: Floats, carried: Floats | null, cell: Floats, dHidden: Floats, dCell: Floats | null];
type NormInputs = [dy: Floats, x: Floats, moments: Floats, gain: Floats];

export const MOST_TERMS = 16;

// The first two let the compiler make vector code of roots and conditions. Neither changes a result.
const FLAGS = ["-fno-math-errno", "-fno-trapping-math", "-fopenmp-simd", "-ffp-contract=fast"].concat(
  process.arch === "x64" ? ["-mavx2", "-mfma"] : [],
);
const source = { name: "kernels", version: FLAGS.join(" ") };

export function buildKernelsAddon(place: AddonPlace): Promise<string> {
  return buildAddon(source, place, () => FLAGS);
}

export function buildKernelsAtFirstUse(onNotice?: (message: string) => void): Promise<void> {
  return buildAtFirstUse(source, () => FLAGS, onNotice);
}

export function whyNoKernels(): string {
  return whyNotBuilt(source);
}

export function findKernelsAddon(): Addon | undefined {
  const path = findBuilt(source);
  return path === undefined ? undefined : (requirePackage(path) as Addon);
}

export function nativeUpdates(addon: Addon): Updates {
  return {
    sumParts: (parts) => addon.sumParts(parts[0].length, ...parts),
    addRows: (sums, values, owners, columns) => addon.addRows(sums, values, owners, owners.length, columns),
    adam({ weight, first, second }, gradient, rows, { firstDecay, secondDecay, scale, rate, floor, kept }) {
      const shape: Shape = rows ? [rows.length, gradient.length / rows.length] : [1, gradient.length];
      addon.adam(
        weight,
        first,
        second,
        gradient,
        rows ?? null,
        ...shape,
        firstDecay,
        secondDecay,
        scale,
        rate,
        floor,
        kept,
      );
    },
  };
}
