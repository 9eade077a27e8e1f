import * as tf from "@tensorflow/tfjs-core";
import { beforeAll, describe, expect, test } from "vitest";
import { openBackend } from "../../src/index.js";
import { isBackendSkipped, testedBackends } from "./backend-support.js";

const range = (length) => Array.from({ length }, (_, index) => index);
const sizeOf = (shape) => shape.reduce((product, length) => product * length, 1);

let state = 1;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
const floats = (...shape) => ({ shape, values: new Float32Array(sizeOf(shape)).map(() => random() * 2 - 1) });
const ids = (length, limit) => ({ shape: [length], values: new Int32Array(length).map(() => random() * limit) });

function table(height, width, cell) {
  const values = new Float64Array(height * width).map((_, index) => cell(Math.floor(index / width), index % width));
  return { shape: [height, width], values };
}
/** Broadcasts a row or a column. */
const at = ({ shape: [height, width], values }, row, column) => values[(row % height) * width + (column % width)];
const total = (length, term) => range(length).reduce((sum, index) => sum + term(index), 0);

/** Runs an op, and compares its result with plain JavaScript's: all of it, or every `step`th value. */
async function check(operands, op, expected, { tolerance = 1e-4, step = 1 } = {}) {
  const held = () => [tf.memory().numTensors, tf.backend().numDataIds()];
  const before = held();
  const result = tf.tidy(() => op(...operands.map(({ shape, values }) => tf.tensor(values, shape))));
  const values = await result.data();
  result.dispose();
  expect(result.shape).toEqual(expected.shape);
  expect(values.length).toBe(sizeOf(expected.shape));
  let worst = 0;
  for (let index = 0; index < values.length; index += step)
    worst = Math.max(worst, Math.abs(values[index] - (expected.valueAt?.(index) ?? expected.values[index])));
  expect(worst).toBeLessThan(tolerance);
  expect(held()).toEqual(before);
}

function product(a, b, [batch, height, inner, width], transposeA, transposeB) {
  const valueAt = (index) => {
    const [matrix, row, column] = [
      Math.floor(index / width / height),
      Math.floor(index / width) % height,
      index % width,
    ];
    let sum = 0;
    for (let k = 0; k < inner; k++) {
      const left = a.values[matrix * height * inner + (transposeA ? k * height + row : row * inner + k)];
      sum += left * b.values[matrix * inner * width + (transposeB ? column * inner + k : k * width + column)];
    }
    return sum;
  };
  return { shape: [...batch, height, width], valueAt };
}

const products = [
  ...[
    [[], 3, 5, 7],
    [[], 68, 128, 40],
    [[3], 8, 200, 32],
    [[5], 1, 64, 37],
  ].flatMap((sizes) => range(4).map((flags) => [sizes, flags >= 2, flags % 2 === 1, 1])),
  [[[], 64, 10_000, 128], false, true, 1],
  [[[], 10_000, 250, 320], true, false, 37],
];

