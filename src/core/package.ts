import { createRequire } from "node:module";
import { dirname } from "node:path";

/** Loads and finds packages as seen from treemill's own folder. */
export const requirePackage = createRequire(import.meta.url);

export const packageRoot = dirname(requirePackage.resolve("treemill/package.json"));

export const ownPackage = requirePackage("treemill/package.json") as {
  version: string;
  optionalDependencies: Record<string, string>;
};
