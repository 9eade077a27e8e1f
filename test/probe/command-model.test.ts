import { join } from "node:path";
import { expect, test } from "vitest";
import { evaluateCommand, evaluateTransformed, predictCommand } from "../../src/index.js";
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
  await collect(predictCommand(model, [file]));
  await evaluateCommand(model, tableOf([{ code, target: "1" }]));
  expect(inputs()).toEqual([code]);
  const samples = [];
  await evaluateCommand(model, file, { onSample: (sample) => samples.push(sample) });
  expect(inputs()[1]).toBe(code.replaceAll("getSize", "METHOD_NAME"));
  expect(samples).toMatchObject([{ id: "A.java:1:15", reference: "get size" }]);
});

test.each(["tokens", "code2seq"])("a dataset of %s gives its code", async (storage) => {
  const { dataset } = await workspace(undefined, { storage });
  const { model, inputs } = commandModel("echo");
  expect((await evaluateCommand(model, dataset)).samples).toBe(8);
  expect(inputs()).toContain("int METHOD_NAME() { return this.colour; }");
});

test.each([
  ["crash", /exited with status 1; its standard error ends: [^]*out of luck/],
  ["hang", /gave no answer in 2 s/],
  ["short", /gave 7 outputs for 8 inputs/],
  ["noise", /not JSON: "Loading weights"/],
])("a model that answers once and then has a %s is named, and its answers stay", (mode, message) => {
  const cwd = folder({ lines: Array.from({ length: 40 }, (_, at) => `f(${at});\n`).join("") });
  const flags = ["--model-command", modelCommand(mode), "--model-timeout", "2", "-o", "kept.jsonl"];
  for (const command of [
    "evaluate lines --references lines",
    ...(mode === "crash" ? ["embed lines", "predict lines"] : []),
  ]) {
    expect(treemill([...command.split(" "), ...flags], { cwd })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(message),
    });
    expect(jsonLines(join(cwd, "kept.jsonl"))).toHaveLength(32);
  }
});

test("a program that is missing, and a folder beside a command, are named", () => {
  const data = tableOf([{ code: "f();", target: 1 }]);
  expect(treemill(["evaluate", data, "--model-command", "no-such-program"]).stderr).toContain("not found");
  expect(treemill(["evaluate", "model", data, "--model-command", "true"]).status).toBe(2);
  expect(treemill(["evaluate", data]).status).toBe(2);
});

test("each transformation is scored on the samples that it applies to", async () => {
  const rows = ["void f(int secret) { leak(secret); }", "void f() { leak(secret); }", "void f( {"].map((code) => ({
    code,
    target: 1,
  }));
  const result = await evaluateTransformed(commandModel("planted").model, tableOf(rows), {
    kinds: ["rename-parameter", "insert-log", "loop-exchange"],
  });
  expect(result.transforms).toMatchObject([
    { samples: 1, before: { accuracy: 100 }, after: { accuracy: 0 }, changedPredictions: 1 },
    { samples: 2, before: { accuracy: 100 }, after: { accuracy: 100 } },
    { samples: 0, before: null },
  ]);
  expect(result.skipped).toMatchObject([{ id: "3", reason: "syntax error" }]);
});

test("a reference that is code is transformed with its input", () => {
  const lines = fileOf("methods", "int f ( int a ) { return a ; }\n");
  const flags = ["--references", lines, "--transform", "rename-parameter", "--metric", "accuracy"];
  const { stdout } = treemill(["evaluate", lines, "--model-command", modelCommand("echo"), ...flags]);
  expect(stdout).toMatch(/rename-parameter +1 +100\.0 +100\.0 +1/);
});
