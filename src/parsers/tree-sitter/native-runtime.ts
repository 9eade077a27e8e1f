import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { messageOf, UsageError } from "../../core/errors.js";
import { ownPackage, packageRoot, requirePackage } from "../../core/package.js";
import { cacheFolder } from "../../runtime/cache.js";
import { fingerprint } from "../../runtime/install-once.js";
import { Tree } from "../../tree/tree.js";
import { dialectsOf, packageFolder, unsupportedAbi } from "./grammar.js";
import type { Dialect, Exhausted, Runtime, TreeSitterGrammar } from "./grammar.js";

/** See adapters/tree-sitter/addon.c. */
interface Addon {
  open(language: unknown, mayStride: boolean, maxScannerBytes: number | undefined): OpenLanguage;
  parse(handle: unknown, text: string, typeOfSymbol: Int32Array, milliseconds: number): AddonTree | Exhausted;
}

type OpenLanguage = Pick<Runtime, "symbols" | "fields"> & { readonly handle: unknown };
type AddonTree = Record<"cells" | "faulty", Int32Array>;

export const addonSources = join(packageRoot, "adapters", "tree-sitter");

/** The npm package `tree-sitter`, whose C sources the addon is built from. */
export const RUNTIME_PACKAGE = "tree-sitter-runtime";
export const runtimeSpecifier = ownPackage.optionalDependencies[RUNTIME_PACKAGE];

/** The name holds a hash of the sources, so an addon that another release left in the cache is never loaded. */
export function addonPaths(): { inPackage: string; inCache: string } {
  const name = `tree-sitter-${process.platform}-${process.arch}-${fingerprint([addonSources], runtimeSpecifier)}.node`;
  return { inPackage: join(packageRoot, "native", name), inCache: join(cacheFolder(), "native", name) };
}

/** The first addon that loads here. One may have been built for another system that shares the folder. */
export function findAddon(): string | undefined {
  return Object.values(addonPaths()).find((path) => existsSync(path) && canLoad(path));
}

export function canLoad(specifier: string): boolean {
  return tryLoad((): unknown => requirePackage(specifier)) !== undefined;
}

export function hasNativeBuild(grammar: TreeSitterGrammar): boolean {
  const languages = nativeLanguages(packageFolder(grammar));
  return dialectsOf(grammar).every(({ member = "" }) => languages.has(member));
}

interface AddonBinding {
  readonly language?: unknown;
}

/** The grammars of a package's native build, by member. The one at its top, if any, is under "". */
export function nativeLanguages(folder: string): Map<string, unknown> {
  // Bypasses the package's entry point, which in newer grammars is a module that only `import()` can load.
  const load = (): AddonBinding =>
    (createRequire(join(folder, "package.json"))("node-gyp-build") as (folder: string) => AddonBinding)(folder);
  const binding = tryLoad(load) ?? {};
  // Reading a member's descriptor runs none of the getters that an entry point adds.
  const members = Object.entries(Object.getOwnPropertyDescriptors(binding)).map(
    ([member, { value }]) => [member, (value as AddonBinding | undefined)?.language] as const,
  );
  return new Map([["", binding.language] as const, ...members].filter(([, language]) => language !== undefined));
}

function tryLoad<Loaded>(load: () => Loaded): Loaded | undefined {
  try {
    return load();
  } catch {
    return undefined;
  }
}

function openLanguage(addon: Addon, grammar: TreeSitterGrammar, { member = "" }: Dialect): OpenLanguage {
  try {
    const language = nativeLanguages(packageFolder(grammar)).get(member);
    return addon.open(language, grammar.mayStride ?? false, grammar.maxScannerBytes);
  } catch (error) {
    if (messageOf(error).includes("another version")) throw unsupportedAbi(grammar);
    throw new UsageError(`The native build of ${grammar.packageName} is not a tree-sitter grammar.`, { cause: error });
  }
}

export function openNativeRuntime(grammar: TreeSitterGrammar, dialect: Dialect, addonPath: string): Runtime {
  const addon = requirePackage(addonPath) as Addon;
  const { handle, symbols, fields } = openLanguage(addon, grammar, dialect);
  return {
    symbols,
    fields,
    parse(text, milliseconds, names, typeOfSymbol) {
      const flat = addon.parse(handle, text, typeOfSymbol, milliseconds);
      if (typeof flat === "string") return Promise.resolve(flat);
      return Promise.resolve({ tree: new Tree(text, names, flat.cells), faulty: flat.faulty });
    },
  };
}
