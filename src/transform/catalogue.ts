import { UsageError } from "../core/errors.js";
import { findNamed } from "../core/names.js";
import { suggest } from "../core/suggest.js";
import { abstract, renameMethod, renameParameter, renameVariable } from "./renamings.js";
import { REWRITES, type RewriteName } from "./site.js";
import type { Transformation } from "./transformation.js";

const REWRITE_OPTIONS: Partial<Record<RewriteName, Transformation["options"]>> = { "insert-try-catch": ["swallow"] };

const rewrites = Object.entries(REWRITES).map(([name, description]): Transformation => ({
  name,
  description,
  supports: (language) => name in (language.rewrites ?? {}),
  options: REWRITE_OPTIONS[name as RewriteName] ?? [],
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
