import type { HeadRules } from "../../parsers/function-heads.js";
import type { Tree } from "../../tree/tree.js";
import { afterKeyword, beforeBodies } from "../shared/heads.js";

/** Among tokens, a word that is a keyword only in some places has a type of its own. */
const NAME_TYPE = /^(?:identifier|primitive_type|default|union|gen)$/;

/** The grammar leaves a macro's contents as tokens, among which `fn` and a name start a function. */
function findInMacros(tree: Tree): number[] {
  const names: number[] = [];
  for (let node = 1; node + 1 < tree.nodeCount; node++) {
    if (tree.typeOf(node) !== "fn" || !NAME_TYPE.test(tree.typeOf(node + 1))) continue;
    if (/^token_(?:tree|repetition)$/.test(tree.typeOf(tree.parent[node]))) names.push(node + 1);
  }
  return names;
}

export const heads: HeadRules = {
  find: afterKeyword(/\bfn\s+(?:r#)?(?!\$|[A-Z]\w*[,)])/),
  findBroken: beforeBodies(),
  findInMacros,
  hasKeyword: true,
  opaque: ["macro_invocation", "macro_definition"],
  // The error may be that the line lacks its bracket or its `!`.
  opaqueHeading:
    /^macro_rules\b|\w! *[{([]? *(?:\/\/.*)?$|^(?!(?:unsafe|loop|else|async|const|extern)\b)[a-z_][a-z\d_:]* +\{$/,
};
