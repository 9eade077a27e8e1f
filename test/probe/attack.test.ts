import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { attack } from "../../src/index.js";
import { folder, treemill } from "../support.js";
import { commandModel, fileOf, jsonLines, modelCommand, tableOf } from "./support.js";

const VOTES = "int f(int one, int alpha, int two) { int beta = one; int gamma = two; return alpha + beta + gamma; }";

test.each(["random", "importance", "genetic"])("the %s search finds the three names that matter", async (search) => {
  const { model, inputs } = commandModel("votes", { task: "classification" });
  const rows = [
    { code: VOTES, label: "yes" },
    { code: VOTES, label: "no" },
    { code: "int f() { return alpha; }", label: "yes" },
  ];
  const { report, samples } = await attack(model, tableOf(rows), { searches: [search] });
  expect(samples.map(({ outcome }) => outcome)).toEqual(["success", "already wrong", "no site"]);
  expect(samples[0].after.text).not.toMatch(/alpha|beta|gamma/);
  if (search === "importance") expect(samples[0].renamed).toHaveLength(3);
  expect(report.rows).toMatchObject([
    { samples: 3, attacked: 1, successRate: 100, before: expect.closeTo(66.7, 1), after: expect.closeTo(33.3, 1) },
  ]);
  expect(inputs()).toHaveLength(2 + report.rows[0].queries);
});

test("each row is attacked in the language of its column", async () => {
  const rows = Object.entries({
    js: "function f(alpha, beta, gamma) { return alpha + beta + gamma; }",
    Go: "func f(alpha, beta, gamma int) int { return alpha + beta + gamma }",
    php: "function f($alpha, $beta, $gamma) { return $alpha + $beta + $gamma; }",
    ruby: "def f(alpha, beta, gamma) = alpha + beta + gamma",
  }).map(([language, code]) => ({ language, code }));
  const { samples } = await attack(commandModel("votes").model, tableOf(rows));
  expect(samples.map(({ outcome }) => outcome)).toEqual(["success", "success", "success", "success"]);
});

test("out of budget, it gives its best so far and says so", async () => {
  const { samples } = await attack(commandModel("votes").model, tableOf([{ code: VOTES }]), { budget: 8 });
  expect(samples).toMatchObject([{ outcome: "out of budget", queries: 8, renamed: [{ from: "alpha" }] }]);
});

test("key features point to the site, in original and in reduced programs", async () => {
  const rows = ["a", "b", "c"].map((name) => ({ code: `void f(int ${name}, int secret) { g(${name}); leak(); }` }));
  const { report, samples } = await attack(commandModel("planted").model, tableOf(rows), {
    searches: ["key-features"],
    reduced: true,
    candidates: 1,
  });
  expect(report.rows).toMatchObject(["original", "reduced"].map((inputs) => ({ inputs, successes: 3, queries: 3 })));
  expect(samples[3].before.text).toBe("void f(int secret) { leak; }");
});

test("names come from near embeddings, or from a model that fills masks", async () => {
  const data = tableOf([{ code: "void f(int secret) { leak(secret, b); }" }]);
  const namesFrom = fileOf("B.java", "class B { void g(int x, int hidden, int aVeryLongNameIndeed) {} }");
  const newName = async (names, mode, more) => {
    const options = { names: [names], namesModel: commandModel(mode).model, candidates: 1, ...more };
    return (await attack(commandModel("planted").model, data, options)).samples[0].renamed[0].to;
  };
  // The vectors are of the text's length.
  expect(await newName("embedding", "echo", { namesFrom })).toBe("hidden");
  expect(await newName("mask", "fill")).toBe("masks2");
});

test("for text, a success is a fall past the threshold; a reference that is code is renamed too", async () => {
  const { model } = commandModel("echo", { task: "generation" });
  const described = tableOf([{ code: "int f ( int count ) { return count ; }", summary: "return count" }]);
  const outcomeAt = async (threshold) =>
    (await attack(model, described, { metric: "recall", threshold })).samples[0].outcome;
  expect([await outcomeAt(0.5), await outcomeAt(0.6)]).toEqual(["success", "withstood"]);
  const { report } = await attack(model, tableOf([{ buggy: VOTES, fixed: VOTES }]));
  expect(report.rows).toMatchObject([{ attacked: 1, successes: 0 }]);
});

test("the command prints the table, keeps each program, and marks the new names", () => {
  const out = join(folder(), "out");
  const flags = ["--model-command", modelCommand("planted"), "--search", "random,genetic", "-o", out];
  const { stdout } = treemill(["attack", fileOf("a.py", "def f(secret):\n  leak(secret, '<img src=x>')\n"), ...flags]);
  expect(stdout).toMatch(/original +genetic +random +1 +1 +100\.0 +0\.0 +100\.0%/);
  const [{ renamed }] = jsonLines(join(out, "samples.jsonl"));
  const page = readFileSync(join(out, "report.html"), "utf8");
  expect(page).toContain(`leak(<mark>${renamed[0].to}</mark>`);
  expect(page).not.toContain("<img");
});
