import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DEFAULT_GRAPH } from "../../src/dataset/graph.js";
import { openDataset, programGraph, show } from "../../src/index.js";
import { collect, csv, folder, isInstalled, mined, minedFrom, root, treemill } from "../support.js";
import { pairsOf } from "./edges.js";

const ABS = "int abs(int n) {\n  if (n < 0) n = -n;\n  return n;\n}";
const inClass = (...methods) => `class A {\n${methods.join("\n")}\n}\n`;
const STATEMENTS = { name: "graph", level: "statement" };

test("a line has the tree's nodes, then the entry and the exit", async () => {
  const { files, samples } = await mined({ "A.java": inClass(ABS) }, { storage: ["graph", "json AST"] });
  const { id, label, types, tokens, lines, edges } = JSON.parse(files["graph/java/data/graphs.jsonl"]);
  const [{ ast }] = await samples({ storage: "json AST" });
  expect([id, label]).toEqual(["A.java:2:5", "abs"]);
  expect(types).toEqual([...ast.map(({ typeLabel }) => typeLabel), "<entry>", "<exit>"]);
  expect(tokens).toEqual([...ast.map(({ token }) => token), "<E>", "<E>"]);
  expect(lines.slice(-2)).toEqual([2, 5]);
  expect(pairsOf({ edges }, "child")).toEqual(
    ast.flatMap(({ children }, node) => children.map((child) => [node, child])),
  );
  const named = (kind) =>
    pairsOf({ edges }, kind).map((pair) => pair.map((node) => `${types[node]} ${lines[node]}`).join(" > "));
  expect(named("flowFalse")).toEqual(["binary_expression 3 > return_statement 4"]);
  expect(named("reaches").at(-1)).toBe("identifier 3 > identifier 4");
});

test.each(["node", "statement"])("Parquet and JSON hold the same graphs at the level %s", async (level) => {
  const files = { "A.java": inClass(ABS, "void none() { g(); }", "int broken() { int x = ; return x; }") };
  const storage = ["graph", "parquet graph"].map((name) => ({ name, level }));
  const { samples } = await mined(files, { storage, parser: { onSyntaxError: "keep" } });
  const ofJson = await samples({ storage: "graph" });
  expect(ofJson.map(({ graph }) => graph.hasSyntaxError)).toEqual([undefined, undefined, true]);
  expect(await samples({ storage: "parquet graph" })).toEqual(ofJson);
});

test("storages with the same options share a sample's graph", async () => {
  const file = join(folder({ "A.java": inClass(ABS) }), "A.java");
  const [{ sample }] = await show(file, { function: "abs", graph: true });
  const [one, other] = ["graph", "parquet graph"].map((name) =>
    sample.flow.storedGraphOf(sample, { ...DEFAULT_GRAPH, name }),
  );
  expect(other).toBe(one);
});

test("storages with other options get other graphs of a sample", async () => {
  const storage = [STATEMENTS, { name: "parquet graph" }];
  const { samples } = await mined({ "A.java": inClass(ABS) }, { storage });
  const levels = await Promise.all(storage.map(async ({ name }) => (await samples({ storage: name }))[0].graph.level));
  expect(levels).toEqual(["statement", undefined]);
});

test("`edges` picks kinds", async () => {
  const { samples } = await mined(
    { "A.java": inClass(ABS) },
    { storage: { name: "graph", edges: ["reaches", "child"] } },
  );
  expect(Object.keys((await samples())[0].graph.edges)).toEqual(["child", "reaches"]);
});

test("edges that the level lacks are refused", async () => {
  const mining = mined({ "A.java": inClass(ABS) }, { storage: { ...STATEMENTS, edges: ["child"] } });
  await expect(mining).rejects.toThrow('the level "statement" has no "child" edges');
});

test("a table's lone functions have graphs, in C with macros too", async () => {
  const code =
    "static API int copy(char *to, int n) {\n#ifdef SAFE\n  if (n > MAX) goto out;\n#endif\n  n = put(to, n);\nout:\n  return n;\n}";
  const input = join(
    folder({
      "rows.csv": csv([
        ["code", "label"],
        [code, "1"],
      ]),
    }),
    "rows.csv",
  );
  const { samples } = await minedFrom(input, { label: "column", storage: STATEMENTS, parser: { languages: ["c"] } });
  const [{ graph }] = await samples();
  const reaching = pairsOf(graph, "reaches").filter(([, read]) => graph.tokens[read] === "return n;");
  expect(reaching.map(([write]) => graph.tokens[write])).toEqual([
    "n = put(to, n);",
    "static API int copy(char *to, int n)",
  ]);
});

