import type { Variable } from "../../analysis/variables.js";
import type { TreeNode } from "../../tree/tree.js";
import type { Code } from "../code.js";
import { replace } from "../edits.js";
import { doubtInJava } from "../java/variable-doubts.js";
import type { Site, Transformation } from "../transformation.js";
import { doubtInC } from "./c.js";
import { doubtInPython } from "./python.js";

const doubts: Record<string, (code: Code, variable: Variable) => string | undefined> = {
  java: doubtInJava,
  py: doubtInPython,
  c: doubtInC,
};

export function renaming(node: TreeNode, mentions: readonly TreeNode[], doubt: string | undefined): Site {
  return {
    node,
    key: node.text,
    mentions,
    rewrite: doubt ?? (({ newName }) => mentions.map((own) => replace(own, newName))),
  };
}

function sitesOf(code: Code, kinds: readonly Variable["kind"][]): Site[] {
  const { tree, language } = code;
  // Python's names in a module or a class are seen from other files.
  const isShared = ({ scope, name }: Variable): boolean =>
    language.name === "py" && (scope === 0 || tree.typeOf(scope) === "class_definition" || /^(?:self|cls)$/.test(name));
  return code.variables.all
    .filter((variable) => kinds.includes(variable.kind) && !isShared(variable))
    .map((variable) =>
      renaming(
        tree.node(variable.declaration),
        variable.mentions.map((leaf) => tree.node(leaf)),
        doubts[language.name](code, variable),
      ),
    );
}

export const renameVariable: Transformation = {
  name: "rename-variable",
  description: "Renames a local variable.",
  languages: Object.keys(doubts),
  sites: (code) => sitesOf(code, ["local", "pattern"]),
};

export const renameParameter: Transformation = {
  name: "rename-parameter",
  description: "Renames a parameter.",
  languages: Object.keys(doubts),
  sites: (code) => sitesOf(code, ["parameter"]),
};
