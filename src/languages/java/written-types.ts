// An abstract tree has no node for `...`, and folds brackets that follow a name into the type or hangs them elsewhere.
// So a declaration's type is read from the text: from its first word to the name, and then those brackets.
import type { TypeSelector } from "../../parsers/syntax-table.js";
import type { Tree, TreeNode } from "../../tree/tree.js";

const LITERAL_OR_COMMENT = /("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|\/\/.*|\/\*[^]*?\*\//g;
const AFTER_NAME = /^(?:\s*\[\s*\])+/;
const AFTER_PARAMETERS = /(?<=\))(?:\s*\[\s*\])+/;

/** `before` lists the node types and fields that may precede a type: modifiers, annotations, comments and so on. */
export function writtenTypes(before: readonly string[]): { returnType: TypeSelector; parameterType: TypeSelector } {
  const skipped = new Set(before);
  return {
    returnType: { spell: (node) => spellType(node, skipped, AFTER_PARAMETERS) },
    parameterType: { spell: (node) => spellType(node, skipped, AFTER_NAME) },
  };
}

function spellType(declaration: TreeNode, skipped: ReadonlySet<string>, brackets: RegExp): string | null {
  const { tree, index } = declaration;
  const name = declaration.child("name")?.index;
  if (name === undefined) return null;
  const start = firstWord(tree, index, name, skipped);
  if (start === tree.start[name]) return null;
  const body = declaration.child("body");
  const rest = withoutComments(tree.text.slice(tree.end[name], body ? tree.start[body.index] : tree.end[index]));
  const after = rest.includes("[") ? (brackets.exec(rest)?.[0] ?? "") : "";
  return withoutComments(tree.text.slice(start, tree.start[name])) + after;
}

/** The offset of the first leaf that is not skipped, or else of the name. */
function firstWord(tree: Tree, declaration: number, name: number, skipped: ReadonlySet<string>): number {
  const { size, start, end, field, names } = tree;
  let first = start[name];
  for (let node = declaration + 1; node < name;) {
    const isSkipped = skipped.has(tree.typeOf(node)) || skipped.has(names.fields.names[field[node]]);
    if (!isSkipped && size[node] === 1 && start[node] < end[node]) first = Math.min(first, start[node]);
    node += isSkipped ? size[node] : 1;
  }
  return first;
}

function withoutComments(text: string): string {
  return text.includes("/") ? text.replace(LITERAL_OR_COMMENT, (_, literal?: string) => literal ?? " ") : text;
}
