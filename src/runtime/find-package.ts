import { existsSync } from "node:fs";
import { join } from "node:path";
import { TreemillError } from "../core/errors.js";
import { requirePackage } from "../core/package.js";

/** A package's folder. `require.resolve` cannot find it where the package's `exports` hides its package.json. */
export function findPackage(name: string, from: NodeJS.Require = requirePackage): string | undefined {
  const folders = (from.resolve.paths("*") ?? []).map((modules) => join(modules, name));
  return folders.find((folder) => existsSync(join(folder, "package.json")));
}

export function dependencyFolder(name: string): string {
  const folder = findPackage(name);
  if (!folder) throw new TreemillError(`The package ${name} is missing. Install treemill again.`);
  return folder;
}

export function manifestIn(folder: string): { version?: string; bin: Record<string, string> } {
  return requirePackage(join(folder, "package.json")) as ReturnType<typeof manifestIn>;
}