describe.for(testedBackends)("%s", (choice) => {
  describe.skipIf(isBackendSkipped(choice))("agrees with plain JavaScript", () => {
    beforeAll(() => openBackend(choice), 120_000);

    test.each(products)("matMul %j, transposing: %s, %s", async (sizes, transposeA, transposeB, step) => {
      const [batch, height, inner, width] = sizes;
      const a = floats(...batch, ...(transposeA ? [inner, height] : [height, inner]));
      const b = floats(...batch, ...(transposeB ? [width, inner] : [inner, width]));
      const expected = product(a, b, sizes, transposeA, transposeB);
      await check([a, b], (x, y) => tf.matMul(x, y, transposeA, transposeB), expected, { tolerance: 2e-3, step });
    });

    describe.each([
      [3, 6],
      [70, 128],
      [9, 10_000],
    ])("on %i by %i", (height, width) => {
      const x = floats(height, width);
      const each = (cell) => table(height, width, cell);

      test.each([
        ["add", (a, b) => a + b],
        ["sub", (a, b) => a - b],
        ["mul", (a, b) => a * b],
      ])("%s, broadcast too", async (name, plain) => {
        for (const y of [floats(height, width), floats(1, width), floats(height, 1), floats(1, 1)]) {
          const expected = each((row, column) => plain(at(x, row, column), at(y, row, column)));
          await check([x, y], tf[name], expected);
        }
      });

      test.each([
        ["sigmoid", (value) => 1 / (1 + Math.exp(-value)), (value) => value ** 3 * 200],
        ["tanh", Math.tanh, (value) => value ** 3 * 200],
        ["log", Math.log, (value) => Math.abs(value) ** 9 + 1e-30],
        ["square", (value) => value * value, (value) => value],
      ])("%s", async (name, plain, spread) => {
        const input = { shape: x.shape, values: x.values.map(spread) };
        await check([input], tf[name], { shape: x.shape, values: input.values.map(plain) });
      });

      test.each([1, 2, 7, 8, 20])("addN of %i", async (count) => {
        const terms = range(count).map(() => floats(height, width));
        const expected = each((row, column) => total(count, (term) => at(terms[term], row, column)));
        await check(terms, (...tensors) => tf.addN(tensors), expected);
      });

      test("softmax, with masked columns", async () => {
        const logits = { shape: x.shape, values: x.values.map((value, index) => (index % 3 ? value * 90 : -1e9)) };
        const sums = range(height).map((row) => total(width, (column) => Math.exp(at(logits, row, column))));
        const expected = each((row, column) => Math.exp(at(logits, row, column)) / sums[row]);
        await check([logits], tf.softmax, expected);
        await check([logits], (a) => tf.softmax(tf.reshape(a, [1, height, width])), {
          ...expected,
          shape: [1, height, width],
        });
      });

      test("sum", async () => {
        const rows = table(height, 1, (row) => total(width, (column) => at(x, row, column)));
        const columns = table(1, width, (_, column) => total(height, (row) => at(x, row, column)));
        const all = total(height, (row) => rows.values[row]);
        await check([x], (a) => tf.sum(a, 1, true), rows, { tolerance: 1e-3 });
        await check([x], (a) => tf.sum(a, 0), { ...columns, shape: [width] });
        await check([x], (a) => tf.sum(a), { shape: [], values: [all] }, { tolerance: 1e-2 });
      });

      test.each([0, 1, 50])("gather of %i rows", async (count) => {
        const rows = ids(count, height);
        const expected = table(count, width, (row, column) => at(x, rows.values[row], column));
        await check([x, rows], (a, b) => tf.gather(a, b), expected);
      });

      test.each([2, 20])("concat of %i", async (count) => {
        const parts = range(count).map(() => floats(height, width));
        const below = table(height * count, width, (row, column) => at(parts[Math.floor(row / height)], row, column));
        const beside = table(height, width * count, (row, column) =>
          at(parts[Math.floor(column / width)], row, column),
        );
        await check(parts, (...tensors) => tf.concat(tensors, 0), below);
        await check(parts, (...tensors) => tf.concat(tensors, 1), beside);
      });

      test("split, slice, reshape, transpose and zeros", async () => {
        const from = (top, left) => (row, column) => at(x, top + row, left + column);
        await check([x], (a) => tf.split(a, 2, 1)[1], table(height, width / 2, from(0, width / 2)));
        await check([x], (a) => tf.split(a, [1, height - 1], 0)[1], table(height - 1, width, from(1, 0)));
        await check([x], (a) => tf.slice(a, [1, 2], [2, 3]), table(2, 3, from(1, 2)));
        await check([x], (a) => tf.reshape(a, [width, height]), { ...x, shape: [width, height] });
        const turned = table(width, height, (row, column) => at(x, column, row));
        await check([x], (a) => tf.transpose(a), turned);
        await check([x], (a) => tf.add(a, tf.zeros(x.shape)), x);
      });

      test.each(["int32", "float32"])("oneHot as %s", async (dtype) => {
        const hot = ids(height, width);
        const expected = each((row, column) => at(x, row, column) - Number(hot.values[row] === column));
        await check([x, hot], (a, b) => tf.sub(a, tf.oneHot(b, width, 1, 0, dtype)), expected);
      });
    });

    test.each([
      [0, 4, 3],
      [5, 3, 1],
      [7, 1, 20],
      [3000, 32, 2],
      [40_000, 128, 30_000],
    ])("unsortedSegmentSum of %i by %i into %i", async (height, width, segments) => {
      const [x, segmentIds] = [floats(height, width), ids(height, segments)];
      const values = new Float64Array(segments * width);
      x.values.forEach((value, index) => {
        values[segmentIds.values[Math.floor(index / width)] * width + (index % width)] += value;
      });
      const op = (a, b) => tf.unsortedSegmentSum(a, b, segments);
      await check([x, segmentIds], op, { shape: [segments, width], values }, { tolerance: 1e-3 });
    });
  });
});
