import { spawnSync } from "node:child_process";
import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openDataset } from "../../src/index.js";
import { javaCorpus } from "../arbitraries.js";
import { collect, folder, isInstalled, mined, root } from "../support.js";

const small = { "p/A.java": "class A {\n  @Deprecated int getX(int a) { return a | 1; }\n}" };
const tiny = { "A.java": "interface A { int getX(); }" };
const stored = async (files, storage) => (await mined(files, { storage, filters: [] })).files;

test("code2seq", async () => {
  const files = await stored(small, { name: "code2seq", length: 3, width: 1, nodesToNumbers: false });
  expect(Object.keys(files)).toEqual(["java/data/metadata.jsonl", "java/data/path_contexts.c2s", "skipped.jsonl"]);
  expect(files["java/data/path_contexts.c2s"]).toBe(
    "get|x a,identifier|binary_expression|%7C,%7C %7C,%7C|binary_expression|decimal_integer_literal,1\n",
  );
});

test("code2vec", async () => {
  expect(await stored(tiny, { name: "code2vec", length: 3 })).toMatchObject({
    "java/data/path_contexts.c2s": "get|x 1,1,2\n",
    "java/tokens.csv": "id,token\n1,METHOD_NAME\n2,<E>\n",
    "java/paths.csv": "id,path\n1,1 2 3\n",
    "java/node_types.csv": "id,node_type\n1,identifier UP\n2,method_declaration TOP\n3,formal_parameters DOWN\n",
  });
});

test("code2vec keeps what is most frequent in training, and drops contexts that need more", async () => {
  const method = (body) => `class A { void f() { ${body} } }`;
  const { files, samples } = await mined(
    {
      "train/A.java": method("a = a; a = a; a = a; rare = a;"),
      "val/A.java": method("v = v;".repeat(20)),
      "test/A.java": method("a = v;"),
    },
    { storage: { name: "code2vec", length: 3, width: 1, maxTokens: 2, maxPaths: 5 } },
  );
  expect(files["java/tokens.csv"]).toBe("id,token\n1,=\n2,a\n");
  expect((await samples({ holdout: "train" }))[0].contexts).toHaveLength(7);
  expect(files["java/val/path_contexts.c2s"]).toBe("f\n");
  expect((await samples({ holdout: "test" }))[0].contexts).toMatchObject([{ start: "a", end: "=" }]);
});

test("json AST", async () => {
  const files = await stored(tiny, { name: "json AST", withPaths: true, withRanges: true });
  const range = (from, to) => ({ start: { l: 1, c: from }, end: { l: 1, c: to } });
  expect(JSON.parse(files["java/data/asts.jsonl"])).toEqual({
    label: "get|x",
    path: "A.java",
    ast: [
      { token: "<E>", typeLabel: "method_declaration", children: [1, 3, 4], range: range(15, 26) },
      { token: "<E>", typeLabel: "integral_type", children: [2], range: range(15, 18) },
      { token: "int", typeLabel: "int", children: [], range: range(15, 18) },
      { token: "METHOD_NAME", typeLabel: "identifier", children: [], range: range(19, 23) },
      { token: "<E>", typeLabel: "formal_parameters", children: [], range: range(23, 25) },
    ],
  });
});

test("csv AST", async () => {
  expect(await stored(tiny, "csv AST")).toMatchObject({
    "java/data/asts.csv": "id,ast\nget|x,1 1{1 2{2 3{}}3 4{}1 5{}}\n",
    "java/tokens.csv": "id,token\n1,<E>\n2,int\n3,METHOD_NAME\n",
  });
});

test("dot AST's description has no quotes and no formulas", async () => {
  const files = await stored({ "=a, b.java": tiny["A.java"] }, "dot AST");
  expect(files["java/description.csv"].split("\n").slice(0, 2)).toEqual([
    "dot_file,source_file,label,node_id,token,type",
    "ast_0.dot,%3Da%2C%20b.java,get|x,0,<E>,method_declaration",
  ]);
});

