import { existsSync } from "node:fs";
import { join } from "node:path";
import { requirePackage } from "../core/package.js";

/** A package's folder. `require.resolve` cannot find it where the package's `exports` hides its package.json. */
export function findPackage(name: string, from: NodeJS.Require = requirePackage): string | undefined {
  const folders = (from.resolve.paths("*") ?? []).map((modules) => join(modules, name));
  return folders.find((folder) => existsSync(join(folder, "package.json")));
}
