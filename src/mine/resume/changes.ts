// Says in words what differs between two runs.
import type { Manifest } from "../../dataset/manifest.js";
import type { Config } from "../settings/types.js";

/** Words a change, as in "was 9, and is now 8". */
export type Contrast = (earlier: string, later: string) => string;

export const THEN_AND_NOW: Contrast = (earlier, later) => `was ${earlier}, and is now ${later}`;

/** The keys of a config that affect the dataset. Input paths are left out, so that a copy of the input counts as the same. */
export function decidingKeys(config: object): object {
  const { input } = config as Config;
  const tables = input.flatMap((item) => (typeof item === "string" ? [] : { ...item, path: undefined }));
  const neutral = { outputDir: undefined, numOfThreads: undefined, collectMetadata: undefined, slurm: undefined };
  const written = { ...config, ...neutral, input: tables.filter((table) => Object.values(table).some(Boolean)) };
  return JSON.parse(JSON.stringify(written)) as object;
}

export function changedKeys(earlier: unknown, later: unknown, contrast: Contrast, path = ""): string[] {
  const spell = (value: unknown): string => JSON.stringify(value) ?? "not set";
  if (!areAlike(earlier, later)) {
    return spell(earlier) === spell(later) ? [] : [`${path} ${contrast(brief(earlier), brief(later))}`];
  }
  const [one, other] = [earlier, later] as Record<string, unknown>[];
  return [...new Set([...Object.keys(one), ...Object.keys(other)])].flatMap((key) =>
    changedKeys(one[key], other[key], contrast, path ? `${path}.${key}` : key),
  );
}

type Parsers = Manifest["versions"]["parsers"];

/** Compares only the languages that both runs have. */
export function changedParsers(earlier: Parsers, later: Parsers, contrast: Contrast): string[] {
  // tree-sitter's two routes give the same trees.
  const spell = ({ name, version }: Parsers[string]): string =>
    `${name} (${version.replace(/, (?:native|WebAssembly)$/, "")})`;
  return Object.keys(later)
    .filter((language) => language in earlier && spell(earlier[language]) !== spell(later[language]))
    .map((language) => `the parser of ${language} ${contrast(spell(earlier[language]), spell(later[language]))}`);
}

/** Whether to compare two values part by part: mappings with the same `name`, or lists of the same length. */
function areAlike(one: unknown, other: unknown): boolean {
  if (!isCompound(one) || !isCompound(other) || Array.isArray(one) !== Array.isArray(other)) return false;
  return Array.isArray(one) ? one.length === other.length : one.name === other.name;
}

function isCompound(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** A step is shown by its name alone. */
function brief(value: unknown): string {
  const nameOf = (item: unknown): unknown => (isCompound(item) ? (item.name ?? item) : item);
  return JSON.stringify(Array.isArray(value) ? value.map(nameOf) : nameOf(value)) ?? "not set";
}
