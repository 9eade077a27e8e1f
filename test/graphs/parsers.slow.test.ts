// The edges lie in the same places under every parser.
import { join } from "node:path";
import { expect, test } from "vitest";
import { dataKinds } from "../../src/analysis/flow/edges.js";
import { DEFAULT_GRAPH, edgeKinds } from "../../src/dataset/graph.js";
import { listParsers } from "../../src/languages/parsers.js";
import { show } from "../../src/mine/show.js";
import { folder } from "../support.js";
import { inFunction, pairsOf, reachingLines } from "./edges.js";
import { programsOf, traps } from "./traps.js";
import { unnamed } from "./unnamed.js";

// javalang knows Java 8, and srcML Java 11. srcML has no node for a macro with its body, and reads all branches of an `#if`.
const NEWER = /->|yield|for_each|#elif/;

function sourceOf(language) {
  const bodies = traps
    .flatMap(programsOf)
    .flatMap(([own, code]) => (own === language && !NEWER.test(code) ? code : []));
  const functions = bodies.map((body) => inFunction(language, body.replaceAll("use(", "used(")));
  const hasClasses = language === "java" || language === "cs";
  return functions.map((own, at) => (hasClasses ? `class A${at} {\n${own}}\n` : own)).join("\n");
}

/** A name by its offset, and a step by its first letter or digit, since parsers differ on parentheses. */
async function edgesUnder(file, parser, compressBeforeSaving) {
  const config = { parser, compressBeforeSaving, storage: "graph" };
  const shown = await show(file, { function: "f", graph: true, config });
  return shown.map(({ sample, graph }) => {
    const { start, end, text, nodeCount } = sample.tree;
    const statements = sample.flow.graphOf(sample, { ...DEFAULT_GRAPH, level: "statement" });
    const placeOf = (node) =>
      node >= nodeCount
        ? node - nodeCount
        : sample.lines.lineOf(start[node] + text.slice(start[node], end[node]).search(/\S/));
    const nameOf = (node) => `${placeOf(node)} ${/\b[a-z]\b/.exec(graph.tokens[node])}`;
    const edges = edgeKinds.slice(2).map((kind) =>
      pairsOf(graph, kind)
        .map((pair) => pair.map(dataKinds.includes(kind) ? nameOf : placeOf).join())
        .sort(),
    );
    return { edges, statements: [statements.tokens, statements.edges] };
  });
}

const others = listParsers().filter(({ parser }) => parser !== "tree_sitter");

test.each(others)("$parser has tree-sitter's edges in $language", async ({ parser, language }) => {
  const file = join(folder({ [`A.${language}`]: sourceOf(language) }), `A.${language}`);
  const expected = await edgesUnder(file, "tree_sitter", false);
  expect(expected.length).toBeGreaterThan(15);
  for (const isCompressed of [false, true]) expect(await edgesUnder(file, parser, isCompressed)).toEqual(expected);
});

// Java's cases need records, which most of its parsers lack.
test.each(others.filter(({ language }) => /^(?:py|c|cs)$/.test(language)))(
  "$parser has the edges of variables with no plain name in $language",
  async ({ parser, language }) => {
    for (const [, lines, edges] of unnamed.filter(([own]) => own === language))
      expect(await reachingLines(language, lines, { parser })).toBe(edges.split(" ").sort().join(" "));
  },
);
