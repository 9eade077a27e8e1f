// The name and size of everything in the input. It decides the batches, so runs that share it can share their work.
import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { plural } from "../../core/counting.js";
import { readSpool, writeSpool } from "../../dataset/spool.js";
import type { Inputs } from "../../inputs/inputs.js";
import type { Contrast } from "./changes.js";

const LISTING_FILE = "listing";
const ENTRIES_AT_ONCE = 10_000;

/** `state` is a size, or why the file is skipped. */
export type ListingEntry = readonly [path: string, state: number | string];

export class Listing {
  readonly digest: string;
  private readonly slices: Uint8Array[] = [];

  /** Make it before any source is read, since reading adds to the list of skipped files. */
  constructor(inputs: Inputs) {
    const hash = createHash("sha256");
    const waiting: ListingEntry[] = [];
    const flush = (): void => {
      const text = Buffer.from(JSON.stringify(waiting.splice(0)));
      hash.update(text);
      this.slices.push(deflateRawSync(text, { level: 1 }));
    };
    for (const entry of entriesOf(inputs)) if (waiting.push(entry) === ENTRIES_AT_ONCE) flush();
    flush();
    this.digest = hash.digest("hex");
  }

  entries(): Iterable<ListingEntry> {
    return unpack(this.slices);
  }

  writeTo(folder: string): void {
    writeSpool(join(folder, LISTING_FILE), this.slices);
  }
}

export function readListing(folder: string): Iterable<ListingEntry> {
  return unpack(readSpool<Uint8Array>(join(folder, LISTING_FILE)));
}

function* unpack(slices: Iterable<Uint8Array>): Generator<ListingEntry> {
  for (const slice of slices) yield* JSON.parse(inflateRawSync(slice).toString()) as ListingEntry[];
}

function* entriesOf({ listed, named, leftovers }: Inputs): Generator<ListingEntry> {
  for (const { path, bytes } of listed) yield [path, bytes];
  for (const { kind, name, path } of named) if (kind === "table") yield [name, statSync(path).size];
  for (const { path, reason } of leftovers.skipped) yield [path, reason];
}

export function changedFiles(
  earlier: Iterable<ListingEntry>,
  later: Iterable<ListingEntry>,
  contrast: Contrast,
): string[] {
  const spell = (state?: ListingEntry[1]): string =>
    typeof state === "number" ? plural(state, "byte") : state ? `skipped (${state})` : "not in the input";
  const left = new Map(earlier);
  const changes: string[] = [];
  for (const [path, state] of later) {
    if (left.get(path) !== state) changes.push(`${path} ${contrast(spell(left.get(path)), spell(state))}`);
    left.delete(path);
  }
  for (const [path, state] of left) changes.push(`${path} ${contrast(spell(state), spell())}`);
  return changes.length > 0 ? changes : [`the inputs' order ${contrast("one", "another")}`];
}
