// fingerprints.bin: the distinct fingerprints of a model's training samples, as ascending little-endian 64-bit integers.
import { readFile } from "node:fs/promises";
import { sha256Of } from "../../runtime/hash.js";
import { MODEL_FILES, readModelFile, type ModelCard } from "./model-files.js";

const FINGERPRINT_BYTES = 8;

export function fingerprintAsNumber(fingerprint: string): bigint {
  return BigInt(`0x${fingerprint}`);
}

/** `lines` picks the samples that train. */
export function encodeFingerprints(fingerprints: BigUint64Array, lines: Int32Array): Uint8Array {
  const sorted = new BigUint64Array(lines.length).map((_, at) => fingerprints[lines[at]]).sort();
  const bytes = Buffer.alloc(sorted.byteLength);
  let length = 0;
  sorted.forEach((own, at) => {
    if (own !== sorted[at - 1]) length = bytes.writeBigUInt64LE(own, length);
  });
  return bytes.subarray(0, length);
}

/** Tells whether the model trained on a fingerprint. Undefined for a model that has none. */
export async function readFingerprints(
  folder: string,
  { checksums }: ModelCard,
): Promise<((fingerprint: string) => boolean) | undefined> {
  if (!checksums.fingerprints) return undefined;
  const bytes = await readModelFile(folder, MODEL_FILES.fingerprints, async (path) => {
    const read = await readFile(path);
    if (sha256Of([read]) !== checksums.fingerprints) throw new Error("has changed since it was saved");
    return read;
  });
  return (fingerprint) => {
    const wanted = fingerprintAsNumber(fingerprint);
    for (let low = 0, high = bytes.length / FINGERPRINT_BYTES; low < high;) {
      const middle = (low + high) >>> 1;
      const found = bytes.readBigUInt64LE(middle * FINGERPRINT_BYTES);
      if (found === wanted) return true;
      if (found < wanted) low = middle + 1;
      else high = middle;
    }
    return false;
  };
}
