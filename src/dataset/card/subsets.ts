// What `datasets.load_dataset` can load of a dataset. Hugging Face calls each part a subset, or a config.
import { createHash } from "node:crypto";
import { extname, posix } from "node:path";
import { findNamed } from "../../core/names.js";
import { PACKED_SUFFIX } from "../gzip/blocks.js";
import { filledLanguages, type Manifest } from "../manifest.js";
import { METADATA_FILE } from "../metadata.js";
import { holdouts, type Holdout } from "../sample.js";
import { storages } from "../storages/registry.js";
import { metadataFeatures, type Features } from "./features.js";

type Placed = Manifest["storages"][number];

export interface Subset {
  readonly name: string;
  /** By split, relative to the dataset. */
  readonly files: readonly (readonly [split: string, paths: readonly string[]])[];
  /** Parquet has its own. */
  readonly features?: Features;
  /** Of the files' content. */
  readonly digest: string;
}

interface Table {
  /** Empty if the card has no other storage. */
  readonly name: string;
  readonly folder: string;
  readonly file: string;
  readonly features?: Features;
}

/** The JSONL or Parquet file of a storage that has one. */
export function tableFileOf({ config }: Placed): string | undefined {
  return findNamed(config.name, storages)?.table?.file;
}

/**
 * The first is the default. `datasets` picks one reader for a whole card, by the first subset, so the storages of the
 * other file format are left out.
 */
export function subsetsOf(manifest: Manifest, placed: readonly Placed[]): Subset[] {
  const tables = placed.flatMap(({ config, folder }): Table[] => {
    const table = findNamed(config.name, storages)?.table;
    const name = placed.length > 1 ? config.name.toLowerCase().replaceAll(" ", "-") : "";
    return table ? [{ name, folder, file: table.file, features: table.features?.(config) }] : [];
  });
  const { carry } = manifest.config as { readonly carry?: readonly string[] };
  tables.push({ name: "metadata", folder: placed[0].folder, file: METADATA_FILE, features: metadataFeatures(carry) });

  const languages = languagesOf(manifest);
  return tables
    .filter(({ file }) => extname(file) === extname(tables[0].file))
    .flatMap((table) => [
      subsetOf(manifest, table, table.name || "default", languages),
      ...(languages.length > 1 ? languages : []).map((language) =>
        subsetOf(manifest, table, table.name ? `${table.name}-${language}` : language, [language]),
      ),
    ]);
}

/** Those that have samples. */
export function languagesOf(manifest: Manifest): string[] {
  return filledLanguages(manifest).sort();
}

/** Likewise. `datasets` refuses an empty split. */
export function holdoutsOf(manifest: Manifest): Holdout[] {
  return holdouts.filter((holdout) => Object.values(manifest.holdouts).some((counts) => counts[holdout]));
}

/** The names that Hugging Face's scripts and its viewer expect. */
export function splitOf(manifest: Manifest, holdout: Holdout): string {
  if (holdout === "data" && holdoutsOf(manifest).length === 1) return "train";
  return holdout === "val" ? "validation" : holdout;
}

/** As it is on disk, relative to the dataset. */
function storedPath({ checksums }: Manifest, ...parts: string[]): string {
  const path = posix.join(...parts);
  return path in checksums ? path : path + PACKED_SUFFIX;
}

function subsetOf(manifest: Manifest, table: Table, name: string, languages: readonly string[]): Subset {
  const files = holdouts.flatMap((holdout) => {
    const filled = languages.filter((language) => manifest.holdouts[language][holdout]);
    const paths = filled.map((language) => storedPath(manifest, table.folder, language, holdout, table.file));
    return paths.length > 0 ? [[splitOf(manifest, holdout), paths] as const] : [];
  });
  const sums = files.flatMap(([, paths]) => paths.map((path) => manifest.checksums[path].sha256));
  return { name, files, features: table.features, digest: createHash("sha256").update(sums.join()).digest("hex") };
}
