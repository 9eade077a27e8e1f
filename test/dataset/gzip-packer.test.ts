import { createHash } from "node:crypto";
import { gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { BLOCK_TEXT_BYTES } from "../../src/dataset/gzip/blocks.js";
import { END_BLOCK } from "../../src/dataset/gzip/blocks.js";
import { isPacked, Packer } from "../../src/dataset/gzip/packer.js";

const noise = (bytes: number) => createHash("shake128", { outputLength: bytes }).update(String(bytes)).digest();

describe("the packer", () => {
  it("writes each add once, in order, from a copy", async () => {
    const texts = [20 * BLOCK_TEXT_BYTES + 1, 1, 0, BLOCK_TEXT_BYTES, 300].map(noise);
    const packer = new Packer();
    const written: Uint8Array[] = [];
    for (const text of texts) {
      const reused = Buffer.from(text);
      packer.add(reused, (packed) => written.push(packed));
      reused.fill(0);
    }
    await packer.drain();
    const unpacked = written.map((packed) => gunzipSync(Buffer.concat([packed, END_BLOCK])));
    expect(unpacked.map((text, at) => text.equals(texts[at]))).toEqual(texts.map(() => true));
  });

  it("eases once most of a large backlog is written", async () => {
    const packer = new Packer();
    let written = 0;
    for (let add = 0; add < 30; add++) packer.add(Buffer.alloc(1 << 20), () => written++);
    await packer.throttle();
    expect(written).toBeGreaterThanOrEqual(22);
    await packer.drain();
    expect(written).toBe(30);
  });

  it("stops at the first write that fails, and throws its error from then on", async () => {
    const full = new Error("no space left on device");
    const packer = new Packer();
    const written: string[] = [];
    packer.add(noise(10), () => written.push("before"));
    packer.add(noise(10), () => {
      throw full;
    });
    packer.add(noise(10), () => written.push("after"));
    await expect(packer.drain()).rejects.toBe(full);
    packer.add(noise(10), () => written.push("later"));
    await expect(packer.throttle()).rejects.toBe(full);
    await expect(packer.drain()).rejects.toBe(full);
    expect(written).toEqual(["before"]);
  });

  it.each([
    ["java/train/path_contexts.c2s", true],
    ["json AST/py/data/metadata.jsonl", true],
    ["java/tokens.csv", true],
    ["java/train/samples.parquet", false],
    ["skipped.jsonl", false],
    ["copies.jsonl", false],
  ])("packs %s: %s", (path, expected) => expect(isPacked(path)).toBe(expected));
});
