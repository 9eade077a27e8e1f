import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { movesOf } from "../../src/probe/reduce/syntax-guided.js";
import { tokensOf } from "../../src/probe/reduce/units.js";
import { loadModel, reduce, train } from "../../src/index.js";
import { quick, workspace } from "../models/corpus.js";
import { folder, treemill } from "../support.js";
import { parsed } from "../transform/support.js";
import { commandModel, fileOf, jsonLines, modelCommand, tableOf } from "./support.js";

const JAVA = `@Deprecated public static void f(int a, String b) throws Exception {
  int total = a * 2; // doubled
  for (int i = 0; i < a; i++) {
    if (b.isEmpty()) { total += i; } else { out.leak(b, secret + 1, "<script>"); total--; }
  }
  log(total);
}`;
const holds = (code) => /\bsecret\b/.test(code) && /\bleak\b/.test(code);
const squeezed = (text) => text.replace(/\s+/g, "");

test.each([
  ["A.java", JAVA, "voidf(){leak(secret);}"],
  [
    "a.py",
    "def f(a, b=2):\n  x = 1\n  for i in a:\n    if i:\n      leak(i, secret)\n    x += 1\n  return x\n",
    "deff():leak(secret)",
  ],
  [
    "a.js",
    "function f(a) { const x = 1; while (a) { leak(x, [secret, 2]); } return x; }",
    "functionf(){leak(secret);}",
  ],
  ["a.ts", "function f(a: number): void { let x = 1; if (a) { leak(x, secret); } }", "functionf(){leak(secret);}"],
  ["a.c", "void f(int a) { int x = 1; if (a) { leak(x, secret); } return; }", "voidf(){leak(secret);}"],
  ["a.cpp", "void f(int a) { int x = 1; if (a) { leak(x, secret); } return; }", "f(){leak(secret);}"],
  ["A.cs", "class A { public void F(int a) { var x = 1; if (a > x) { leak(x, secret); } } }", "voidF(){leak(secret);}"],
  [
    "a.go",
    "package p\nfunc f(a int) int {\n\tx := 1\n\tif a > x {\n\t\tleak(x, secret)\n\t}\n\treturn x\n}\n",
    "funcf(){leak(secret)}",
  ],
  ["a.php", "<?php function f($a) { $x = 1; if ($a) { leak($x, $secret); } }", "functionf(){leak(secret);}"],
  ["a.rb", "def f(a)\n  x = 1\n  if a\n    leak(x, secret)\n  end\n  x\nend\n", "deffleak(secret)end"],
  ["a.rs", "fn f(a: i32) -> i32 { let x = 1; if a > x { leak(x, secret); } x }", "fnf(){leak(secret)"],
])("in %s, exactly the planted tokens stay, and no further step keeps the prediction", async (name, text, expected) => {
  const { model, inputs } = commandModel("planted");
  const [{ reduced, features, modelCalls }] = (await reduce(model, [fileOf(name, text)])).reductions;
  expect(squeezed(reduced)).toContain(expected);
  expect(features.filter((token) => !/^(?:void|def|function|func|fn|end|\$)$/.test(token))).toEqual(["leak", "secret"]);

  const language = name.split(".")[1];
  expect(inputs()).toHaveLength(modelCalls);
  for (const input of inputs()) await parsed(input, language);
  const code = await parsed(reduced, language);
  const tokens = tokensOf(code).units.map((unit) => unit.text);
  for (const [{ cuts, keeps = [0, 0] }] of movesOf(code))
    expect(holds(tokens.toSpliced(cuts[0], cuts[1] - cuts[0], ...tokens.slice(...keeps)).join(" "))).toBe(false);
});

test.each([
  ["token", /\w+|"[^"]*"|\S/g, " "],
  ["char", /[^]/g, ""],
])("delta debugging by %s ends where no one piece can go", async (algorithm, piece, gap) => {
  const file = fileOf("A.java", JAVA);
  const [{ reduced }] = (await reduce(commandModel("planted").model, [file], { algorithm })).reductions;
  expect(holds(reduced)).toBe(true);
  const pieces = reduced.match(piece);
  for (const at of pieces.keys()) {
    const smaller = pieces.toSpliced(at, 1).join(gap);
    const isFunction = await parsed(smaller).then(
      ({ functions }) => functions.length > 0,
      () => false,
    );
    expect(isFunction && holds(smaller), smaller).toBe(false);
  }
  const [broken] = (await reduce(commandModel("planted").model, [file], { algorithm, allowBroken: true })).reductions;
  expect(broken.reduced.match(/\w+/g)).toEqual(["leak", "secret"]);
});

test("out of budget, it gives its best so far and says so", async () => {
  const { report, reductions } = await reduce(commandModel("planted").model, [fileOf("A.java", JAVA)], { budget: 6 });
  expect(reductions).toMatchObject([{ candidates: 6, outOfBudget: true }]);
  expect(holds(reductions[0].reduced) && reductions[0].tokens.after < reductions[0].tokens.before).toBe(true);
  expect(report.outOfBudget).toBe(1);
});

test("the command lists key and sparse features, and marks what is kept", () => {
  const rows = [JAVA, "void g() { leak(secret); h(); }", "void h() { leak = secret; }", "void broken( {"].map(
    (code) => ({ code }),
  );
  const out = join(folder(), "out");
  const { stdout, stderr } = treemill(["reduce", tableOf(rows), "--model-command", modelCommand("planted"), "-o", out]);
  expect(stdout).toContain("1 (3 programs)\n  key: void leak secret\n  sparse: =\n");
  expect(stderr).toContain("4: syntax error");
  expect(jsonLines(join(out, "samples.jsonl"))).toHaveLength(3);
  const page = readFileSync(join(out, "report.html"), "utf8");
  expect(page).toContain("out.<mark>leak(</mark>b, <mark>secret</mark>");
  expect(page).not.toContain("<script");
});

test("a trained model gives the reduced program the same name", async () => {
  const { dataset, out } = await workspace();
  await train(dataset, out, quick("code2seq", { epochs: 15 }));
  const model = await loadModel(out, { backend: "wasm" });
  onTestFinished(() => model.close());
  const { report, reductions } = await reduce(model, [dataset]);
  expect(report.means.removed).toBeGreaterThan(10);
  const again = await model.predict(reductions.map(({ reduced }) => reduced));
  expect(again.map(({ prediction }) => prediction)).toEqual(reductions.map(({ prediction }) => prediction));
});
