import { createHash } from "node:crypto";
import { createReadStream, existsSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { grouped } from "../core/counting.js";
import { TreemillError } from "../core/errors.js";
import { findName, findNamed } from "../core/names.js";
import type { StepConfig } from "../core/step.js";
import { findLanguageAmong } from "../languages/registry.js";
import { PACKED_SUFFIX } from "./gzip/blocks.js";
import { damagedDataset, defaultLanguages, expandSeries, readManifest, type Manifest } from "./manifest.js";
import { METADATA_FILE, SKIPPED_FILE, type MetadataLine, type Skipped } from "./metadata.js";
import type { Holdout } from "./sample.js";
import type { DecodedSample, LineFormat, StoredContext, StoredSample } from "./storage.js";
import { storages } from "./storages/registry.js";
import { fileIn, languageFolderOf, type LanguageFolder } from "./stored-file.js";
import { readJsonLines, readLines } from "./text-files.js";

/** Each may be left out where the dataset has only one. */
export interface DatasetPart {
  readonly storage?: string;
  readonly language?: string;
  readonly holdout?: Holdout;
}

export interface Dataset {
  readonly manifest: Manifest;
  /** Streams the samples of one part, in order. */
  samples(part?: DatasetPart): AsyncGenerator<StoredSample & { readonly metadata: MetadataLine }>;
  skipped(): AsyncGenerator<Skipped>;
  /** Reads every file, and throws if one is not what the manifest says. */
  verify(): Promise<void>;
}

/** Refuses a dataset that is unfinished, of a newer format, or has a file that is missing or of the wrong size. */
export function openDataset(folder: string): Dataset {
  const manifest = readManifest(folder);
  for (const [path, { bytes }] of Object.entries(manifest.checksums)) {
    let found = 0;
    for (const file of expandSeries(path)) {
      const stats = statSync(join(folder, file), { throwIfNoEntry: false });
      if (!stats) throw missingFile(folder, file);
      found += stats.size;
    }
    if (found !== bytes) throw damagedDataset(folder, `${path} has ${grouped(found)} bytes, not ${grouped(bytes)}`);
  }

  return {
    manifest,
    samples: (part = {}) => readSamples(folder, manifest, part),
    skipped: () => readJsonLines<Skipped>(join(folder, SKIPPED_FILE)),
    async verify() {
      for (const path of Object.keys(manifest.checksums)) await verifyFile(folder, manifest, path);
    },
  };
}

/** `path` is as in the manifest. */
export async function verifyFile(folder: string, manifest: Manifest, path: string): Promise<void> {
  const hash = createHash("sha256");
  for (const file of expandSeries(path)) {
    for await (const bytes of createReadStream(join(folder, file))) hash.update(bytes as Buffer);
  }
  if (hash.digest("hex") !== manifest.checksums[path]?.sha256) throw damagedDataset(folder, `${path} has changed`);
}

/** Says so if the cause is gzip or gunzip run by hand. */
function missingFile(folder: string, file: string): TreemillError {
  const wasPacked = file.endsWith(PACKED_SUFFIX);
  const other = wasPacked ? file.slice(0, -PACKED_SUFFIX.length) : file + PACKED_SUFFIX;
  if (!existsSync(join(folder, other))) return damagedDataset(folder, `${file} is missing`);
  return new TreemillError(
    wasPacked
      ? `${file} in the dataset ${folder} has been unpacked. treemill reads only the .gz file that it wrote, which gzip cannot make again. Copy that file back, or mine into a new folder.`
      : `${file} in the dataset ${folder} has been compressed since it was mined. Run gunzip on it, or mine into a new folder with --gzip.`,
  );
}

/** Where a part of a dataset lies. Plain data. */
export interface LocatedPart {
  readonly storage: StepConfig;
  readonly language: string;
  readonly holdout: Holdout;
  readonly languageFolder: LanguageFolder;
}

export function locatePart(folder: string, manifest: Manifest, part: DatasetPart): LocatedPart {
  const choose = (what: string, wanted: string | undefined, present: readonly string[]): string => {
    const chosen = wanted === undefined ? present.length === 1 && present[0] : findName(wanted, present);
    if (chosen) return chosen;
    const problem =
      wanted === undefined ? `Say which ${what} of ${folder} to read` : `${folder} has no ${what} "${wanted}"`;
    throw new TreemillError(`${problem}. It has: ${present.join(", ")}.`);
  };
  const names = manifest.storages.map(({ config }) => config.name);
  const { config, folder: storageFolder } = manifest.storages[names.indexOf(choose("storage", part.storage, names))];
  const languages = part.language === undefined ? defaultLanguages(manifest) : Object.keys(manifest.holdouts);
  const wanted = part.language && (findLanguageAmong(part.language, languages) ?? part.language);
  const language = choose("language", wanted, languages);
  const holdout = choose("holdout", part.holdout, Object.keys(manifest.holdouts[language])) as Holdout;
  const name = posix.join(storageFolder, language);
  return { storage: config, language, holdout, languageFolder: languageFolderOf(folder, manifest, name) };
}

export function readMetadata({ languageFolder, holdout }: LocatedPart): AsyncGenerator<MetadataLine> {
  return readJsonLines<MetadataLine>(fileIn(languageFolder, holdout, METADATA_FILE));
}

async function* readSamples(folder: string, manifest: Manifest, wanted: DatasetPart): ReturnType<Dataset["samples"]> {
  const part = locatePart(folder, manifest, wanted);
  const { name } = part.storage;
  const storage = findNamed(name, storages);
  const stored = storage?.lines
    ? readByLine(storage.lines, part)
    : storage?.read?.(part.languageFolder, part.holdout, part.storage);
  if (!stored) throw new TreemillError(`treemill has no reader for "${name}", which is a plugin's storage.`);
  const metadata = readMetadata(part);
  try {
    for await (const sample of stored) yield { ...sample, metadata: (await metadata.next()).value as MetadataLine };
  } finally {
    await metadata.return(undefined);
  }
}

async function* readByLine(format: LineFormat, part: LocatedPart): AsyncGenerator<StoredSample> {
  const decode = await format.decoder(part.languageFolder, part.storage);
  let isHeader = format.hasHeader;
  for await (const line of readLines(fileIn(part.languageFolder, part.holdout, format.file))) {
    if (!isHeader) yield decodeWhole(decode(line));
    isHeader = false;
  }
}

function decodeWhole({ contexts, ...rest }: DecodedSample): StoredSample {
  if (!contexts) return rest;
  return { ...rest, contexts: Array.from({ length: contexts.length }, (_, at) => contexts.at(at) as StoredContext) };
}
