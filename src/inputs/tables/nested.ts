// A field of a nested object is a column too, named by its path: `meta.repo_name`.

/** The keys that lead from a row to a value. */
export type FieldPath = readonly string[];

const DEEPEST = 8;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Adds the paths of a row's nested fields. */
export function addNestedPaths(row: Record<string, unknown>, paths: Map<string, FieldPath>): void {
  const objects: [FieldPath, Record<string, unknown>][] = [[[], row]];
  for (const [above, object] of objects) {
    for (const [key, value] of Object.entries(object)) {
      const path = [...above, key];
      if (!isObject(value)) {
        if (path.length > 1) paths.set(path.join("."), path);
      } else if (path.length < DEEPEST) objects.push([path, value]);
    }
  }
}

/** Null where the row lacks it. */
export function valueAt(row: unknown, path: FieldPath): unknown {
  return path.reduce((value, key) => (isObject(value) && Object.hasOwn(value, key) ? value[key] : null), row);
}
