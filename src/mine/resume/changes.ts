// Says in words what differs between two runs.
import { grouped } from "../../core/counting.js";
import { TreemillError, UsageError } from "../../core/errors.js";
import type { Manifest } from "../../dataset/manifest.js";
import type { Config } from "../settings/types.js";

const MOST_CHANGES_SHOWN = 8;

/** A run cannot go on, since it would not give what one unbroken run does. */
export class ChangedRun extends UsageError {
  constructor(
    folder: string,
    readonly changes: readonly string[],
  ) {
    super(
      `${folder} was mined with another config or input:\n${listed(changes)}\nUndo that to go on, or pass --force to start anew.`,
    );
  }
}

/** What a run left is past mending. */
export class DamagedRun extends TreemillError {}

export function listed(changes: readonly string[], indent = "  "): string {
  const rest = changes.length - MOST_CHANGES_SHOWN;
  const lines = [...changes.slice(0, MOST_CHANGES_SHOWN), ...(rest > 0 ? [`and ${grouped(rest)} more`] : [])];
  return lines.map((line) => indent + line).join("\n");
}

/** How a change is put: "was 9, and is now 8". */
export type Contrast = (earlier: string, later: string) => string;

export const THEN_AND_NOW: Contrast = (earlier, later) => `was ${earlier}, and is now ${later}`;

/** The part of a config that decides the dataset. The inputs' paths do not: the listing has what lies there. */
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

/** For the languages that both have. */
export function changedParsers(earlier: Parsers, later: Parsers, contrast: Contrast): string[] {
  // tree-sitter's two routes give the same trees.
  const spell = ({ name, version }: Parsers[string]): string =>
    `${name} (${version.replace(/, (?:native|WebAssembly)$/, "")})`;
  return Object.keys(later)
    .filter((language) => language in earlier && spell(earlier[language]) !== spell(later[language]))
    .map((language) => `the parser of ${language} ${contrast(spell(earlier[language]), spell(later[language]))}`);
}

/** Two steps of one name, other mappings, or lists of one length, which are best compared part by part. */
function areAlike(one: unknown, other: unknown): boolean {
  if (!isCompound(one) || !isCompound(other) || Array.isArray(one) !== Array.isArray(other)) return false;
  return Array.isArray(one) ? one.length === other.length : one.name === other.name;
}

function isCompound(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** A step goes by its name. */
function brief(value: unknown): string {
  const nameOf = (item: unknown): unknown => (isCompound(item) ? (item.name ?? item) : item);
  return JSON.stringify(Array.isArray(value) ? value.map(nameOf) : nameOf(value)) ?? "not set";
}
