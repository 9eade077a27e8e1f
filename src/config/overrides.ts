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

type PlacedOverride = Override & { readonly path: KeyPath };

/** Changes `written` in place. The function that it returns locates an overridden key at its flag. */
export function applyOverrides(
  written: Record<string, unknown>,
  overrides: readonly Override[],
  locateOthers: Locate,
): Locate {
  const overridden = overrides.map((override) => ({ ...override, path: apply(written, override) }));
  overridden.forEach((earlier, at) => {
    const later = overridden.slice(at + 1).find((other) => undoes(other, earlier));
    if (later && earlier.origin !== undefined)
      throw new UsageError(
        `${earlier.origin} would do nothing for ${earlier.key}, since ${later.origin ?? "an argument"} sets ${later.key}. Keep one.`,
      );
  });
  return (path) => {
    const override = overridden.findLast((other) => startsWith(path, other.path));
    return override ? override.origin : locateOthers(path);
  };
}

function startsWith(path: KeyPath, start: KeyPath): boolean {
  return start.every((step, at) => step === path[at]);
}

function undoes(later: PlacedOverride, earlier: PlacedOverride): boolean {
  // As with any flag that is given twice, the last one counts.
  if (later.key === earlier.key && later.origin === earlier.origin) return false;
  // `label=x` is short for `label.name=x`.
  const path = typeof earlier.value === "string" ? [...earlier.path, "name"] : earlier.path;
  return startsWith(path, later.path) && JSON.stringify(later.value) !== JSON.stringify(earlier.value);
}

// Two spellings of one key. An override of either replaces whichever the config has.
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
    // To take options, `label: x` becomes `label: { name: x }`.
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
