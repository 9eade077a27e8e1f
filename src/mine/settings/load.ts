import { readFile } from "node:fs/promises";
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { systemMessageOf, UsageError } from "../../core/errors.js";
import { findName, looseName } from "../../core/names.js";
import { isMapping, type KeyPath, type Locate } from "../../config/checker.js";
import { resolveConfig, resolveSettings } from "./resolve.js";
import { parserShape } from "./schema.js";
import type { Config, Settings } from "./types.js";

/** A value that replaces the config file's. */
export interface Override {
  /** Dotted, such as `storage.length` or `filters.0.maxTreeSize`. */
  readonly key: string;
  readonly value: unknown;
  /** What an error calls it, such as `--threads`. */
  readonly origin?: string;
}

/** Reads and checks a YAML config. Without a file, the overrides are the whole config. */
export async function loadConfig(file: string | undefined, overrides: readonly Override[] = []): Promise<Config> {
  return resolveConfig(...(await readConfig(file, overrides)));
}

export async function loadSettings(file: string | undefined, overrides: readonly Override[] = []): Promise<Settings> {
  return resolveSettings(...(await readConfig(file, overrides)));
}

/** Checks settings that were stored in `origin`, with the overrides applied. */
export function overrideSettings(
  stored: Omit<Settings, "gzip">,
  overrides: readonly Override[],
  origin: string,
): Promise<Settings> {
  const written: Record<string, unknown> = { ...structuredClone(stored) };
  // One parser's own options are unknown keys to another.
  if (overrides.some(({ key, value }) => looseName(key) === "parser.name" && value !== stored.parser.name)) {
    written.parser = Object.fromEntries(Object.entries(stored.parser).filter(([key]) => key in parserShape));
  }
  return resolveSettings(
    written,
    applyAll(written, overrides, () => origin),
  );
}

/** A YAML file's keys with the overrides applied, unchecked, and what tells where each was written. */
export async function readConfig(
  file: string | undefined,
  overrides: readonly Override[],
  example = '"inputDir: corpus" and "outputDir: out"',
): Promise<[unknown, Locate]> {
  const [written, locateInFile]: [unknown, Locate] = file === undefined ? [{}, () => undefined] : await readYaml(file);
  if (!isMapping(written)) {
    throw new UsageError(`${file}: expected keys with values, such as ${example}.`);
  }
  return [written, applyAll(written, overrides, locateInFile)];
}

function applyAll(written: Record<string, unknown>, overrides: readonly Override[], locateOthers: Locate): Locate {
  const overridden = overrides.map((override) => ({ path: apply(written, override), origin: override.origin }));
  return (path) => {
    const override = overridden.findLast((other) => other.path.every((step, at) => step === path[at]));
    return override ? override.origin : locateOthers(path);
  };
}

async function readYaml(file: string): Promise<[unknown, Locate]> {
  const bytes = await readFile(file).catch((error: unknown) => {
    throw new UsageError(`The config ${file} cannot be read: ${systemMessageOf(error)}.`);
  });
  // Text that was copied from a web page has no-break spaces where YAML needs plain ones.
  const text = new TextDecoder()
    .decode(bytes)
    .replace(/\r\n?/g, "\n")
    .replace(/(?<=^\s*|[:,-]\s*)\u00a0/gm, " ");
  if (text.includes("\0")) throw new UsageError(`${file} is not UTF-8 text. If it is UTF-16, save it as UTF-8.`);

  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: "error" });
  const place = (offset: number): string => {
    const { line, col } = lineCounter.linePos(offset);
    return `${file}:${line}:${col}`;
  };
  const [error] = document.errors;
  if (error) throw new UsageError(`${place(error.pos[0])}: not valid YAML. ${error.message}.`);

  // The place of the key itself, or else of the nearest key around it.
  const locate: Locate = (path) => {
    let node: unknown = document.contents;
    let offset: number | undefined;
    for (const step of path) {
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
      const marker = isSeq(node) && typeof step === "number" ? node.items[step] : pair?.key;
      if (!isNode(marker)) break;
      offset = marker.range?.[0];
      node = pair ? pair.value : marker;
    }
    return offset === undefined ? file : place(offset);
  };
  try {
    return [document.toJS() ?? {}, locate];
  } catch (cause) {
    throw new UsageError(
      `${file}: not valid YAML. ${systemMessageOf(cause)}. Put a value that starts with * in quotes.`,
    );
  }
}

// Setting either key of a pair replaces the other.
const SAME_KEYS = [
  ["input", "inputDir"],
  ["length", "maxPathLength"],
  ["width", "maxPathWidth"],
  ["nodesToNumbers", "nodesToNumber"],
];

/** Sets a dotted key, and returns its path as the config spells it. */
function apply(config: Record<string, unknown>, { key, value, origin = key }: Override): KeyPath {
  const path: (string | number)[] = [];
  const names = key.split(".");
  let container: object = config;
  for (const [depth, name] of names.entries()) {
    const step = stepInto(container, name);
    if (step === undefined) {
      const problem = Array.isArray(container)
        ? `${path.join(".")} is a list of ${container.length}. Give a position from 0, as in ${path.join(".")}.0.${names.at(-1)}`
        : `"${name}" is not a key`;
      throw new UsageError(`${origin}: ${problem}.`);
    }
    path.push(step);
    const slots = container as Record<string | number, unknown>;
    if (depth === names.length - 1) {
      slots[step] = value;
      break;
    }
    // A step that was given by its name alone gets room for options.
    const inner = slots[step] ?? (/^\d+$/.test(names[depth + 1]) ? [] : {});
    container = slots[step] = typeof inner === "object" ? inner : { name: inner };
  }
  return path;
}

function stepInto(container: object, name: string): string | number | undefined {
  if (Array.isArray(container))
    return /^\d+$/.test(name) && Number(name) <= container.length ? Number(name) : undefined;
  if (name === "" || name in Object.prototype) return undefined;
  const spellings = SAME_KEYS.find((keys) => keys.map(looseName).includes(looseName(name))) ?? [name];
  return spellings.map((spelling) => findName(spelling, Object.keys(container))).find(Boolean) ?? name;
}