test("a graph past a limit is listed, and an unknown form is counted", async () => {
  const files = {
    "a.c": `int f(int n) { ${"if (n) n++; ".repeat(40)} return n; }\nint g(int n) { n = 1; else ) return n; }`,
  };
  const { skipped, samples, manifest } = await mined(files, { storage: { name: "graph", maxEdges: 500 } });
  expect(skipped).toContainEqual(expect.objectContaining({ id: "a.c:1:5", reason: "graph too large" }));
  expect((await samples())[0].graph).toMatchObject({ hasSyntaxError: true, unknownForms: 1 });
  expect(manifest.warnings).toContainEqual(expect.stringContaining("1 of 1 samples hold a form"));
});

test("a signature does not get the graph of the function around it", async () => {
  const files = { "a.ts": "function f(n) { abstract class A { abstract g(m): void; } return n; }" };
  const { skipped, labels } = await mined(files, { storage: "graph", filters: [] });
  expect([await labels(), skipped.map(({ reason }) => reason)]).toEqual([["f"], ["no graph"]]);
});

test("no edge and no text shows a docstring that is the label", async () => {
  const files = { "a.py": 'def f(n):\n    """Doubles the secret."""\n    return 2 * n  # secret\n' };
  const { samples } = await mined(files, { label: "docstring", storage: STATEMENTS });
  const [{ graph }] = await samples();
  expect(graph.tokens.join()).not.toContain("secret");
  expect(pairsOf(graph, "flow")).toEqual([
    [0, 2],
    [1, 0],
  ]);
});

test("bare statements have a graph, and code with none says why", async () => {
  const graph = await programGraph("x = 1\nprint(x)", { language: "python", level: "statement", edges: ["reaches"] });
  expect(graph.edges).toEqual({ reaches: [[0], [1]] });
  await expect(programGraph("int f( {", { language: "java" })).rejects.toThrow("The code has no graph");
});

test("show prints a graph", () => {
  const cwd = folder({ "A.java": inClass(ABS) });
  expect(treemill(["show", "A.java", "-f", "abs", "--graph"], { cwd }).stdout).toContain(
    "0  line 3  binary_expression  n < 0\n     flowTrue -> 1\n     flowFalse -> 2\n     controls -> 1\n",
  );
});

test.skipIf(!isInstalled("dot", "-V") && !process.env.CI)("Graphviz draws a statement's text as it is", () => {
  const cwd = folder({ "A.java": inClass(String.raw`void f() { g("\n\"&lt;}"); }`) });
  const input = treemill(["show", "A.java", "-f", "f", "--dot"], { cwd }).stdout;
  const { objects } = JSON.parse(spawnSync("dot", ["-Tjson"], { input, encoding: "utf8" }).stdout);
  expect(objects[0]._ldraw_.at(-1).text).toBe(String.raw`2: expression_statement  g("\n\"&lt;}");`);
});

test("a stored dataset of graphs opens", async () => {
  const dataset = openDataset(join(root, "test", "fixtures", "format-3-graphs"));
  await dataset.verify();
  const [ofNodes, ofStatements] = await Promise.all(
    ["graph", "parquet graph"].map((storage) => collect(dataset.samples({ storage }))),
  );
  expect(ofNodes[0].graph.edges.flowFalse[0]).toHaveLength(1);
  expect(ofStatements[0].graph).toMatchObject({
    tokens: ["n < 0", "n = -n;", "return n;", "int METHOD_NAME(int n)", "<E>"],
  });
});

test("Parquet and JSON agree on tokens that JSON must escape", async () => {
  const files = { "A.java": inClass(String.raw`void f() { g("a \\ \"b\" é😀${"\u2028"}"); }`) };
  const { samples } = await mined(files, { storage: ["graph", "parquet graph"], normalization: "raw" });
  const ofJson = await samples({ storage: "graph" });
  expect(ofJson[0].graph.tokens.join()).toContain("\\");
  expect(ofJson).toEqual(await samples({ storage: "parquet graph" }));
});
