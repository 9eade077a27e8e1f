import { programGraph } from "../../src/mine/graphs/program-graph.js";

export const LANGUAGES = ["java", "cs", "c", "cpp", "js", "ts", "php", "py", "go", "rs", "rb"];

const indented = (body) => body.replace(/^/gm, "    ");

/** A function of `x`, `a` and `b`. PHP's variables get their signs here. */
export function inFunction(language, body) {
  if (language === "py") return `def f(x, a, b):\n${indented(body)}\n`;
  if (language === "rb") return `def f(x, a, b)\n${body}\nend\n`;
  if (language === "php") return `<?php\nfunction f(x, a, b) {\n${body}\n}`.replace(/\b[abexy]\b/g, "$$$&");
  const head = {
    js: "function f(x, a, b)",
    ts: "function f(x: number, a: any, b?: any): any",
    go: "func f(x int, a, b any) any",
    rs: "fn f(mut x: i32, a: A, b: B) -> C",
  };
  return `${head[language] ?? "int f(int x, int a, int b)"} {\n${body}\n}\n`;
}

export function pairsOf(graph, kind) {
  const [sources, targets] = graph.edges[kind];
  return sources.map((source, at) => [source, targets[at]]);
}

/**
 * For each `use(x)`, the numbers of the writes that reach it: "1 2 | 3". A write's number is the first after its name on
 * its line, and the parameter's is 0.
 */
export async function reaching(language, body, config) {
  // Some languages reserve the word.
  const code = inFunction(language, body.replaceAll("use(", "used("));
  const { tokens, ...graph } = await programGraph(code, { language, config });
  const names = [...tokens.keys()].filter((node) => tokens[node] === "x");
  // The Nth `x` among the nodes is the Nth in the text.
  const places = [...code.matchAll(/\bx\b/g)].map(({ index }) => index);
  if (places.length !== names.length || graph.unknownForms) throw new Error(`Not as expected: ${code}`);
  const edges = pairsOf(graph, "reaches");
  const nameAt = (node) => names.indexOf(node);
  const numberOf = (name) => (name === 0 ? "0" : /^.*?(\d)/.exec(code.slice(places[name]))?.[1]);
  return [...names.keys()]
    .filter((name) => /used\(\$?$/.test(code.slice(0, places[name])))
    .map((name) => edges.filter(([, read]) => nameAt(read) === name).map(([write]) => numberOf(nameAt(write))))
    .map((numbers) => numbers.sort().join(" "))
    .join(" | ");
}

/** The edges `reaches` from line to line, each once: "1>2 1>3". */
export async function reachingLines(language, lines, { level = "node", ...config }) {
  const label = { name: "function name", constructors: true };
  const graph = await programGraph(`${lines.join("\n")}\n`, { language, level, config: { label, ...config } });
  if (graph.hasSyntaxError || graph.unknownForms) throw new Error(`Not as expected: ${lines}`);
  const pairs = pairsOf(graph, "reaches").map((pair) => pair.map((node) => graph.lines[node]).join(">"));
  return [...new Set(pairs)].sort().join(" ");
}

const ARROWS = { flow: "->", flowTrue: "T>", flowFalse: "F>", flowException: "!>", controls: "=>" };

/** The edges between statements, by their text. */
export async function stepEdges(language, body, kinds = ["flow", "flowTrue", "flowFalse", "flowException"]) {
  const graph = await programGraph(inFunction(language, body), { language, level: "statement" });
  const textOf = (node) =>
    graph.types[node].startsWith("<") ? graph.types[node].slice(1, -1) : graph.tokens[node].replace(/[$;]/g, "");
  return kinds
    .flatMap((kind) => pairsOf(graph, kind).map(([from, to]) => `${textOf(from)} ${ARROWS[kind]} ${textOf(to)}`))
    .sort();
}
