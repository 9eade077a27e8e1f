import { join } from "node:path";
import { asyncBufferFromFile, parquetMetadataAsync } from "hyparquet";
import { expect, test } from "vitest";
import { ByteWriter } from "../../src/core/bytes.js";
import { parquet } from "../../src/dataset/storages/parquet.js";
import { mined, shown } from "../support.js";

test("trees read back as json AST's do, over several row groups", async () => {
  const source = `class A { ${`void f() { ${"g(a || 1);".repeat(300)} }\n`.repeat(130)} }`;
  const { samples, outputDir } = await mined({ "A.java": source }, { storage: ["parquet", "json AST"] });
  const file = await asyncBufferFromFile(join(outputDir, "parquet/java/data/samples.parquet"));
  expect((await parquetMetadataAsync(file)).row_groups).toHaveLength(2);
  const trees = async (storage) => (await samples({ storage })).map(({ ast }) => JSON.stringify(ast));
  expect(await trees("parquet")).toEqual(await trees("json AST"));
});

test("ranges are json AST's, and a holdout may be empty", async () => {
  const storage = ["parquet", "json AST"].map((name) => ({ name, withRanges: true }));
  const files = {
    "train/A.java": "class A {\n int getX() {\n return 1; } }",
    "val/B.java": "class B {}",
    "test/C.java": "",
  };
  const { samples } = await mined(files, { storage });
  const [expected] = await samples({ storage: "json AST", holdout: "train" });
  expect(await samples({ storage: "parquet", holdout: "train" })).toMatchObject([
    { ...expected, writtenLabel: "getX" },
  ]);
  expect(await samples({ storage: "parquet", holdout: "val" })).toEqual([]);
});

test("the bytes depend neither on where chunks end nor on samples taken out of them", async () => {
  const [a, b, c] = await shown("class A { void f() { a(); } int f(int b) { return b; } void f(C c) { c.d(); } }", "f");
  const options = { withRanges: false };
  const chunkOf = (samples, without?) => {
    const encoder = parquet.encoder(options, { seed: 0, maxPathContexts: null });
    const [kept, lost] = [new ByteWriter(), new ByteWriter()];
    const ends = samples.flatMap((sample) => {
      encoder.encode(sample, sample === without ? lost : kept);
      return sample === without ? [] : [kept.length];
    });
    return { bytes: kept.drain(), ends, dictionary: encoder.dictionary() };
  };
  const written = async (...chunks) => {
    const parts = [];
    const writer = parquet.writer(options, { append: (_, bytes) => parts.push(Buffer.from(bytes)) });
    for (const chunk of chunks) await writer.write(chunk, "data");
    await writer.finish();
    return Buffer.concat(parts);
  };
  expect(await written(chunkOf([b, a, c], b))).toEqual(await written(chunkOf([a]), chunkOf([]), chunkOf([c])));
});