test.skipIf(!isInstalled("dot", "-V") && !process.env.CI)("Graphviz renders dot AST", async () => {
  const corpus = {
    ...javaCorpus(8, 3),
    "Long.java": `class A { String graph() { return "${"\\\\".repeat(20_000)}"; } }`,
  };
  const config = { storage: "dot AST", normalization: "raw", parser: { punctuation: "keep", comments: "keep" } };
  const { files, counts } = await mined(corpus, config);
  const graphs = Object.keys(files).filter((name) => name.endsWith(".dot"));
  const { status, stdout, stderr } = spawnSync("dot", ["-Tsvg"], {
    input: graphs.map((name) => files[name]).join(""),
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  expect([status, stderr]).toEqual([0, ""]);
  expect(stdout.match(/<svg /g)).toHaveLength(counts.samples.written);
});

test("metadata", async () => {
  expect(JSON.parse((await stored(small, "code2seq"))["java/data/metadata.jsonl"])).toEqual({
    id: "p/A.java:2:19",
    label: "get|x",
    path: "p/A.java",
    project: "p",
    range: { start: { l: 2, c: 3 }, end: { l: 2, c: 48 } },
    fingerprint: expect.stringMatching(/^[0-9a-f]{16}$/),
    name: "getX",
    parameters: [{ name: "a", type: "int" }],
    returnType: "int",
    modifiers: [],
    annotations: ["Deprecated"],
    enclosing: { kind: "class", name: "A" },
    isConstructor: false,
  });
});

// The fixture is never made anew: it stands for the datasets that users hold.
describe("a stored dataset of format 1", () => {
  const fixture = join(root, "test/fixtures/format-1");
  const copy = () => {
    const path = folder();
    cpSync(fixture, path, { recursive: true });
    return path;
  };

  test("opens whole", async () => {
    const dataset = openDataset(fixture);
    await dataset.verify();
    const read = (storage) => collect(dataset.samples({ storage }));
    for (const storage of ["json AST", "csv AST", "dot AST"]) {
      const [{ label, ast, metadata }] = await read(storage);
      expect([label, metadata.id, ast[0].children]).toEqual(["add|one", "A.java:1:15", [1, 3, 4, 9]]);
      expect(
        ast
          .map(({ token }) => token)
          .filter((token) => token !== "<E>")
          .join(" "),
      ).toBe("int METHOD_NAME int n return n + 1");
    }
    const context = { start: "n", path: ["identifier", "binary_expression", "+"], end: "+" };
    expect((await read("code2seq"))[0].contexts).toContainEqual(context);
    expect((await read("code2vec"))[0].contexts).toContainEqual({
      ...context,
      path: ["identifier UP", "binary_expression TOP", "+ DOWN"],
    });
    await expect(read(undefined)).rejects.toThrow(/Say which storage .* code2seq, code2vec/);
  });

  test("is refused when damaged or newer", async () => {
    const file = "code2seq/java/data/path_contexts.c2s";
    const [longer, changed, lacking, newer] = [copy(), copy(), copy(), copy()];
    appendFileSync(join(longer, file), "x");
    writeFileSync(join(changed, file), readFileSync(join(changed, file), "utf8").replace("add", "sub"));
    rmSync(join(lacking, "dot AST/java/data/asts/ast_0.dot"));
    writeFileSync(join(newer, "manifest.json"), JSON.stringify({ ...openDataset(newer).manifest, formatVersion: 999 }));
    expect(() => openDataset(longer)).toThrow(/damaged: code2seq.* bytes/);
    await expect(openDataset(changed).verify()).rejects.toThrow(/has changed/);
    expect(() => openDataset(lacking)).toThrow(/ast_0.dot is missing/);
    expect(() => openDataset(newer)).toThrow(/format version 999.*Upgrade/);
    expect(() => openDataset(folder())).toThrow(/not a treemill dataset/);
  });
});

// Like the others, this fixture is never made anew.
describe("a stored dataset of format 3", () => {
  const dataset = () => openDataset(join(root, "test/fixtures/format-3"));
  const read = (storage) => collect(dataset().samples({ storage }));

  test("has the samples of the one of format 1, with their fingerprints", async () => {
    await dataset().verify();
    for (const storage of ["code2seq", "code2vec", "json AST", "csv AST", "dot AST"]) {
      const [older] = await collect(openDataset(join(root, "test/fixtures/format-1")).samples({ storage }));
      const [{ metadata, ...sample }, ...others] = await read(storage);
      expect({ ...sample, metadata: older.metadata }).toEqual(older);
      expect([metadata.id, metadata.fingerprint, others]).toEqual(["A.java:1:15", "7d9a5e59d883d043", []]);
    }
    expect((await read("parquet"))[0].ast).toEqual((await read("json AST"))[0].ast);
    expect((await read("parquet"))[0]).not.toHaveProperty("code");
    expect((await read("tokens"))[0].tokens.join(" ")).toBe("int METHOD_NAME ( int n ) { return n + 1 ; }");
  });

  test("tells its quality, and which files were left out", async () => {
    expect(dataset().manifest).toMatchObject({
      formatVersion: 3,
      versions: { mining: 2 },
      counts: { files: { found: 2, parsed: 1, leftOut: { generated: 1 } } },
      quality: { samples: 1, withSyntaxError: 0, withLabelInTokens: 0 },
    });
    expect(await collect(dataset().skipped())).toMatchObject([{ path: "B.java", reason: "generated" }]);
  });
});

describe("a stored dataset of format 4", () => {
  const dataset = () => openDataset(join(root, "test/fixtures/format-4"));
  const read = async (storage) => (await collect(dataset().samples({ storage })))[0];

  test("has code with spans and fields, and the columns that it carries", async () => {
    await dataset().verify();
    const { code, starts, ends, fields, ast, metadata } = await read("parquet");
    expect(code).toBe('@cached\ndef METHOD_NAME(self, n):\n    return "😀" + n');
    expect([[...code].slice(starts.at(-1), ends.at(-1)), fields.at(-1)]).toEqual([["n"], "right"]);
    expect(metadata.columns).toEqual({ cwe: "CWE-79", commit: null });
    expect((await read("tokens")).code).toBe(code);
    expect((await read("json AST")).ast).toEqual(ast.map((node, at) => ({ ...node, field: fields[at] ?? undefined })));
    for (const { config } of dataset().manifest.storages) expect((await read(config.name)).label).toBe("add|face");
  });
});
