// The transformations that rename. They work for any language that has scope rules and renaming rules.
import type { Variable } from "../analysis/variables.js";
import type { TreeNode } from "../tree/tree.js";
import type { Code, RenamingRules } from "./code.js";
import { replace } from "./edits.js";
import type { Site } from "./site.js";
import type { Transformation } from "./transformation.js";

const supports: Transformation["supports"] = ({ renaming }) => renaming !== undefined;

function renamingSite(node: TreeNode, mentions: readonly TreeNode[], hazard: string | undefined): Site {
  const rewrite: Site["rewrite"] = hazard ?? (({ newName }) => mentions.map((mention) => replace(mention, newName)));
  return { node, key: node.text, mentions, rewrite };
}

function variableSites(code: Code, kinds: readonly Variable["kind"][]): Site[] {
  const { tree } = code;
  const rules = code.rules.renaming as RenamingRules;
  return code.variables.all
    .filter((variable) => kinds.includes(variable.kind) && !rules.keepsName?.(code, variable))
    .map((variable) => {
      const mentions = variable.mentions.map((leaf) => tree.node(leaf));
      return renamingSite(tree.node(variable.declaration), mentions, rules.variableHazard(code, variable));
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

export const renameMethod: Transformation = {
  name: "rename-method",
  description: "Renames a method, with its overloads and its calls in the same file.",
  supports,
  options: ["names", "keep", "privateOnly"],
  sites: (code, { privateOnly }) =>
    (code.rules.renaming as RenamingRules)
      .findFunctions(code)
      .filter(({ isPrivate }) => isPrivate || !privateOnly)
      .map(({ name, mentions, hazard }) => renamingSite(name, mentions, hazard)),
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
