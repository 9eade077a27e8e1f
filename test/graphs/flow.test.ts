import { describe, expect, test } from "vitest";
import { openParser } from "../../src/languages/parsers.js";
import { languageNamed } from "../../src/languages/registry.js";
import { programGraph } from "../../src/mine/graphs/program-graph.js";
import { inFunction, LANGUAGES, pairsOf, reaching, reachingLines, stepEdges } from "./edges.js";
import { programsOf, traps } from "./traps.js";
import { standIns, unnamed } from "./unnamed.js";

describe.each(traps)("$name", (trap) => {
  test.each(programsOf(trap))("in %s", async (language, code) => {
    expect(await reaching(language, code)).toBe(trap.reaches);
    expect(await reaching(language, code, { compressBeforeSaving: true })).toBe(trap.reaches);
  });
});

test.each(unnamed)("variables with no plain name in %s: %j", async (language, lines, edges) => {
  for (const options of [{}, { level: "statement" }, { compressBeforeSaving: true }])
    expect(await reachingLines(language, lines, options)).toBe(edges.split(" ").sort().join(" "));
});

test.each(standIns)("what stands for a variable in %s: %s", async (language, code, kind, types) => {
  const graph = await programGraph(code, { language });
  expect(
    pairsOf(graph, kind)
      .flat()
      .map((node) => graph.types[node])
      .join(" "),
  ).toBe(types);
});

test("a constructor has a graph", async () => {
  const graph = await programGraph("class A { A(int a) { g(a); } }", { language: "java" });
  expect(pairsOf(graph, "reaches")).toHaveLength(1);
});

test("a masked string still stands for its variable", async () => {
  const graph = await programGraph("function total($total) { return compact('total'); }", { language: "php" });
  expect(pairsOf(graph, "reaches").map(([, read]) => graph.types[read])).toEqual(["string"]);
});

test("a C# setter's `value` is a parameter, whatever fields there are", async () => {
  const lines = ["class A { int value; int P {", "get => value;", "set", "{ g(value); } } }"];
  expect(await reachingLines("cs", lines, { label: "file name" })).toBe("3>4");
});

const sorted = (edges) => edges.split(/,\s+/).sort();

const NESTED = {
  py: "while a:\n  if b or x: g()\n  h()\nk()",
  rb: "while a\ng() if b || x\nh()\nend\nk()",
  go: "for a { if b || x { g() }; h() }\nk()",
  rs: "while a { if b || x { g(); } h(); }\nk();",
};

describe.each(LANGUAGES)("%s", (language) => {
  const code = NESTED[language] ?? "while (a) { if (b || x) g(); h(); }\nk();";

  test("has the same flow and control dependence", async () => {
    expect(await stepEdges(language, code)).toEqual(
      sorted(`entry -> a, a T> b, a F> k(), b T> g(), b F> x, x T> g(), x F> h(), g() -> h(), h() -> a, k() -> exit`),
    );
    expect(await stepEdges(language, code, ["controls"])).toEqual(
      sorted("a => a, a => b, a => h(), b => x, b => g(), x => g()"),
    );
  });

  test("links a name to its last uses, and to what it is computed from", async () => {
    const graph = await programGraph(inFunction(language, "g(a);\nx = a + b;\ng(a);"), {
      language,
      config: { compressBeforeSaving: true },
    });
    const nameOf = (node) =>
      `${graph.tokens.slice(node).find((token) => /^[abx]$/.test(token))}${graph.lines[node] - graph.lines[0]}`;
    const named = (kind) => pairsOf(graph, kind).map((pair) => pair.map(nameOf).join(" "));
    expect(named("lastUse")).toEqual(["a2 a1", "a3 a2"]);
    expect(named("computedFrom")).toEqual(["x2 a2", "x2 b2"]);
  });
});

test.each([
  [
    "java",
    "try { g(); } catch (A e) { h(); } catch (B e) { throw e; }",
    "entry -> g(), g() -> exit, g() !> catch (A e), g() !> catch (B e), catch (A e) -> h(), h() -> exit, catch (B e) -> throw e, throw e !> exit",
  ],
  [
    "java",
    "try { g(); } finally { h(); } k();",
    "entry -> g(), g() -> h(), g() !> h(), h() -> k(), h() !> exit, k() -> exit",
  ],
  [
    "java",
    "x = a ? g() : h();",
    "entry -> a, a T> g(), a F> h(), g() -> x = a ? g() : h(), h() -> x = a ? g() : h(), x = a ? g() : h() -> exit",
  ],
  [
    "c",
    "switch (a) { case 1: g(); case 2: h(); break; }",
    "entry -> a, a -> g(), a -> h(), a -> exit, g() -> h(), h() -> break, break -> exit",
  ],
  ["js", "return 1; g();", "entry -> return 1, return 1 -> exit"],
  ["js", "for (;;);", ""],
  ["js", "try { x = 1 } catch { g() }", "entry -> x = 1, x = 1 -> exit, x = 1 !> catch, catch -> g(), g() -> exit"],
  [
    "cs",
    "try { g(); } catch (A) when (a) { } catch { h(); }",
    "entry -> g(), g() -> exit, g() !> catch (A), g() !> catch, catch (A) -> a, a T> exit, a F> catch, catch -> h(), h() -> exit",
  ],
  [
    "py",
    '"""Doc."""\nfor y in a: g()',
    "entry -> for y in a:, for y in a: T> g(), for y in a: F> exit, g() -> for y in a:",
  ],
  [
    "py",
    "return [y for y in a if b]",
    "entry -> for y in a, for y in a T> b, b T> y, b F> for y in a, y -> for y in a, for y in a F> return [y for y in a if b], return [y for y in a if b] -> exit",
  ],
  [
    "go",
    "defer g()\nif a { return 1 }\ndefer h()\nreturn 2",
    "entry -> defer g(), defer g() -> a, a T> return 1, a F> defer h(), defer h() -> return 2, return 1 -> g(), return 2 -> h(), h() -> g(), g() -> exit",
  ],
  [
    "rs",
    "let y = g()?;\nh(y)",
    "entry -> g()?, g()? F> exit, g()? T> let y = g()?, let y = g()? -> h(y), h(y) -> exit",
  ],
])("the flow of %s: %s", async (language, code, edges) => {
  expect(await stepEdges(language, code)).toEqual(edges ? sorted(edges) : []);
});

