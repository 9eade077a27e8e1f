import { UsageError } from "../core/errors.js";
import { findNamed } from "../core/names.js";
import { suggest } from "../core/suggest.js";
import { parsers } from "./registry.js";
import { setUpAddon } from "./tree-sitter/build-addon.js";

export interface Component {
  readonly name: string;
  readonly otherNames?: readonly string[];
  /** Does nothing where it is there already. Returns its path. */
  install(): Promise<string>;
}

export const components: readonly Component[] = [
  { name: "native", otherNames: ["tree_sitter"], install: () => setUpAddon("inCache") },
  ...parsers.flatMap((parser) => {
    const install = parser.install?.bind(parser, {});
    return install ? [{ name: parser.name, otherNames: parser.otherNames, install }] : [];
  }),
];

export function findComponent(name: string): Component {
  const component = findNamed(name, components);
  if (component) return component;
  const names = components.map((known) => known.name);
  throw new UsageError(`There is nothing to set up by the name "${name}". ${suggest(name, names)}`);
}

/** Installs a component into the user's cache, and returns its path. */
export async function setup(name: string): Promise<string> {
  return findComponent(name).install();
}
