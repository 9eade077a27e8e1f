import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { ownPackage, packageRoot, requirePackage } from "../../core/package.js";
import { cacheFolder } from "../../runtime/cache.js";
import { fingerprint } from "../../runtime/install-once.js";
import { Tree } from "../../tree/tree.js";
import { nameSymbols, type Grammar, type Route, type Shortage } from "./grammar.js";

/** See adapters/tree-sitter/addon.c. */
interface Addon {
  open(language: unknown, mayStride: boolean): { handle: unknown; symbols: (string | undefined)[]; fields: string[] };
  parse(
    handle: unknown,
    text: string,
    typeOfSymbol: Int32Array,
    milliseconds: number,
  ): { cells: Int32Array; faulty: Int32Array } | Shortage;
}

export const addonSources = join(packageRoot, "adapters", "tree-sitter");

/** The npm package `tree-sitter`, whose C sources the addon is built from. */
export const RUNTIME_PACKAGE = "tree-sitter-runtime";
export const runtimeSpecifier = ownPackage.optionalDependencies[RUNTIME_PACKAGE];

/** The name holds a hash of the sources, so an addon that another release left in the cache is never loaded. */
export function addonPaths(): { inPackage: string; inCache: string } {
  const name = `tree-sitter-${process.platform}-${process.arch}-${fingerprint([addonSources], runtimeSpecifier)}.node`;
  return { inPackage: join(packageRoot, "native", name), inCache: join(cacheFolder(), "native", name) };
}

/** The first build that loads here. One may have been made for another system that shares the folder. */
export function findAddon(): string | undefined {
  return Object.values(addonPaths()).find((path) => existsSync(path) && canLoad(path));
}

export function canLoad(specifier: string): boolean {
  return loads(() => requirePackage(specifier));
}

export function hasNativeBuild(grammar: Grammar): boolean {
  return loads(() => loadLanguage(grammar));
}

/** Past the package's entry point, which newer grammars write as a module that only `import()` can load. */
function loadLanguage({ packageName, member }: Grammar): unknown {
  const manifest = requirePackage.resolve(`${packageName}/package.json`);
  const load = createRequire(manifest)("node-gyp-build") as (folder: string) => Record<string, { language?: unknown }>;
  const binding = load(dirname(manifest));
  return member ? binding[member].language : binding.language;
}

function loads(load: () => unknown): boolean {
  try {
    load();
    return true;
  } catch {
    return false;
  }
}

export function openNativeRoute(grammar: Grammar, addonPath: string): Route {
  const addon = requirePackage(addonPath) as Addon;
  const { handle, symbols, fields } = addon.open(loadLanguage(grammar), grammar.mayStride ?? false);
  const { names, typeOfSymbol } = nameSymbols(symbols, fields);
  return {
    names,
    parse(text, milliseconds) {
      const flat = addon.parse(handle, text, typeOfSymbol, milliseconds);
      return Promise.resolve(
        typeof flat === "string" ? flat : { tree: new Tree(text, names, flat.cells), faulty: flat.faulty },
      );
    },
    close() {
      // The handle frees the parser when it is collected.
    },
  };
}
