// What was in each source when it was mined. A later run trusts a file that nothing has touched, and reads the others, so
// a copy of the input is the same input, and an edit that keeps the size is still seen.
import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import type { Source } from "../../inputs/source.js";

const DIGEST_BYTES = 6;

/** For each source of a batch. Both are 0 where there is nothing to go by. */
export interface Stamps {
  /** When the file or its attributes last changed. Unlike the time of modification, no program can set it. */
  readonly changedAt: Float64Array;
  readonly digests: Float64Array;
}

export function emptyStamps(count: number): Stamps {
  return { changedAt: new Float64Array(count), digests: new Float64Array(count) };
}

/** Returns the source with its content, so that what is parsed is what was stamped. */
export function stamp(source: Source, stamps: Stamps, at: number): Source {
  let { content } = source;
  if (!content) {
    try {
      stamps.changedAt[at] = statSync(source.file).ctimeMs;
      content = readFileSync(source.file);
    } catch {
      // Parsing lists it as unreadable.
      return source;
    }
  }
  const hash = createHash("sha1").update("text" in content ? content.text : content);
  if (source.row)
    hash.update(JSON.stringify([source.path, source.project, source.language, source.holdout, source.row]));
  stamps.digests[at] = hash.digest().readUIntLE(0, DIGEST_BYTES);
  return { ...source, content };
}

export function stampAll(sources: readonly Source[]): Stamps {
  const stamps = emptyStamps(sources.length);
  sources.forEach((source, at) => stamp(source, stamps, at));
  return stamps;
}

export function changedSources(sources: readonly Source[], earlier: Stamps): Source[] {
  const now = emptyStamps(sources.length);
  const changed = sources.filter((source, at) => {
    if (!source.content && statSync(source.file, { throwIfNoEntry: false })?.ctimeMs === earlier.changedAt[at])
      return false;
    stamp(source, now, at);
    return now.digests[at] !== earlier.digests[at];
  });
  return changed.length === 0 && sources.length !== earlier.digests.length ? sources.slice(-1) : changed;
}

/** The digest of the content of all batches so far, from that of those before this one. */
export function chain(before: string, { digests }: Stamps): string {
  return createHash("sha256").update(before).update(digests).digest("hex");
}
