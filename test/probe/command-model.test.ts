import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evaluate, evaluateTransformed, predict } from "../../src/index.js";
import { workspace } from "../models/corpus.js";
import { collect, folder, treemill } from "../support.js";
import { commandModel, fileOf, jsonLines, modelCommand, tableOf } from "./support.js";

test("it is kept running, asked in batches, and asked nothing twice", async () => {
  const { model, requests } = commandModel("echo", { batchSize: 2 });
  const answers = await Promise.all([model.predict(["a", "b", "a", "c"]), model.predict(["c", "é\n"])]);
  expect(answers.flat().map(({ prediction }) => prediction)).toEqual(["a", "b", "a", "c", "c", "é\n"]);
  expect(requests()).toEqual([{ inputs: ["a", "b"] }, { inputs: ["c"] }, { inputs: ["é\n"] }]);
});

test("it gets code as given, with the name masked only where that is the label", async () => {
  const code = "int getSize(int n) { return getSize(n); }";
  const file = fileOf("A.java", `class A { ${code} }`);
  const { model, inputs } = commandModel("echo");
  await collect(predict(model, [file]));
  await evaluate(model, tableOf([{ code, target: "1" }]), { metrics: ["accuracy"] });
  expect(inputs()).toEqual([code]);
  const { predictions } = await evaluate(model, file);
  expect(inputs()[1]).toBe(code.replaceAll("getSize", "METHOD_NAME"));
  expect(predictions).toMatchObject([{ id: "A.java:1:15", reference: "get|size" }]);
});

test("the name is hidden in code that mining would leave out, too", async () => {
  const files = folder({
    code: "Stack(int n) { size = n; }\nint peek() { return peek() }\nint pop() { return pop( }\n",
    names: "Stack\npeek\npop\n",
  });
  const { model, inputs } = commandModel("echo");
  const options = { references: join(files, "names"), label: "function name" };
  const { predictions } = await evaluate(model, join(files, "code"), options);
  expect(inputs()).toEqual(["METHOD_NAME(int n) { size = n; }", "int METHOD_NAME() { return METHOD_NAME() }"]);
  expect(predictions[2]).toMatchObject({ reference: "pop", prediction: "" });
});

test("a docstring that is the answer is hidden from it, and so are comments", async () => {
  const source = folder({ "a.py": 'def area(r):\n    """Gives the area."""\n    return r * r  # the area\n' });
  const { model, inputs } = commandModel("echo");
  const { predictions } = await evaluate(model, source, { label: "docstring" });
  expect(inputs()).toEqual(["def area(r):\n    return r * r"]);
  expect(predictions).toMatchObject([{ reference: "gives|the|area" }]);
});

test("its task is stated or comes from the dataset, and the number of samples picks no metric", async () => {
  const rows = (count) => Array.from({ length: count }, (_, at) => ({ code: `f(${at});`, label: `w${at}` }));
  const metricsOf = async (data, task) =>
    Object.keys((await evaluate(commandModel("echo", { task }).model, data)).metrics);
  for (const count of [3, 300]) {
    await expect(metricsOf(tableOf(rows(count)))).rejects.toThrow("--task classification or --task generation");
    expect(await metricsOf(tableOf(rows(count)), "classification")).toEqual([
      "accuracy",
      "macro-f1",
      "mcc",
      "auc",
      "pr-auc",
    ]);
    expect(await metricsOf(tableOf(rows(count)), "generation")).toEqual(["bleu-conala", "bleu", "chrf", "accuracy"]);
  }
  const classes = await workspace({ "a/A.java": "class A {}", "b/B.java": "class B {}" }, { label: "folder name" });
  expect(await metricsOf(classes.dataset)).toEqual(["accuracy", "macro-f1", "mcc", "auc", "pr-auc"]);
  expect(await metricsOf((await workspace()).dataset)).toContain("f1");
});

