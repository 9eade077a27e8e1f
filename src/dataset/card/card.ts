// A dataset's README.md, which is a Hugging Face dataset card. It depends on the manifest alone.
import { posix } from "node:path";
import { stringify } from "yaml";
import { grouped, plural } from "../../core/counting.js";
import { CARD_FILE, type Manifest } from "../manifest.js";
import { spellFeatures } from "./features.js";
import { publicConfig } from "./public-config.js";
import { holdoutsOf, languagesOf, splitOf, subsetsOf, tableFileOf, type Subset } from "./subsets.js";

type Placed = Manifest["storages"];

/** By path. In a list of storages, each that `datasets` can load has a card of its own too. */
export function cardsOf(manifest: Manifest): Map<string, string> {
  const apart = manifest.storages.filter((storage) => storage.folder !== "." && tableFileOf(storage));
  return new Map([
    [CARD_FILE, cardOf(manifest, ".", manifest.storages)],
    ...apart.map((one) => [posix.join(one.folder, CARD_FILE), cardOf(manifest, one.folder, [one])] as const),
  ]);
}

function cardOf(manifest: Manifest, folder: string, placed: Placed): string {
  const subsets = subsetsOf(manifest, placed);
  const { unit, counts, versions, config, quality, split } = manifest;
  const sections = [
    `---\n${asYaml(headerOf(subsets, folder))}---`,
    "# A dataset of source code",
    `${plural(counts.samples.written, "sample")}, each a ${unit}, mined by treemill ${versions.treemill} in dataset format ${manifest.formatVersion}. The code keeps the licences of its sources.`,
    "## Samples",
    countsTable(manifest),
    "## Loading",
    ...loading(subsets, folder, placed),
    "## Files",
    fenced("text", filesOf(manifest, folder, placed)),
    "## Source and config",
    "`input` names the sources. A path is cut to its last name here.",
    fenced("yaml", asYaml(publicConfig(config))),
    "## Counts",
    "What became of the files and samples that were found.",
    fenced("yaml", asYaml({ ...counts, quality, split })),
  ];
  return `${sections.join("\n\n")}\n`;
}

function headerOf(subsets: readonly Subset[], folder: string): object {
  const typed = subsets.flatMap(({ name, features }) =>
    features ? { config_name: name, features: spellFeatures(features) } : [],
  );
  return {
    language: ["code"],
    tags: ["code", "treemill"],
    configs: subsets.map(({ name, files, digest }, at) => ({
      config_name: name,
      ...(at === 0 && { default: true }),
      // `datasets` caches by the folder's name and this header, and would give the samples of an earlier run.
      description: `sha256:${digest}`,
      data_files: files.map(([split, paths]) => ({ split, path: paths.map((path) => posix.relative(folder, path)) })),
    })),
    ...(typed.length > 0 && { dataset_info: typed }),
  };
}

function countsTable(manifest: Manifest): string {
  const present = holdoutsOf(manifest);
  const titles = present.map((holdout) => {
    const split = splitOf(manifest, holdout);
    return split === holdout ? holdout : `${holdout} (the split \`${split}\`)`;
  });
  const rows = languagesOf(manifest).map((language) => [
    language.replace(/[^\p{L}\p{N}]/gu, (sign) => `&#${sign.codePointAt(0)};`),
    ...present.map((holdout) => grouped(manifest.holdouts[language][holdout] ?? 0)),
  ]);
  const lines = [["Language", ...titles], ["---", ...present.map(() => "--:")], ...rows];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function loading(subsets: readonly Subset[], folder: string, placed: Placed): string[] {
  const loadable = placed.filter(tableFileOf);
  const calls = [
    ...subsets.map(({ name }, at) => (at === 0 ? "folder" : `folder, ${JSON.stringify(name)}`)),
    ...loadable.flatMap((one) => (one.folder === folder ? [] : `folder + ${JSON.stringify(`/${one.folder}`)}`)),
  ];
  const lines = ["from datasets import load_dataset", "", ...calls.map((call) => `load_dataset(${call})`)];
  return [
    loadable.length > 0
      ? "`folder` is the path of this folder. Row N of a split is the same sample in every storage."
      : "`datasets` reads JSONL and Parquet, so of this dataset it loads only the metadata. For the samples, mine with `--storage parquet`.",
    fenced("python", `${lines.join("\n")}\n`),
  ];
}

function filesOf({ checksums }: Manifest, folder: string, placed: Placed): string {
  const isOwn = (path: string): boolean => folder === "." || path.startsWith(`${placed[0].folder}/`);
  const paths = Object.keys(checksums).filter(isOwn).sort();
  return paths.map((path) => `${posix.relative(folder, path)} (${plural(checksums[path].bytes, "byte")})\n`).join("");
}

/** Python reads YAML 1.1, in which a bare `no` or `2024-01-01` is not text. */
function asYaml(value: object): string {
  return stringify(value, { version: "1.1", aliasDuplicateObjects: false, lineWidth: 0, blockQuote: false });
}

/** The fence is longer than any in the text, which may be the user's. */
function fenced(language: string, text: string): string {
  const fence = (text.match(/`{3,}/g) ?? []).reduce((own, run) => (run.length < own.length ? own : `${run}\``), "```");
  return `${fence}${language}\n${text}${fence}`;
}
