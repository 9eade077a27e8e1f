// Valid code that the grammars of both JavaScript and TypeScript reject.
import type { ParseResult } from "../../../parsers/parser.js";
import type { Edit } from "../../../parsers/tree-sitter/edits.js";
import { hide, type RespellingRule } from "../../../parsers/tree-sitter/respelling-rules.js";
import type { Tree } from "../../../tree/tree.js";

const LONE_AMPERSAND = /&(?!#\d{1,5};|#[xX][\da-fA-F]{1,6};|[A-Za-z]{1,30};)/g;
const ATTRIBUTE_VALUE = /(?<=\s[\w:-]{1,100}=)(?:"[^"]{0,5000}"|'[^']{0,5000}')/g;
const TEXT = /[^<>{}]*/y;

function ampersandsIn(text: string, start: number, type: string): Edit[] {
  return Array.from(text.matchAll(LONE_AMPERSAND), ({ index }) => {
    const place = { start: start + index, end: start + index + 1 };
    return { ...place, standIn: "_", nodes: [{ type, parent: -1, ...place }] };
  });
}

/** As in `href="/find?q=a&page=2"`. */
function ampersandsInAttributes({ tree }: ParseResult): Edit[] {
  return [...tree.text.matchAll(ATTRIBUTE_VALUE)].flatMap(({ index, 0: value }) =>
    ampersandsIn(value, index, "string_fragment"),
  );
}

/** As in `<p>Terms & conditions</p>`. Only the tree can tell such text from `a > b && c < d`. */
function ampersandsInText({ tree }: ParseResult): Edit[] {
  const starts = new Set<number>();
  for (let node = 1; node < tree.nodeCount; node++) {
    if (isFollowedByText(tree, node)) starts.add(tree.end[node]);
  }
  return [...starts].flatMap((start) => {
    TEXT.lastIndex = start;
    return ampersandsIn(TEXT.exec(tree.text)?.[0] ?? "", start, "jsx_text");
  });
}

function isFollowedByText(tree: Tree, node: number): boolean {
  const type = tree.typeOf(node);
  if (type === "jsx_opening_element") return true;
  if (type !== "jsx_expression" && type !== "jsx_element" && type !== "jsx_self_closing_element") return false;
  return ["jsx_element", "ERROR"].includes(tree.typeOf(tree.parent[node])) && isInElement(tree, node);
}

/** Within an error, an element's parts lie side by side, and what follows the whole element is code. */
function isInElement(tree: Tree, node: number): boolean {
  if (tree.typeOf(tree.parent[node]) === "jsx_element") return true;
  let before = node - 1;
  while (before > tree.parent[node] && tree.parent[before] !== tree.parent[node]) before = tree.parent[before];
  return tree.typeOf(before).startsWith("jsx_");
}

export const sharedRules: readonly RespellingRule[] = [
  ampersandsInAttributes,
  ampersandsInText,
  hide(/\b(?<=\bimport )(?:defer(?= \*)|source(?= [\w$]+ from\b))/g),
  hide(/\b(?<=^export [^;\n]{0,500}["'] |^\} from [^;\n]{0,500}["'] )(?:with|assert) ?\{[^{}]{0,200}\}/gm, {
    type: "import_attribute",
  }),
];
