import { messageOf, UsageError } from "../../core/errors.js";
import { requirePackage } from "../../core/package.js";
import { findBuilt, tryLoad, type AddonSource } from "../../runtime/addon.js";
import { pinned } from "../../runtime/fetch-package.js";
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

/** The npm package `tree-sitter`, whose C sources the addon is built from. */
export const RUNTIME_PACKAGE = "tree-sitter-runtime";

export const treeSitterAddon = { name: "tree-sitter", version: pinned(RUNTIME_PACKAGE).version };

export function findAddon(): string | undefined {
  return findBuilt(treeSitterAddon);
}

/** What `treemill setup native` compiles for a built-in grammar whose prebuild does not load. */
export function grammarAddon({ packageName }: TreeSitterGrammar, { member = "" }: Dialect): AddonSource {
  return { name: "grammar", version: JSON.stringify([pinned(packageName), member]) };
}

export function hasPrebuild(grammar: TreeSitterGrammar): boolean {
  const languages = nativeLanguages(packageFolder(grammar));
  return dialectsOf(grammar).every(({ member = "" }) => languages.has(member));
}

export function hasNativeBuild(grammar: TreeSitterGrammar): boolean {
  return hasPrebuild(grammar) || dialectsOf(grammar).every((dialect) => compiledLanguage(grammar, dialect));
}

function compiledLanguage(grammar: TreeSitterGrammar, dialect: Dialect): unknown {
  const path = grammar.folder ? undefined : findBuilt(grammarAddon(grammar, dialect));
  return path && (requirePackage(path) as AddonBinding).language;
}

interface AddonBinding {
  readonly language?: unknown;
}

/** The grammars of a package's native build, by member. The one at its top, if any, is under "". */
export function nativeLanguages(folder: string): Map<string, unknown> {
  // Bypasses the package's entry point, which in newer grammars is a module that only `import()` can load.
  const load = (): AddonBinding => (requirePackage("node-gyp-build") as (folder: string) => AddonBinding)(folder);
  const binding = tryLoad(load) ?? {};
  // Reading a member's descriptor runs none of the getters that an entry point adds.
  const members = Object.entries(Object.getOwnPropertyDescriptors(binding)).map(
    ([member, { value }]) => [member, (value as AddonBinding | undefined)?.language] as const,
  );
  return new Map([["", binding.language] as const, ...members].filter(([, language]) => language !== undefined));
}

function openLanguage(addon: Addon, grammar: TreeSitterGrammar, dialect: Dialect): OpenLanguage {
  try {
    const language =
      nativeLanguages(packageFolder(grammar)).get(dialect.member ?? "") ?? compiledLanguage(grammar, dialect);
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
