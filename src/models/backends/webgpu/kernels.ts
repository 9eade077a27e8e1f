import { Random } from "../../../core/random.js";
import { activations, cellsOf } from "../../nn/kernels.js";
import type { Activation, Attended, AttentionOptions, Axis, CrossEntropy, Differentiable } from "../../nn/kernels.js";
import type { Kernels, LstmCell, Spans, Targets, Term } from "../../nn/kernels.js";
import { attend, scores } from "./attention.js";
import { LEAST_WORDS } from "./device.js";
import { startsOf, sumSegments } from "./segments.js";
import { entriesOf, LANES, NONE } from "./shader.js";
import { listBlocks } from "./shaders/blocks.js";
import * as cellwise from "./shaders/cells.js";
import { SIDE, TILE, wholeProducts } from "./shaders/products.js";
import * as rowwise from "./shaders/rows.js";
import type { GpuTensor } from "./tensors.js";
import { Workspace } from "./workspace.js";

// A product of few tiles, such as a weight's gradient, is cut along its depth until there is work for a large card.
const GROUPS_FOR_A_CARD = 512;
const LEAST_SLICE = 128;
const CELLS_AN_UPLOAD = LEAST_WORDS / 2;

export class GpuKernels extends Workspace implements Kernels {
  floats(values: Float32Array, rows: number, columns: number): GpuTensor {
    const y = this.make(rows, columns);
    for (let first = 0; first < y.size; first += CELLS_AN_UPLOAD) {
      const size = Math.min(CELLS_AN_UPLOAD, y.size - first);
      this.device.runCells(cellwise.upload, { y, first, size, values: values.subarray(first, first + size) });
    }
    return y;
  }

  zeros(rows: number, columns: number): GpuTensor {
    return this.filled(rows, columns, 0);
  }

  matMul(a: GpuTensor, b: GpuTensor, transposed?: "a" | "b", into?: GpuTensor | Float32Array): GpuTensor {
    const [m, k] = transposed === "a" ? [a.shape[1], a.shape[0]] : a.shape;
    const n = b.shape[transposed === "b" ? 0 : 1];
    const result = !into || into instanceof Float32Array ? this.make(m, n) : into;
    const [tilesDown, tilesAcross] = [Math.ceil(m / TILE), Math.ceil(n / TILE)];
    const tiles = tilesDown * tilesAcross;
    const wanted = Math.max(1, Math.floor(Math.min(GROUPS_FOR_A_CARD / tiles, k / LEAST_SLICE)));
    const slice = Math.ceil(k / wanted / SIDE) * SIDE;
    const slices = Math.ceil(k / slice) || 1;
    const multiply = (c: GpuTensor): GpuTensor => {
      const values = { c, a, b, m, n, k, slice, tilesDown, tilesAcross, adds: Number(c === into) };
      this.device.run(wholeProducts[transposed ?? "neither"], slices * tiles, values, m * n * k);
      return c;
    };
    if (slices === 1) return multiply(result);
    return this.withScratch(slices, m * n, (parts) =>
      sumSegments(this, result, multiply(parts), undefined, result === into),
    );
  }

  prepare(b: GpuTensor, isTransposed: boolean): GpuTensor {
    if (!isTransposed) return b;
    const y = this.make(b.shape[1], b.shape[0]);
    this.device.runCells(cellwise.transpose, { y, x: b, rows: b.shape[0], columns: b.shape[1], size: y.size });
    return y;
  }

  sum(all: readonly Term[], rows: number): GpuTensor {
    const columns = all[0].tensor.shape[1];
    const [y, terms, picked]: [GpuTensor, number[], Int32Array[]] = [this.make(rows, columns), [], []];
    for (const { tensor, rows: own } of all) {
      const place = own ? (picked.push(own) - 1) * rows : NONE;
      terms.push((tensor as GpuTensor).address, tensor.shape[0] === 1 ? 0 : columns, place);
    }
    const factors = new Float32Array(all.map(({ factor = 1 }) => factor));
    this.device.runCells(cellwise.sum, { y, columns, count: all.length, terms, factors, picked, size: y.size });
    return y;
  }

  segmentSum(x: GpuTensor, owners: Int32Array | undefined, count: number, into?: GpuTensor): GpuTensor {
    return sumSegments(this, into ?? this.make(count, x.shape[1]), x, owners, into !== undefined);
  }

  multiply(a: GpuTensor, b: GpuTensor): GpuTensor {
    const y = this.like(a);
    this.device.runCells(cellwise.multiply, { y, a, b, spread: a.shape[1] / b.shape[1], size: y.size });
    return y;
  }

  concat(parts: readonly GpuTensor[], axis: Axis): GpuTensor {
    const length = parts.reduce((sum, { shape }) => sum + shape[axis], 0);
    const whole = axis === 0 ? this.make(length, parts[0].shape[1]) : this.make(parts[0].shape[0], length);
    this.copyParts(whole, parts, axis, "toWhole");
    return whole;
  }

