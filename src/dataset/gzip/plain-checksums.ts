import { createHash } from "node:crypto";
import { join } from "node:path";
import { expandSeries, type Checksum, type Manifest } from "../manifest.js";
import { readPieces } from "../stored-file.js";
import { PACKED_SUFFIX } from "./blocks.js";

/**
 * The manifest with the names and checksums that a run without gzip would have. Only those tell whether the samples have
 * changed, since another zlib may pack the same text differently. It reads every packed file.
 */
export async function withPlainChecksums(dataset: string, manifest: Manifest, signal?: AbortSignal): Promise<Manifest> {
  if (!(manifest.config as { gzip?: boolean }).gzip) return manifest;
  const checksums: Record<string, Checksum> = {};
  for (const [name, checksum] of Object.entries(manifest.checksums)) {
    // Numbered files are never packed by us, whatever a plugin calls them.
    if (!name.endsWith(PACKED_SUFFIX) || expandSeries(name)[0] !== name) {
      checksums[name] = checksum;
      continue;
    }
    const hash = createHash("sha256");
    let bytes = 0;
    for await (const { text } of readPieces({ dataset, name, path: join(dataset, name), isPacked: true })) {
      signal?.throwIfAborted();
      hash.update(text);
      bytes += text.length;
    }
    checksums[name.slice(0, -PACKED_SUFFIX.length)] = { bytes, sha256: hash.digest("hex") };
  }
  return { ...manifest, checksums };
}
