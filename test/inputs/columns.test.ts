// One file gives the same columns, and the same messages, whichever command reads it.
import { join } from "node:path";
import { expect, test } from "vitest";
import { readSource } from "../../src/inputs/read-source.js";
import { parseColumns } from "../../src/cli/column-flag.js";
import { score } from "../../src/index.js";
import { readPairs } from "../../src/inputs/pairs/pair-files.js";
import { folder, minedFrom } from "../support.js";

const saved = (name, content) => join(folder({ [name]: content }), name);
const inC = { parser: { languages: "c" }, storage: "tokens" };
const [ONE, TWO] = ["int one() { return 1 }", "  int two() { return 2 }"];
const clean = `func,target\n${ONE},0\n${TWO},1\n`;
const jsonl = `{"func":"${ONE}","target":0}\n{"func":"${TWO}","target":1}\n`;

test.each([
  ["clean.csv", clean],
  ["windows.csv", `\ufeff${clean.replaceAll("\n", "\r\n")}`],
  ["semicolons.csv", clean.replaceAll(",", ";").replace("func;target", " FUNC ; Target")],
  ["titles.csv", `Functions\nSource,GitHub\n\n${clean},\n\n`],
  ["spaced.csv", clean.replaceAll(",", ", ")],
  ["rows.jsonl", jsonl],
  ["rows.txt", jsonl],
])("%s gives mining, training and scoring the same cells", async (name, content) => {
  const path = saved(name, content);
  const mined = await minedFrom({ path, code: "func", label: "target" }, inC);
  expect(await mined.labels()).toEqual(["0", "1"]);
  for (const columns of [{}, { input: "func", reference: "target" }]) {
    const { inputs, references } = await readPairs(path, undefined, { columns });
    expect([inputs, references.map((label) => label.trim())]).toEqual([
      [ONE, TWO],
      ["0", "1"],
    ]);
  }
  const scored = await score({ metrics: ["accuracy"], predictions: [["0", "0"]], references: path });
  expect(scored.metrics.accuracy).toBe(50);
});

test("a missing column gets the same message from mining and from training", async () => {
  const path = saved("rows.csv", `My functions\n\n${clean}`);
  const message = (role) =>
    `rows.csv has no column "body". It has: "func", "target". Name one with --column ${role}=NAME.`;
  await expect(minedFrom({ path, code: "body" }, inC)).rejects.toThrow(message("code"));
  await expect(readPairs(path, undefined, { columns: { input: "body" } })).rejects.toThrow(message("input"));
});

test("of several names with commas between, each row takes the first that it has filled", async () => {
  const path = saved("rows.csv", `code,reviewed,guessed\n${ONE},a,b\n${TWO}, ,c\n`);
  expect(await (await minedFrom({ path, label: "Reviewed,guessed" }, inC)).labels()).toEqual(["a", "c"]);
  const { references } = await readPairs(path, undefined, { columns: { reference: "Reviewed,guessed" } });
  expect(references).toEqual(["a", "c"]);
});

test("a row whose cells are usual names of columns is not taken for the header", async () => {
  const path = saved("names.csv", "pred,label\ntarget,target\nreference,output\nsize,length\nrun,run\n");
  const { samples, metrics } = await score({ metrics: ["accuracy"], predictions: [path] });
  expect([samples, metrics.accuracy]).toEqual([4, 50]);
});

test("pairs have the holdouts that mining gives their rows", async () => {
  const path = saved("rows.csv", `code,label,Holdout\n${ONE},0,dev\n${TWO},1, TRAIN\n`);
  expect((await minedFrom({ path, label: "label" }, inC)).manifest.holdouts.c).toEqual({ train: 1, val: 1 });
  expect((await readPairs(path, undefined)).holdouts).toEqual(["val", "train"]);
});

test("--column takes mining's word for a role or a model's, and one name for each role", () => {
  expect(parseColumns(["code=a", "Label=b"], ["input", "reference"])).toEqual({ input: "a", reference: "b" });
  expect(parseColumns(["input=a", "reference=b"], ["code", "label"])).toEqual({ code: "a", label: "b" });
  expect(() => parseColumns(["code=a", "input=b"], ["code"])).toThrow('names both "a" and "b" for the code');
  expect(() => parseColumns(["code=a"], ["prediction", "id"])).toThrow("The roles are: prediction, id.");
});

test("windows-1252 source is not read as ISO 8859-1", () => {
  expect(readSource({ file: "A.java", content: Buffer.of(0x80, 0x9c, 0xe9) }, "cp1252").text).toBe("€œé");
});
