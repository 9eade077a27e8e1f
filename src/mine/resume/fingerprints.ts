// Fingerprints of the sources as they were mined. A resumed run trusts a file whose ctime is unchanged, and hashes the
// others. So a copy of the input counts as the same input, and an edit that keeps the size is still seen.
import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import type { Source } from "../../inputs/source.js";

const DIGEST_BYTES = 6;

/** An item for each source of a batch. It is 0 where it is unknown. */
export interface Fingerprints {
  /** The file's ctime, which no program can set, unlike its mtime. */
  readonly changedAt: Float64Array;
  readonly digests: Float64Array;
}

export function emptyFingerprints(count: number): Fingerprints {
  return { changedAt: new Float64Array(count), digests: new Float64Array(count) };
}

/** Returns the source with its content, so that what is parsed is what was hashed. */
export function takeFingerprint(source: Source, fingerprints: Fingerprints, at: number): Source {
  let { content } = source;
  if (!content) {
    try {
      fingerprints.changedAt[at] = statSync(source.file).ctimeMs;
      content = readFileSync(source.file);
    } catch {
      // Parsing lists it as unreadable.
      return source;
    }
  }
  const hash = createHash("sha1").update("text" in content ? content.text : content);
  if (source.row)
    hash.update(JSON.stringify([source.path, source.project, source.language, source.holdout, source.row]));
  fingerprints.digests[at] = hash.digest().readUIntLE(0, DIGEST_BYTES);
  return { ...source, content };
}

export function fingerprintAll(sources: readonly Source[]): Fingerprints {
  const fingerprints = emptyFingerprints(sources.length);
  sources.forEach((source, at) => takeFingerprint(source, fingerprints, at));
  return fingerprints;
}

export function changedSources(sources: readonly Source[], earlier: Fingerprints): Source[] {
  const now = emptyFingerprints(sources.length);
  const changed = sources.filter((source, at) => {
    if (!source.content && statSync(source.file, { throwIfNoEntry: false })?.ctimeMs === earlier.changedAt[at])
      return false;
    takeFingerprint(source, now, at);
    return now.digests[at] !== earlier.digests[at];
  });
  return changed.length === 0 && sources.length !== earlier.digests.length ? sources.slice(-1) : changed;
}

/** Extends the running digest of the input by one batch. */
export function extendDigest(before: string, { digests }: Fingerprints): string {
  return createHash("sha256").update(before).update(digests).digest("hex");
}
