import type { SyntaxProblem } from "../../parsers/parser.js";
import { ERROR_TYPE } from "../../parsers/tree-sitter/grammar.js";
import type { Tree } from "../../tree/tree.js";

const CONTINUES_BLOCK = /^(?:end|else|elsif|when|rescue|ensure)$/;

export function findInvalid(tree: Tree): SyntaxProblem[] {
  return [...findStrayKeywords(tree), ...findLoneHeredocs(tree)];
}

/** Where no block is open for it, the grammar takes `end` or `else` for a name. Only a method may have such a name. */
function findStrayKeywords(tree: Tree): SyntaxProblem[] {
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

/** After an error, the grammar may read a heredoc's text as code. */
function findLoneHeredocs({ text, type, start, end, nodeCount, names }: Tree): SyntaxProblem[] {
  const [beginning, body, error] = ["heredoc_beginning", "heredoc_body", ERROR_TYPE].map((name) =>
    names.types.intern(name),
  );
  if (!type.includes(error)) return [];
  const problems: SyntaxProblem[] = [];
  let nextBody = Infinity;
  for (let node = nodeCount - 1; node > 0; node--) {
    if (type[node] === body) nextBody = start[node];
    else if (type[node] === beginning && nextBody > text.indexOf("\n", end[node]) + 1)
      problems.push({ node, description: "a heredoc with no text" });
  }
  return problems;
}
