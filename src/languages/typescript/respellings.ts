// Valid TypeScript that the grammar rejects.
import type { ParseResult } from "../../parsers/parser.js";
import type { Edit } from "../../parsers/tree-sitter/edits.js";
import { atMatches, byRules, hide, insert, readAsName } from "../../parsers/tree-sitter/respelling-rules.js";
import { sharedRules } from "../shared/javascript-family/respellings.js";

const ENDS_A_TYPE = /[\p{L}\p{N}_$\])}>"'`]/u;
const STARTS_MEMBER = /<(?! )|(?:in|instanceof)\??:/y;

/** Ends the member before one that only a line break sets off, and that could go on an expression: `<T>(a: T): T`. */
function* semicolons({ tree }: ParseResult): Generator<Edit> {
  const { text, start, end, size, nodeCount } = tree;
  let last = -1;
  for (let leaf = 0; leaf < nodeCount; leaf++) {
    if (size[leaf] > 1 || start[leaf] === end[leaf] || tree.typeOf(leaf) === "comment") continue;
    STARTS_MEMBER.lastIndex = start[leaf];
    // Within an error, an arrow may be two leaves.
    const isAfterType = last >= 0 && ENDS_A_TYPE.test(text[end[last] - 1]) && !text.endsWith("=>", end[last]);
    if (isAfterType && STARTS_MEMBER.test(text) && text.slice(end[last], start[leaf]).includes("\n")) {
      const isTag = [leaf, last].some((node) => tree.typeOf(tree.parent[node]).startsWith("jsx_"));
      if (!isTag) yield { start: start[leaf], end: start[leaf], standIn: ";", nodes: [] };
    }
    last = leaf;
  }
}

/** A template literal type may hold no escape. An escaped backtick there swallows the code after it. */
function escapesInTypes({ tree, problems }: ParseResult): Edit[] {
  const errors = new Set(problems.map(({ node }) => tree.start[node]));
  return [...tree.text.matchAll(/\\[^]/g)]
    .filter(({ index, 0: escape }) => escape === "\\`" || errors.has(index))
    .map(({ index: start }) => ({
      start,
      end: start + 2,
      standIn: "__",
      nodes: [{ type: "string_fragment", parent: -1, start, end: start + 2 }],
    }));
}

/** The grammar knows `import("a").B` only as a whole type. It reads a name there, and the tree has the call. */
const importTypes = atMatches(/\bimport\((?:"[^"\n]{0,500}"|'[^'\n]{0,500}')\)(?=[.>])/g, (start, end) => {
  const open = start + "import".length;
  const nodes = [
    { type: "call_expression", parent: -1, start, end },
    { type: "import", field: "function", parent: 0, start, end: open },
    { type: "arguments", field: "arguments", parent: 0, start: open, end },
    { type: "(", parent: 2, start: open, end: open + 1 },
    { type: "string", parent: 2, start: open + 1, end: end - 1 },
    { type: ")", parent: 2, start: end - 1, end },
  ];
  return { start, end, standIn: "_", nodes };
});

/** The grammar takes type arguments before a template, as in sql<Row[]>`...`, only if a `!` follows them. */
function* typedTags({ tree }: ParseResult): Generator<Edit> {
  for (let node = 1; node < tree.nodeCount; node++) {
    const end = tree.end[node];
    if (tree.text[end] !== "`" || tree.typeOf(node) !== "type_arguments") continue;
    yield { start: end, end, standIn: "!", nodes: [], parentType: "parenthesized_expression" };
  }
}

export const respell = byRules([
  ...sharedRules,
  // interface Box<in out T>
  hide(
    /\b(?<=[<,]\s{0,50}(?:\/\*[^*]{0,200}\*\/\s{0,50})?(?:in )?)(?:in|out)(?= (?!(?:in|as|extends|instanceof|satisfies)\b)[\p{L}_$])/gu,
    { startsNext: true },
  ),
  semicolons,
  escapesInTypes,
  importTypes,
  typedTags,
  hide(/\b(?<=\bexport )type(?= \*)/g),
  hide(/\b(?<=\b(?:static|override) )accessor(?= #?[\w$])/g),
  hide(/\b(?<=\bfor \()await(?= using )|\b(?<=\bfor \((?:await )?)using(?= [\w$]+ of )/g),
  insert(/\b(?<!declare )(?<=[{};\n]\s{0,50})global \{/g, "namespace "),
  // An overload without a name.
  insert(/(?<=\bexport default function ?)[(<][^{};]{0,1000};/g, " _"),
  // Names that are keywords elsewhere: (any) => void, [symbol: string], { abstract: boolean }, using(a)
  readAsName(/\b(?<=[(,[]\s{0,50})(?:any|unknown|never|string|number|boolean|symbol|object)(?=\??:|\) =>)/g),
  readAsName(/\b(?:abstract(?=\??[:(])|using(?=[.(]| =)|unique\b(?! symbol)|(?<=\btype )as(?= ?[,}]))/g),
]);
