import type { SyntaxProblem } from "../../parsers/parser.js";
import type { Tree } from "../../tree/tree.js";

const CONTINUES_BLOCK = /^(?:end|else|elsif|when|rescue|ensure)$/;

/** Where no block is open for it, the grammar takes `end` or `else` for a name. Only a method may have such a name. */
export function findInvalid(tree: Tree): SyntaxProblem[] {
  const { text, type, field, parent, start, nodeCount, names } = tree;
  const [identifier, call] = ["identifier", "call"].map((name) => names.types.intern(name));
  const method = names.fields.intern("method");
  const problems: SyntaxProblem[] = [];
  for (let node = 1; node < nodeCount; node++) {
    if (type[node] !== identifier || !"ewr".includes(text[start[node]]) || !CONTINUES_BLOCK.test(tree.textOf(node)))
      continue;
    const isBareCall = type[parent[node]] === call && field[node] === method && node === parent[node] + 1;
    const isStatement = field[node] === 0 && !/^(setter|undef|alias)$/.test(tree.typeOf(parent[node]));
    if (isBareCall || isStatement) problems.push({ node, description: `unexpected "${tree.textOf(node)}"` });
  }
  return problems;
}
