import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { openDataset } from "../../src/index.js";
import { collect, folder, root } from "../support.js";

// The fixture is never made anew: it stands for the datasets that users hold.
describe("a stored dataset of format 2", () => {
  const [plainFixture, fixture] = ["format-1", "format-2"].map((name) => join(root, "test/fixtures", name));
  const file = "code2seq/java/data/path_contexts.c2s";
  const copyOf = (original) => {
    const path = folder();
    cpSync(original, path, { recursive: true });
    return path;
  };

  test("opens whole, with the samples of the one of format 1", async () => {
    const dataset = openDataset(fixture);
    await dataset.verify();
    for (const storage of ["code2seq", "code2vec", "json AST", "csv AST", "dot AST"]) {
      const samples = await collect(dataset.samples({ storage }));
      expect(samples.map(({ label }) => label)).toEqual(["add|one"]);
      expect(samples).toEqual(await collect(openDataset(plainFixture).samples({ storage })));
    }
  });

  test.each([file, "code2seq/java/data/metadata.jsonl", "code2seq/java/node_types.csv"])(
    "is refused when %s.gz is damaged",
    async (name) => {
      const path = copyOf(fixture);
      writeFileSync(join(path, `${name}.gz`), readFileSync(join(path, `${name}.gz`)).fill(7, 30, 34));
      const message = `is damaged: ${name}.gz has changed`;
      await expect(openDataset(path).verify()).rejects.toThrow(message);
      await expect(collect(openDataset(path).samples({ storage: "code2seq" }))).rejects.toThrow(message);
    },
  );

  test("says so when a file was unpacked or packed by hand", async () => {
    const [unpacked, packed] = [copyOf(fixture), copyOf(plainFixture)];
    writeFileSync(join(unpacked, file), "not what the manifest names\n");
    writeFileSync(join(packed, `${file}.gz`), gzipSync("nor is this\n"));
    for (const path of [unpacked, packed]) {
      const samples = await collect(openDataset(path).samples({ storage: "code2seq" }));
      expect(samples.map(({ label }) => label)).toEqual(["add|one"]);
    }

    rmSync(join(unpacked, `${file}.gz`));
    rmSync(join(packed, file));
    expect(() => openDataset(unpacked)).toThrow(/path_contexts.c2s.gz in the dataset .* has been unpacked/);
    expect(() => openDataset(packed)).toThrow(/path_contexts.c2s in the dataset .* has been compressed.*gunzip/);
  });
});
