import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { transform, type TransformOptions } from "../../src/probe/transform/transform.js";
import { folder, root } from "../support.js";

const method = (name: string, last = ""): string => `int f() {\n  int ${name} = 1; return ${name}${last};\n}`;

async function abstracted(path: string, options: Partial<TransformOptions> = {}): Promise<(name: string) => string> {
  const out = folder();
  await transform([path], out, { kinds: ["abstract"], keep: ["f"], ...options });
  return (name) => readFileSync(join(out, name), "utf8");
}

test("a JSON row keeps its other values as they are written, and a nested column changes in place", async () => {
  const row = (code: string): string =>
    `{"idx":12345678901234567890,"y":1.0,"ok":true,"no":null,"words":["a b","c"],"meta":{"code":${JSON.stringify(code)},"n":[NaN]}}\n`;
  const path = join(folder({ "a.jsonl": row(method("a")) }), "a.jsonl");
  const read = await abstracted(path, { columns: { input: "meta.code" } });
  expect(read("a.jsonl")).toBe(row(method("VAR_1")));
});

test("a Parquet row keeps its nested values", async () => {
  const read = await abstracted(join(root, "test", "fixtures", "tables", "nested.parquet"), { language: "c" });
  const [first] = read("nested.jsonl").split("\n");
  expect(JSON.parse(first)).toMatchObject({ meta: { repo_name: "p", by: { score: 0.25 } } });
});

test("a table of references stays a table, in its own order", async () => {
  const lines = (rows: object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
  const fixes = (one: string, two: string): string =>
    lines([
      { id: 2, fixed: method(two, " + 2") },
      { id: 1, fixed: method(one, " + 1") },
    ]);
  const path = folder({
    "bugs.jsonl": lines(["a", "b"].map((name, at) => ({ id: at + 1, code: method(name) }))),
    "fixes.jsonl": fixes("a", "b"),
  });
  const read = await abstracted(join(path, "bugs.jsonl"), { references: join(path, "fixes.jsonl") });
  expect(read("fixes.jsonl")).toBe(fixes("VAR_1", "VAR_1"));
});

test("each row is read in the language of its column, and one that no kind takes is copied", async () => {
  const rows = [
    { language: "Java", code: "int f() { return 1; }" },
    { language: "C", code: "int f() { return 1; }" },
    { language: "python", code: "def f(a):\n    return a" },
    { language: "go", code: "func f(a int) {}" },
  ];
  const [path, out] = [join(folder({ "a.json": JSON.stringify(rows) }), "a.json"), folder()];
  const { skipped } = await transform([path], out, { kinds: ["insert-log", "abstract"], keep: ["f"] });
  const lines = readFileSync(join(out, "a.jsonl"), "utf8").trim().split("\n");
  expect(lines.map((line) => JSON.parse(line) as unknown)).toMatchObject([
    { code: expect.stringContaining("System.out") as string },
    rows[1],
    { code: "def f(VAR_1):\n    return VAR_1" },
    { code: "func f(var_1 int) {}" },
  ]);
  expect(skipped).toEqual([]);

  const logged = await transform([path], out, { kinds: ["insert-log"], force: true });
  expect(JSON.parse(readFileSync(join(out, "a.jsonl"), "utf8").split("\n")[3])).toEqual(rows[3]);
  expect(logged.skipped[2]).toEqual({ path: "a.json#4", reason: "language", message: "none of these kinds takes Go" });
});
