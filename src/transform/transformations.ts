// Every transformation. Those that rename work for any language that has scope rules and renaming rules. A language
// writes the others for itself.
import type { Variable } from "../analysis/variables.js";
import { requireNamed } from "../core/suggest.js";
import type { SourceLanguage } from "../parsers/source-language.js";
import type { TreeNode } from "../tree/tree.js";
import type { Code, RenamingRules, SiteFinder } from "./code.js";
import { replace } from "./edits.js";
import { REWRITES, type KindOptions, type Rewrite, type Site } from "./site.js";

export interface Transformation {
  readonly name: string;
  readonly description: string;
  /** Whether the language's definition has the rules for it. */
  supports(language: SourceLanguage & { readonly renaming?: object; readonly rewrites?: object }): boolean;
  /** The options that it heeds, beside `sites` and `seed`. */
  readonly options: readonly (keyof KindOptions | "names")[];
  /** Only for code in a language that it supports. */
  readonly sites: SiteFinder;
}

const supports: Transformation["supports"] = ({ renaming }) => renaming !== undefined;

/** `spellings` are the offsets of the name in strings. */
function renamingSite(
  code: Code,
  node: TreeNode,
  mentions: readonly TreeNode[],
  hazard: string | undefined,
  spellings: readonly number[] = [],
): Site {
  const rewrite: Rewrite = ({ newName }) => [
    ...mentions.map((mention) => code.rules.renaming?.respell?.(mention, newName) ?? replace(mention, newName)),
    ...spellings.map((from) => ({ from, to: from + node.text.length, fragments: [newName] })),
  ];
  return { node, key: node.text, rewrite: hazard ?? rewrite };
}

function variableSites(code: Code, kinds: readonly Variable["kind"][]): Site[] {
  const rules = code.rules.renaming as RenamingRules;
  return code.variables.all
    .filter((variable) => kinds.includes(variable.kind) && !rules.keepsName?.(code, variable))
    .map((variable) => {
      const hazard = rules.variableHazard(code, variable);
      return {
        ...renamingSite(code, code.nameOf(variable), code.mentionsOf(variable), hazard, variable.spellings),
        renames: "variable",
      };
    });
}

export const renameVariable: Transformation = {
  name: "rename-variable",
  description: "Renames a local variable.",
  supports,
  options: ["names", "keep"],
  sites: (code) => variableSites(code, ["local", "pattern"]),
};

export const renameParameter: Transformation = {
  name: "rename-parameter",
  description: "Renames a parameter.",
  supports,
  options: ["names", "keep"],
  sites: (code) => variableSites(code, ["parameter"]),
};

const renameMethod: Transformation = {
  name: "rename-method",
  description: "Renames a method, with its overloads and its calls, if no other file uses it.",
  supports,
  options: ["names", "keep", "privateOnly"],
  sites: (code, { privateOnly }) =>
    (code.rules.renaming as RenamingRules)
      .findFunctions(code)
      .filter(({ isPrivate }) => isPrivate || !privateOnly)
      .map(({ name, mentions, hazard, isIsolated }) => ({
        ...renamingSite(code, name, mentions, hazard),
        renames: "function",
        isSeen: !isIsolated,
      })),
};

// After "An Empirical Study on Learning Bug-Fixing Patches in the Wild via Neural Machine Translation", by Tufano et al.
// They also replace types, literals and names from other files, which leaves no valid program. This only renames.
export const abstract: Transformation = {
  name: "abstract",
  description: "Renames all variables and parameters to VAR_1, VAR_2 and so on, and methods to METHOD_1.",
  supports,
  options: ["keep", "privateOnly"],
  sites: (code, options) =>
    [renameVariable, renameParameter, renameMethod]
      .flatMap((kind) => {
        const prefix = kind === renameMethod ? "METHOD" : "VAR";
        return kind.sites(code, options).map((site) => ({ ...site, key: `${prefix} ${site.key}` }));
      })
      .sort((one, other) => one.node.index - other.node.index),
};

const rewrites = Object.entries(REWRITES).map(([name, description]): Transformation => ({
  name,
  description,
  supports: (language) => name in (language.rewrites ?? {}),
  options: name === "insert-try-catch" ? ["swallow"] : [],
  sites: (code, options) => code.rules.rewrites[name](code, options),
}));

export const transformations: readonly Transformation[] = [
  renameVariable,
  renameParameter,
  renameMethod,
  ...rewrites,
  abstract,
];

export function findTransformation(name: string): Transformation {
  return requireNamed("transformation", name, transformations);
}
