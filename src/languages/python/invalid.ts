// tree-sitter's grammar takes a line break or any indentation wherever it has no better reading. Python does not.
import { indentationAt } from "../../parsers/code-layout.js";
import type { SyntaxProblem } from "../../parsers/parser.js";
import { ERROR_TYPE } from "../../parsers/tree-sitter/grammar.js";
import type { Tree } from "../../tree/tree.js";

const CLAUSE = /^(elif|else|except|except_group|finally)_clause$/;

export function findInvalid(tree: Tree): SyntaxProblem[] {
  const { text, type, parent, size, start, end, nodeCount } = tree;
  const ids = (...types: string[]): number[] => types.map((name) => tree.names.types.intern(name));
  const [block, decorated, comment, string, continuation, error] = ids(
    ...["block", "decorated_definition", "comment", "string", "line_continuation", ERROR_TYPE],
  );
  const [openers, closers] = [ids("(", "[", "{"), ids(")", "]", "}")];
  const problems: SyntaxProblem[] = [];
  /** The indentation of the statements of each block, and of the lines of each compound statement. */
  const indentations = new Map([[0, 0]]);
  /** Statements that share a wrong indentation are one error. */
  const mistaken = new Map<number, number>();
  let [lineEnd, depth, previous] = [-1, 0, -1];

  function checkLine(node: number): string | undefined {
    const above = parent[node];
    const isStatement = above === 0 || type[above] === block || type[above] === decorated;
    if (isStatement) depth = 0;
    if (depth > 0) return undefined;
    const lineStart = text.lastIndexOf("\n", start[node] - 1) + 1;
    if (text[lineStart - 2] === "\\" && type[previous] !== comment) return undefined;
    if (!isStatement && !CLAUSE.test(tree.typeOf(node))) return "the line before it is incomplete";

    const indentation = indentationAt(text, lineStart);
    const expected = indentations.get(above) ?? indentation;
    if (isStatement) indentations.set(above, expected).set(node, indentation);
    if (indentation === expected || indentation === mistaken.get(above)) return undefined;
    mistaken.set(above, indentation);
    return "unexpected indentation";
  }

  for (let node = 1; node < nodeCount; node++) {
    const own = type[node];
    if (own === block) {
      if (size[node] === 1) problems.push({ node, description: "expected an indented block" });
      continue;
    }
    if (start[node] > lineEnd && own !== comment && own !== continuation && start[node] < end[node]) {
      const description = own === error || type[parent[node]] === error ? undefined : checkLine(node);
      if (description) problems.push({ node: firstLeaf(tree, node), description });
      lineEnd = endOfLine(text, start[node]);
    }
    if (own === string || own === error) {
      if (end[node] > lineEnd) lineEnd = endOfLine(text, end[node]);
      node += size[node] - 1;
    } else if (size[node] > 1) continue;
    else if (openers.includes(own)) depth++;
    else if (closers.includes(own)) depth--;
    previous = node;
  }
  return problems;
}

function firstLeaf({ size }: Tree, node: number): number {
  let leaf = node;
  while (size[leaf] > 1) leaf++;
  return leaf;
}

function endOfLine(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end < 0 ? text.length : end;
}
