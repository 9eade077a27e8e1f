import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** Loads and finds packages as seen from treemill's own folder. */
export const requirePackage = createRequire(import.meta.url);

export const packageRoot = dirname(requirePackage.resolve("treemill/package.json"));

/** The folder of what the build took from a package: see scripts/vendor.js. */
export const vendoredFolder = (name: string): string => join(packageRoot, "dist", "vendor", name);

export const ownPackage = requirePackage("treemill/package.json") as {
  version: string;
  devDependencies: Record<string, string>;
};
