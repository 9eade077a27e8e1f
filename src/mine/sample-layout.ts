// What it takes to lift a sample's code out of its file, as the file's tree shows it.
import type { TextEdit } from "../dataset/code/edited-text.js";
import type { SampleLayout } from "../dataset/sample.js";
import type { Parsable } from "../inputs/source.js";
import { findLanguage } from "../languages/registry.js";
import { apart, type Span } from "../parsers/mentions/spans.js";
import type { Syntax } from "../parsers/syntax.js";
import { collapses, DROP } from "../tree/projection.js";
import { NO_TOKEN, type Tree } from "../tree/tree.js";
import type { CodeFragment } from "./fragments.js";
import type { ParsedFile } from "./parsed-file.js";

const NOT_SPACE = /\S/g;
const INDENTATION = /[ \t\f]*/y;
const LINE_GOES_ON = /[ \t]*[;\\]/y;

/** `hidden` are the nodes of the comments and docstrings that the sample lacks. */
export function layoutOf(
  parsed: ParsedFile,
  source: Parsable,
  fragment: CodeFragment,
  actions: Uint8Array,
  hidden: readonly number[],
): SampleLayout {
  const replacement = findLanguage(source.language)?.emptyStatement;
  const { start, end } = parsed.tree;
  const standIns = hidden.flatMap((node): TextEdit[] =>
    replacement && isNeededStatement(parsed.tree, parsed.syntax, node)
      ? [{ start: start[node], end: end[node], replacement }]
      : [],
  );
  return {
    indentation: indentationOf(parsed, source, fragment),
    literals: literalsIn(parsed, fragment.root, actions),
    standIns,
  };
}

/** That of the line where the code starts. A whole file has none to lose. */
export function indentationOf({ tree, syntax, lines }: ParsedFile, source: Parsable, fragment: CodeFragment): string {
  const info = fragment.function ?? fragment.functions?.at(0);
  if (!info && !source.row) return "";
  const ofLineAt = (offset: number): string => {
    INDENTATION.lastIndex = offset - lines.position(offset).c + 1;
    return (INDENTATION.exec(tree.text) as RegExpExecArray)[0];
  };
  const first = firstCode(tree, syntax, fragment.root);
  // Code that was cut out of its file has lost the indentation of its first line alone.
  const isCutOut = source.row && ofLineAt(0) === "" && tree.start[fragment.root] === 0;
  if (isCutOut && source.surroundings?.indentation) return source.surroundings.indentation;
  return ofLineAt(isCutOut && info && tree.text[0] === "@" ? tree.start[info.nameNode.index] : first);
}

function firstCode(tree: Tree, syntax: Syntax, root: number): number {
  const from = (offset: number): number => {
    NOT_SPACE.lastIndex = offset;
    return NOT_SPACE.exec(tree.text)?.index ?? offset;
  };
  let first = from(tree.start[root]);
  for (let node = root; node < root + tree.size[root] && tree.start[node] <= first; node++) {
    if (syntax.isComment(tree, node) && tree.end[node] > first) first = from(tree.end[node]);
  }
  return first;
}

/** Only those that an edit of white space could reach: with a line break in them, or with a space at an edge. */
function literalsIn({ tree, syntax, lines }: ParsedFile, root: number, actions: Uint8Array): Span[] {
  const { text, size, token } = tree;
  const found: Span[] = [];
  for (let node = root; node < root + size[root];) {
    const isLiteral =
      (size[node] === 1 && token[node] !== NO_TOKEN) || collapses(actions[node]) || syntax.isString(tree, node);
    const [start, end] = [tree.start[node], tree.end[node]];
    if (isLiteral && start < end && actions[node] !== DROP) {
      const hasBlankEdge = text[start] <= " " || text[end - 1] <= " ";
      if (hasBlankEdge || (end - start > 2 && lines.lineOf(start) !== lines.lineOf(end))) found.push({ start, end });
    }
    node += node > root && (isLiteral || actions[node] === DROP) ? size[node] : 1;
  }
  return apart(found);
}

/** Whether a node is a docstring that is its whole body, or that a semicolon follows. */
function isNeededStatement(tree: Tree, syntax: Syntax, node: number): boolean {
  if (syntax.isComment(tree, node)) return false;
  LINE_GOES_ON.lastIndex = tree.end[node];
  const isNoCode = (other: number): boolean =>
    other === node || syntax.isComment(tree, other) || syntax.isPunctuation(tree, other);
  return LINE_GOES_ON.test(tree.text) || tree.childrenOf(tree.parent[node]).every(isNoCode);
}
