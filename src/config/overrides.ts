import { UsageError } from "../core/errors.js";
import { findName, looseName } from "../core/names.js";
import type { KeyPath, Locate } from "./checker.js";

/** A value that replaces the config file's. */
export interface Override {
  /** Dotted, such as `storage.length` or `filters.0.maxTreeSize`. */
  readonly key: string;
  readonly value: unknown;
  /** What an error calls it, such as `--threads`. */
  readonly origin?: string;
}

/** Changes `written` in place. The function that it returns locates an overridden key at its flag. */
export function applyOverrides(
  written: Record<string, unknown>,
  overrides: readonly Override[],
  locateOthers: Locate,
): Locate {
  const overridden = overrides.map((override) => ({ path: apply(written, override), origin: override.origin }));
  return (path) => {
    const override = overridden.findLast((other) => other.path.every((step, at) => step === path[at]));
    return override ? override.origin : locateOthers(path);
  };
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