test.each([
  ["java", "if (x) try { if (a) { if (b) return 1; } } finally { h(); }", "x => a, x => h(), a => b, b => return 1"],
  ["java", "switch (a) { case 1: g(); break; default: h(); } k();", "a => g(), a => break, a => h()"],
  ["c", "while (1) { if (a) g(); h(); }", "a => g()"],
  ["py", "if a: raise E\ng()", "a => raise E, a => g()"],
  ["rs", "match a { A => g(), B => h() }\nk();", "A => g(), A => B, A => h()"],
])("what decides in %s: %s", async (language, code, edges) => {
  expect(await stepEdges(language, code, ["controls"])).toEqual(sorted(edges));
});

test("each name of a parallel assignment is computed from its own value", async () => {
  const graph = await programGraph(inFunction("py", "a, b = b, x"), { language: "py" });
  expect(pairsOf(graph, "computedFrom").map((pair) => pair.map((node) => graph.tokens[node]).join(" "))).toEqual([
    "a b",
    "b x",
  ]);
});

test("Go's indexes that look like generic types are reads", async () => {
  const code = inFunction("go", "a.p[b.q][x.r] = 1\ng(a[x](b), a[x](b, b))");
  expect((await programGraph(code, { language: "go" })).edges.reaches[0]).toHaveLength(10);
});

test("a statement's text hides the function's name and its comments", async () => {
  const code = "int fact(int n) { // Of n.\n return n * fact(/* less */ n - 1); }";
  const { tokens } = await programGraph(code, { language: "java", level: "statement" });
  expect(tokens).toEqual(["return n * METHOD_NAME( n - 1);", "int METHOD_NAME(int n)", "<E>"]);
});

test("code that is thousands deep needs no deep stack", async () => {
  const config = { limits: { maxTreeDepth: null } };
  const chain = Array.from({ length: 4000 }, (_, at) => `if (a == ${at}) x = ${at};`).join(" else ");
  const graph = await programGraph(inFunction("js", `${chain} return x;`), {
    language: "js",
    config,
    edges: ["reaches"],
  });
  expect(graph.edges.reaches[0]).toHaveLength(4000 + 4001);
});

test("a graph that would be quadratic is refused", async () => {
  const code = inFunction("java", "if (a) x += 1;\n".repeat(2000));
  await expect(programGraph(code, { language: "java" })).rejects.toThrow("its graph has over 500,000 edges (maxEdges)");
  await expect(programGraph(code, { language: "java", maxNodes: 100 })).rejects.toThrow(/nodes, over 100 \(maxNodes\)/);
});

async function namesInGrammar(language) {
  const parser = await openParser("tree_sitter", language);
  const { types, fields, declaredTypes } = (await parser.parse("")).tree.names;
  await parser.close();
  return [...types.names.slice(0, declaredTypes), ...fields.names.map((name) => `@${name}`)];
}

// A misspelled type would match nothing, in silence. Some languages share their rules with another.
test.each(LANGUAGES)("the flow rules of %s name only what a grammar has", async (language) => {
  const relative = { c: "cpp", js: "ts", ts: "js" }[language] ?? language;
  const ofRespelling = ["macro", "macro_statement", "preproc_call"];
  const known = [...(await namesInGrammar(language)), ...(await namesInGrammar(relative)), ...ofRespelling];
  const { roles, ...rest } = (await languageNamed(language).flow()).default;
  const parts = roles.flatMap((role) => Object.values({ ...role, role: [], to: [], does: [], endsAt: [] }));
  const paths = [...parts, ...Object.values(rest)].flat(2).filter((own) => typeof own === "string");
  const words = paths.flatMap((path) => path.match(/[@#]?[a-z_]+/g) ?? []);
  expect(words.filter((word) => !known.includes(word))).toEqual([]);
});