test("any object with the interface is a model, and a project's own manifest.json makes no dataset", async () => {
  const model = { description: "constant", predict: async (inputs) => inputs.map(() => ({ prediction: "getSize" })) };
  const source = folder({
    "manifest.json": "{}",
    "A.java": "class A { int getSize() { return 1; } int getAge() { return 2; } }",
  });
  expect((await evaluate(model, source)).metrics).toMatchObject({ accuracy: 50, f1: 75 });
});

test.each(["tokens", "code2seq"])("a dataset of %s gives its code", async (storage) => {
  const { dataset } = await workspace(undefined, { storage });
  const { model, inputs } = commandModel("echo");
  expect((await evaluate(model, dataset)).samples).toBe(8);
  expect(inputs()).toContain("int METHOD_NAME() { return this.colour; }");
});

test.each([
  ["crash", /exited with status 1; its standard error ends: [^]*out of luck/],
  ["hang", /gave no answer in 2 s/],
  ["short", /gave 7 outputs for 8 inputs/],
  ["noise", /not JSON: "Loading weights"/],
  ["latin1", /bytes that are not UTF-8/],
])("a model that answers once and then has a %s is named, and its answers stay", (mode, message) => {
  const cwd = folder({ lines: Array.from({ length: 40 }, (_, at) => `f(${at});\n`).join("") });
  const flags = ["--model-command", modelCommand(mode), "--model-timeout", "2", "-o", "kept.jsonl"];
  for (const command of [
    "evaluate lines --references lines --task generation",
    ...(mode === "crash" ? ["embed lines", "predict lines"] : []),
  ]) {
    expect(treemill([...command.split(" "), ...flags], { cwd })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(message),
    });
    expect(existsSync(join(cwd, "kept.jsonl"))).toBe(false);
    expect(jsonLines(join(cwd, "kept.jsonl.treemill-unfinished", "kept.jsonl"))).toHaveLength(32);
  }
});

test("a program that is missing, and a folder beside a command, are named", () => {
  const data = tableOf([{ code: "f();", target: 1 }]);
  expect(treemill(["predict", data, "--model-command", "no-such-program"]).stderr).toContain("not found");
  const refusal = (message) => ({ status: 2, stderr: expect.stringContaining(message) });
  expect(treemill(["evaluate", "model", data, "--model-command", "true"])).toMatchObject(refusal("and then one input"));
  expect(treemill(["evaluate", data])).toMatchObject(refusal("Give a model and its input"));
});

test("each transformation is scored on the samples that it applies to", async () => {
  const rows = ["void f(int secret) { leak(secret); }", "void f() { leak(secret); }", "void f( {"].map((code) => ({
    code,
    target: 1,
  }));
  const result = await evaluateTransformed(commandModel("planted", { task: "classification" }).model, tableOf(rows), {
    kinds: ["rename-parameter", "insert-log", "loop-exchange"],
  });
  expect(result.transforms).toMatchObject([
    { samples: 1, before: { accuracy: 100 }, after: { accuracy: 0 }, changedPredictions: 1 },
    { samples: 2, before: { accuracy: 100 }, after: { accuracy: 100 } },
    { samples: 0, before: null },
  ]);
  expect(result.skipped).toMatchObject([{ id: "rows.jsonl#3", reason: "syntax error" }]);
});

test("a reference that is code is transformed with its input", () => {
  const lines = fileOf("methods", "int f ( int a ) { return a ; }\n");
  const flags = ["--references", lines, "--transform", "rename-parameter", "--metric", "accuracy"];
  const { stdout } = treemill(["evaluate", lines, "--model-command", modelCommand("echo"), ...flags]);
  expect(stdout).toMatch(/rename-parameter +1 +100\.0 +100\.0 +1/);
});

test("a sample is scored against all its references, which are transformed with it", async () => {
  const code = "int f(int n) { return n; }";
  const table = tableOf([{ code, references: ["int f(int n) { return -n; }", code] }]);
  const options = { kinds: ["rename-parameter"], metrics: ["accuracy"], language: "java" };
  const { transforms } = await evaluateTransformed(commandModel("echo").model, table, options);
  expect(transforms).toMatchObject([{ samples: 1, before: { accuracy: 100 }, after: { accuracy: 100 } }]);
});