  split(whole: GpuTensor, sizes: readonly number[], axis: Axis): GpuTensor[] {
    const [rows, columns] = whole.shape;
    let end = 0;
    if (axis === 0) return sizes.map((size) => this.view(whole, ((end += size) - size) * columns, [size, columns]));
    const parts = sizes.map((size) => this.make(rows, size));
    this.copyParts(whole, parts, axis, "toParts");
    return parts;
  }

  softmax(x: GpuTensor): GpuTensor {
    const [y, [queries, keys]] = [this.like(x), x.shape];
    const blocks = listBlocks([{ queries, keys, query: 0, key: 0, score: 0, scoreStride: keys }]);
    const values = { y, x, blocks, mostQueries: queries, scale: 1, isCausal: 0 };
    this.device.run(rowwise.softmax(rowwise.lanesFor(keys)), queries, values);
    return y;
  }

  activate(x: GpuTensor, activation: Activation): Differentiable {
    const [y, kind, { size }] = [this.like(x), activations.indexOf(activation), x];
    this.device.runCells(cellwise.activate, { y, x, kind, size });
    const backward = (dy: GpuTensor): GpuTensor[] => {
      const dx = this.like(x);
      this.device.runCells(cellwise.activationGradient, { dx, x, y, dy, kind, size });
      return [dx];
    };
    return { output: y, backward };
  }

  dropout(input: GpuTensor, rate: number, seed: number): Differentiable {
    const [state, threshold] = [new Random(seed).state, Math.min(Math.ceil(rate * 2 ** 32), 2 ** 32 - 1)];
    const drop = (x: GpuTensor): GpuTensor => {
      const y = this.like(x);
      this.device.runCells(cellwise.dropout, { y, x, state, threshold, scale: 1 / (1 - rate), size: x.size });
      return y;
    };
    return { output: drop(input), backward: (dy: GpuTensor) => [drop(dy)] };
  }

  layerNorm(x: GpuTensor, gain: GpuTensor, bias: GpuTensor): Differentiable {
    const [rows, columns] = x.shape;
    const [y, moments] = [this.like(x), this.make(rows, 2)];
    this.device.run(rowwise.layerNorm, rows, { y, moments, x, gain, bias, columns });
    const backward = (dy: GpuTensor): GpuTensor[] =>
      this.withScratch(rows, 2 * columns, (terms) => {
        const dx = this.like(x);
        this.device.run(rowwise.layerNormGradient, rows, { dx, terms, dy, x, moments, gain, columns });
        return [dx, ...this.split(sumSegments(this, this.make(2, columns), terms, undefined, false), [1, 1], 0)];
      });
    return { output: y, backward };
  }

  lstmCell(gates: GpuTensor, columns: number, carried?: GpuTensor): LstmCell {
    const [rows, width] = gates.shape;
    const [hidden, cell, { device }] = [this.make(rows, columns), this.make(rows, columns), this];
    const { size } = cell;
    device.runCells(cellwise.lstm, { gates, carried, cell, columns, width, size, hidden });
    const backward = (dHidden: GpuTensor, dCell: GpuTensor | undefined): GpuTensor[] => {
      const [dGates, dCarried] = [this.like(gates), this.like(cell)];
      const values = { gates, carried, cell, columns, width, size, dGates, dCarried, dHidden, dCell };
      device.runCells(cellwise.lstmGradient, values);
      return [dGates, dCarried];
    };
    return { hidden, cell, backward };
  }

  attend(queries: GpuTensor, keys: GpuTensor, values: GpuTensor, options: AttentionOptions): Attended {
    return attend(this, queries, keys, values, options);
  }

  scores(queries: GpuTensor, keys: GpuTensor, spans: Spans): Differentiable {
    return scores(this, queries, keys, spans);
  }

  crossEntropy(logits: GpuTensor, { cells, owners }: Targets, shares: Float32Array): CrossEntropy {
    const [rows, columns] = logits.shape;
    const [all, picked, starts] = [this.softmax(logits), this.make(rows, 1), startsOf(owners, rows)];
    this.device.runCells(cellwise.pickTargets, { picked, all, starts, cells, size: rows });
    return {
      probabilities: cellsOf(this, picked),
      backward: () => {
        const values = { picked, all, starts, cells, shares, columns, size: all.size };
        this.device.runCells(cellwise.crossEntropyGradient, values);
        return all;
      },
    };
  }

  private copyParts(whole: GpuTensor, parts: readonly GpuTensor[], axis: Axis, way: "toWhole" | "toParts"): void {
    let place = whole.address;
    const blocks = parts.map(({ address, size, shape: [, columns] }) => {
      const [inWhole, inPart] = [
        [place, whole.shape[1]],
        [address, columns],
      ];
      place += axis === 0 ? size : columns;
      return way === "toWhole" ? [size, columns, ...inWhole, ...inPart] : [size, columns, ...inPart, ...inWhole];
    });
    const { groups, ...entries } = entriesOf(blocks, LANES);
    this.device.run(cellwise.copyBlocks, groups, entries);
  }
}
