import fc from "fast-check";
import { expect, test } from "vitest";
import { ByteTable } from "../../src/core/byte-table.js";
import { ByteWriter } from "../../src/core/bytes.js";
import { sortedByKey } from "../../src/core/int-arrays.js";
import { NameTable } from "../../src/core/name-table.js";
import { Random } from "../../src/core/random.js";
import { narrowed } from "../../src/dataset/storages/code2vec-contexts.js";
import { seeded } from "../arbitraries.js";

const whole = fc.oneof(fc.nat(3), fc.nat(20_000), fc.nat(2 ** 31 - 1));

test("a ByteTable numbers as a Map does, over many blocks and across a restore", () => {
  const random = new Random(1);
  const plain = new NameTable();
  const [table, restored] = [new ByteTable(), new ByteTable()];
  // Enough that some have the same hash.
  for (let round = 0; round < 20; round++) {
    const texts = Array.from({ length: 15_000 }, () => `é${random.below(600_000) * 7919}`.repeat(random.below(9) && 1));
    const lengths = Int32Array.from(texts, (text) => Buffer.byteLength(text));
    const ids = table.internAll({ bytes: Buffer.from(texts.join("")), lengths });
    expect(ids.join()).toBe(texts.map((text) => plain.intern(text)).join());
    restored.restore(table.save());
  }
  const out = new ByteWriter();
  for (let id = 0; id < restored.count; id++) restored.copy(id, out);
  expect(restored.count).toBe(plain.names.length);
  expect(out.drain().toString() === plain.names.join("")).toBe(true);
  expect(restored.save().lengths).toHaveLength(0);
});

test("sortedByKey is a stable sort", () => {
  const property = fc.property(fc.array(whole, { maxLength: 60 }), (keys) => {
    const sorted = sortedByKey(Int32Array.from(keys.keys()), (item) => keys[item]);
    expect([...sorted]).toEqual([...keys.keys()].sort((one, other) => keys[one] - keys[other]));
  });
  fc.assert(property, seeded);
});

test("decimals are spelled as String spells them", () => {
  const edges = Array.from({ length: 10 }, (_, power) => [10 ** power - 1, 10 ** power, 10 ** power + 1]).flat();
  const numbers = [...edges, 2 ** 31 - 1, ...fc.sample(whole, seeded)];
  const out = new ByteWriter();
  for (const number of numbers) out.decimal(number);
  expect(out.drain().toString()).toBe(numbers.join(""));
});

test.each([65_535, 65_536])("narrowing keeps %i", (number) => {
  expect([...narrowed(Int32Array.of(1, number))]).toEqual([1, number]);
});
