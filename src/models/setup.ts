import { UsageError } from "../core/errors.js";
import { findNamed, type NamedItem } from "../core/names.js";
import { suggest } from "../core/suggest.js";
import { parsers } from "../languages/parsers.js";
import { languages } from "../languages/registry.js";
import { buildGrammar, buildTreeSitterAddon } from "../parsers/tree-sitter/build-addon.js";
import type * as Installers from "./backends/install.js";
import { buildKernelsAddon } from "./backends/native/addon.js";
import { tensorflowPackages } from "./backends/packages.js";

export interface SetupOptions extends Installers.SetupOptions {
  /** For `native`: build into treemill's own folder, for all who run it from there, and not into this user's cache. */
  readonly inPackage?: boolean;
}

interface Component extends NamedItem {
  /** Installs it unless it is installed, and returns its path. */
  install(options?: SetupOptions): Promise<string>;
}

/** Builds the addon that parses, the one that trains, and each grammar that lacks a prebuild. Returns the first's path. */
async function buildAddons({ inPackage, onNotice }: SetupOptions = {}): Promise<string> {
  const place = inPackage ? "inPackage" : "inCache";
  const path = await buildTreeSitterAddon(place);
  await buildKernelsAddon(place);
  for (const { parsers } of languages) {
    if (parsers?.tree_sitter) await buildGrammar(parsers.tree_sitter, place, onNotice);
  }
  return path;
}

export const parserComponents: readonly Component[] = [
  { name: "native", otherNames: ["tree_sitter"], install: buildAddons },
  ...parsers.flatMap((parser) => {
    const install = parser.install?.bind(parser);
    return install ? [{ name: parser.name, otherNames: parser.otherNames, install: () => install({}) }] : [];
  }),
];

// Every command loads this list, and few need the reader of wheels.
const installers = (): Promise<typeof Installers> => import("./backends/install.js");

export const components: readonly Component[] = [
  ...parserComponents,
  ...(["tensorflow", "tensorflow-gpu"] as const).map((name) => ({
    name,
    install: async (options?: SetupOptions) => (await installers()).installTensorflow(name, options),
  })),
  { name: "webgpu", otherNames: ["webgpu-software"], install: async () => (await installers()).installWebGpu() },
  {
    name: "huggingface",
    install: async (options) => (await import("./huggingface/python.js")).installHuggingFace(options?.onNotice),
  },
];

/** The components of these names. An option that none of them takes is a mistake. */
export function findComponents(names: readonly string[], options: SetupOptions): Component[] {
  const found = names.map(findComponent);
  if (options.libtensorflow !== undefined && !found.some(({ name }) => name in tensorflowPackages))
    throw new UsageError("--libtensorflow applies only to tensorflow and tensorflow-gpu. Name one, or leave it out.");
  if (options.inPackage && !found.some(({ name }) => name === "native"))
    throw new UsageError("--in-package applies only to native. Name it, or leave the flag out.");
  return found;
}

function findComponent(name: string): Component {
  const component = findNamed(name, components);
  if (component) return component;
  const names = components.map((known) => known.name);
  throw new UsageError(`There is nothing to set up by the name "${name}". ${suggest(name, names)}`);
}

/** Installs a parser or a backend into the user's cache, and returns its path. */
export async function setup(name: string, options: SetupOptions = {}): Promise<string> {
  const [component] = findComponents([name], options);
  return component.install(options);
}
