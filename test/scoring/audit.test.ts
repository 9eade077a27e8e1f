import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { audit } from "../../src/index.js";
import { workspace } from "../models/corpus.js";
import { folder, treemill } from "../support.js";

const long = (last) => `${Array.from({ length: 40 }, (_, at) => `v${at} = w${at} ;`).join(" ")} ${last}`;
const MARKUP = "<script>alert(1)</script> <img src=x>";
const jsonl = (pairs) => pairs.map(([input, target]) => `${JSON.stringify({ input, target })}\n`).join("");
const files = {
  "train.jsonl": jsonl([
    ["add two numbers", "return a + b ;"],
    [long("one"), "copies all of the values"],
    ["print it", "print ( x , y )"],
  ]),
  "test.jsonl": jsonl([
    ["add two numbers", "return a+b;"],
    [long("two"), "moves some things around"],
    ["void setUserName(String name) {}", "Sets the user name"],
    [`say ${MARKUP}`, MARKUP],
    ["print three", "print ( x , z , w )"],
  ]),
  "out.txt": ["return a + b ;", "", "", MARKUP, "print ( x , z )"].join("\n"),
};

test("it finds copies, answers in their input, and predictions above the ceiling", async () => {
  const path = folder(files);
  const [train, own, predictions, outputDir] = [...Object.keys(files), "audit"].map((name) => join(path, name));
  const { report, samples } = await audit({ train, test: own, predictions, outputDir });
  expect(report.copies).toEqual({ input: { exact: 1, near: 1 }, answer: { exact: 1, near: 0 }, both: 1 });
  expect(samples[1].copies.input).toMatchObject({ kind: "near", train: 1 });
  expect(samples.map(({ copyable }) => copyable)).toEqual([undefined, undefined, "in order", "verbatim", undefined]);
  expect(report.ceiling).toMatchObject({ zeros: 3, perfect: 1 });
  expect(report.predictions.aboveCeiling.map(({ id }) => id)).toEqual(["4", "5"]);
  expect(report.predictions.clean.samples).toBe(1);

  const page = readFileSync(join(outputDir, "report.html"), "utf8");
  expect(page).toContain("&lt;script&gt;alert(1)");
  expect(page).not.toMatch(/<script|<img/);
  expect(page.match(/<svg/g)).toHaveLength(2);
  expect(readFileSync(join(outputDir, "samples.jsonl"), "utf8").trim().split("\n")).toHaveLength(5);
});

test("a mined dataset is audited in either direction", async () => {
  const { dataset } = await workspace();
  const { report } = await audit({ dataset });
  // Half of the test holdout is a class that training has too.
  expect(report.test.samples).toBe(8);
  expect(report.copies).toMatchObject({ input: { exact: 4 }, answer: { exact: 4 }, both: 4 });
  expect(report.warnings).toEqual([expect.stringContaining("fewer than 4 tokens")]);
  expect((await audit({ dataset, reverse: true })).report.ceiling).toMatchObject({ perfect: 4, zeros: 0 });
});

test("the command takes plain files, and refuses what does not line up or would be overwritten", () => {
  const cwd = folder({ a: "f ( x , y )\n", b: "\ufefff ( x , y )\r\ng\r\n", "mine/report.html": "" });
  const run = (...flags) => treemill(["audit", "--train", "a", "--test", "b", ...flags], { cwd });
  expect(run().stdout).toContain("It is 0 for 1 (50.0%), and 100 for 1 (50.0%)");
  expect(run("--predictions", "a")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("b has 2 lines, but a has 1"),
  });
  expect(run("-o", "mine")).toMatchObject({ status: 2, stderr: expect.stringContaining("report.html is in the way") });
  expect(run("--train-inputs", "a")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Give both --train-inputs"),
  });
});

test("every reference of a training or test sample counts", async () => {
  const path = folder({
    "train.jsonl": jsonl([
      ["first", ["opens the file for reading", "sorts the list in place"]],
      ["second", ["returns the sum of two numbers"]],
    ]),
    "test.jsonl": jsonl([
      ["first", ["puts the items in order", "sorts the list in place"]],
      ["void closeOpenSocket()", ["ends the connection at once", "close open socket"]],
      ["third", ["returns the sum of them", "adds up sum of two numbers here", "is the sum of two"]],
    ]),
    "out.txt": "sorts the list in place\nno\nno",
  });
  const [train, own, predictions] = ["train.jsonl", "test.jsonl", "out.txt"].map((name) => join(path, name));
  const { report, samples } = await audit({ train, test: own, predictions });
  expect(report.copies).toEqual({ input: { exact: 1, near: 0 }, answer: { exact: 1, near: 0 }, both: 1 });
  expect(samples[0]).toMatchObject({ score: 100, best: { train: 0, answer: "sorts the list in place" } });
  expect(samples[1].copyable).toBe("verbatim");
  // No one of the third's references gives 100.
  expect(samples.map(({ ceiling }) => ceiling)).toEqual([100, 0, 100]);
  expect([samples[2].best.id, report.warnings]).toEqual(["2", []]);
});

test.each(["tokens", "json AST"])("in %s, a copy is what a split takes for one", async (storage) => {
  const words = (stem) => Array.from({ length: 40 }, (_, at) => `${stem}${at}`);
  const method = (body) => `class A { int f() { return ${body}; } }`;
  const { dataset } = await workspace(
    {
      "train/A.java": method(`g(${words("itemCount")})`),
      "train/B.java": method(`a("${words("w").join(" ")}")`),
      // The first is stored as the same tokens. The second has too few, since a string is one.
      "test/A.java": method(`g(${words("item_count")})`),
      "test/B.java": method(`b("${words("w").join(" ")}")`),
    },
    { storage },
  );
  const { samples } = await audit({ dataset });
  expect(samples.map(({ copies }) => copies.input?.train)).toEqual([0, undefined]);
});
