import { UsageError } from "../core/errors.js";
import { findNamed } from "../core/names.js";
import { suggest } from "../core/suggest.js";
import { abstract, renameMethod, renameParameter, renameVariable } from "./renamings.js";
import { REWRITES } from "./site.js";
import type { Transformation } from "./transformation.js";

const rewrites = Object.entries(REWRITES).map(([name, description]): Transformation => ({
  name,
  description,
  supports: (language) => name in (language.rewrites ?? {}),
  sites: (code, options) => code.rules.rewrites[name](code, options),
}));

export const transformations: readonly Transformation[] = [
  renameVariable,
  renameParameter,
  renameMethod,
  ...rewrites,
  abstract,
];

export function findTransformation(name: string): Transformation {
  const found = findNamed(name, transformations);
  if (found) return found;
  const names = transformations.map((known) => known.name);
  throw new UsageError(`There is no transformation "${name}". ${suggest(name, names)}`);
}
