// The native addons, which are compiled on the user's machine from the C in adapters/.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { packageRoot, requirePackage } from "../core/package.js";
import { cacheFolder } from "./cache.js";
import { fingerprint } from "./install-once.js";

export interface AddonSource {
  /** Its folder in adapters/, which has an addon.c. */
  readonly name: string;
  /** Whatever else the build depends on. */
  readonly version: string;
}

export type AddonPlace = "inPackage" | "inCache";

export function addonSources({ name }: AddonSource): string {
  return join(packageRoot, "adapters", name);
}

/** The name holds a hash of the sources, so an addon that another release left in the cache is never loaded. */
export function addonPaths(addon: AddonSource): Record<AddonPlace, string> {
  const name = `${addon.name}-${process.platform}-${process.arch}-${fingerprint([addonSources(addon)], addon.version)}.node`;
  return { inPackage: join(packageRoot, "native", name), inCache: join(cacheFolder(), "native", name) };
}

/** The first build that loads here. One may have been built for another system that shares the folder. */
export function findBuilt(addon: AddonSource): string | undefined {
  return Object.values(addonPaths(addon)).find((path) => existsSync(path) && canLoad(path));
}

export function canLoad(specifier: string): boolean {
  return tryLoad((): unknown => requirePackage(specifier)) !== undefined;
}

export function tryLoad<Loaded>(load: () => Loaded): Loaded | undefined {
  try {
    return load();
  } catch {
    return undefined;
  }
}
