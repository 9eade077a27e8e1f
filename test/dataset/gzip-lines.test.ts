import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { BLOCK_TEXT_BYTES } from "../../src/dataset/gzip/blocks.js";
import { END_BLOCK } from "../../src/dataset/gzip/blocks.js";
import { Packer } from "../../src/dataset/gzip/packer.js";
import { indexLines, openLineFile } from "../../src/dataset/line-file.js";
import { locatePart } from "../../src/dataset/open-dataset.js";
import { fileIn } from "../../src/dataset/stored-file.js";
import { readLines } from "../../src/dataset/text-files.js";
import { collect, folder } from "../support.js";

const NAME = "java/data/tokens.jsonl.gz";
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const lineOf = (label) => `${JSON.stringify({ label })}\n`;
const FRAME = lineOf("").length;

/** A dataset of one file, whose appends are cut at these places in its text. */
async function packed(labels, cuts = []) {
  const text = Buffer.from(labels.map(lineOf).join(""));
  const [packer, appends] = [new Packer(), []];
  [...cuts, text.length].forEach((end, at) =>
    packer.add(text.subarray(cuts[at - 1] ?? 0, end), (bytes) => appends.push(bytes)),
  );
  await packer.drain();
  const bytes = Buffer.concat([...appends, END_BLOCK]);
  const dataset = folder({ [NAME]: bytes });
  const manifest = {
    storages: [{ config: { name: "tokens" }, folder: "." }],
    holdouts: { java: { data: labels.length } },
    checksums: { [NAME]: { bytes: bytes.length, sha256: sha256(bytes) } },
  };
  const part = locatePart(dataset, manifest, {});
  return {
    text,
    appends,
    path: join(dataset, NAME),
    index: () => indexLines(manifest, part),
    inOrder: () => collect(readLines(fileIn(part.languageFolder, "data", "tokens.jsonl"))),
  };
}

async function open(lines) {
  const reader = await openLineFile(lines);
  onTestFinished(() => reader.close());
  return reader;
}

async function expectToReadBack(labels, cuts) {
  const { text, index, inOrder } = await packed(labels, cuts);
  const lines = await index();
  expect([lines.offsets.length - 1, lines.sha256]).toEqual([labels.length, sha256(text)]);
  const reader = await open(lines);
  const order = new Random(1).shuffle(Int32Array.from(labels.keys()));
  const wrong = [...order, ...labels.keys()].filter((line) => reader.sample(line).label !== labels[line]);
  expect(wrong).toEqual([]);
  expect((await inOrder()).map((line) => sha256(`${line}\n`))).toEqual(labels.map((label) => sha256(lineOf(label))));
}

test.each([
  ["no line", []],
  ["a line of several blocks", ["a", "b".repeat(3 * BLOCK_TEXT_BYTES), "c"]],
  ["lines that fill their blocks", ["a", "b", "c"].map((letter) => letter.repeat(BLOCK_TEXT_BYTES - FRAME))],
  ["a line end that starts a block", ["a".repeat(BLOCK_TEXT_BYTES - FRAME + 1), "b"]],
  ["characters that a block's edge cuts", ["😀".repeat(BLOCK_TEXT_BYTES), `a${"名".repeat(BLOCK_TEXT_BYTES)}`]],
])("reads back %s", (_, labels) => expectToReadBack(labels));

test.each([1, 2, 3])("reads back random lines, wherever the appends end: seed %i", (seed) => {
  const random = new Random(seed);
  const letters = ["a", "ö", "名", "😀", " ", "\n"];
  const word = () => Array.from({ length: 1 + random.below(8) }, () => letters[random.below(letters.length)]).join("");
  const labels = Array.from({ length: 200 }, (_, at) => at + word().repeat(random.below(2 ** random.below(14))));
  const bytes = Buffer.byteLength(labels.map(lineOf).join(""));
  const cuts = Array.from({ length: 12 }, () => random.below(bytes)).sort((one, other) => one - other);
  // The first two appends are empty.
  return expectToReadBack(labels, [0, 0, ...cuts]);
});

test.each([
  ["a flipped bit", (bytes, second) => void (bytes[second + 20] ^= 1)],
  ["zeros from a block's start on", (bytes, second) => void bytes.fill(0, second)],
  ["a wrong block size", (bytes, second) => void bytes.writeUInt16LE(5, second + 16)],
  ["a cut", (bytes, second) => bytes.subarray(0, second + 25)],
])("%s is damage, to every reader", async (name, harm) => {
  const { appends, path, index, inOrder } = await packed(["first", "second"], [lineOf("first").length]);
  const reader = await open(await index());
  const bytes = readFileSync(path);
  writeFileSync(path, harm(bytes, appends[0].length) ?? bytes);
  const damaged = /is damaged: java\/data\/tokens.jsonl.gz has changed/;
  await expect(index()).rejects.toThrow(damaged);
  await expect(inOrder()).rejects.toThrow(damaged);
  // An open reader has its own note of the sizes.
  if (name !== "a wrong block size") expect(() => reader.sample(1)).toThrow(damaged);
});
