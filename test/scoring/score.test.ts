import { linkSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { score } from "../../src/index.js";
import { contents, folder, treemill } from "../support.js";

const references = ["return a + b ;", "close the open file", "x = f ( y , z ) ;"];
const predictions = ["return a + b ;", "", "x = f ( y ) ;"];
const metrics = ["bleu", "chrf", "accuracy", "f1"];
const lines = (texts, end = "\n") => texts.map((text) => text + end).join("");
const jsonl = (rows) => lines(rows.map((row) => JSON.stringify(row)));

function scored(files, options = {}) {
  const path = folder(files);
  const [own, expected] = Object.keys(files).map((name) => join(path, name));
  return score({ metrics, predictions: [own], references: expected, ...options });
}

test.each(
  Object.entries({
    "plain lines": { p: lines(predictions), r: lines(references) },
    "a BOM and CRLF": { p: `\ufeff${lines(predictions, "\r\n")}`, r: `\ufeff${lines(references, "\r\n")}` },
    "no last line break, and blank lines at the end": { p: predictions.join("\n"), r: `${lines(references)}\n\n` },
    gzip: { "p.txt.gz": gzipSync(lines(predictions)), r: lines(references) },
    "ids in another order": {
      p: lines(predictions.map((text, at) => `${at}\t${text}`).reverse()),
      r: lines(references.map((text, at) => `${at}\t${text}`)),
    },
    JSONL: {
      "p.jsonl": jsonl(predictions.map((prediction, id) => ({ id, prediction })).reverse()),
      "r.json": jsonl(references.map((Target, id) => ({ id, Target }))),
    },
    "a JSON list": { "p.json": JSON.stringify(predictions), r: lines(references) },
    "one table with both": {
      "p.csv": lines(["Prediction;Reference", ...predictions.map((text, at) => `"${text}";"${references[at]}"`)]),
    },
  }),
)("%s gives the texts' own scores", async (_, files) => {
  const expected = await score({ metrics, predictions: [predictions], references });
  expect(expected.metrics.accuracy).toBeCloseTo(100 / 3, 9);
  expect((await scored(files)).metrics).toEqual(expected.metrics);
});

test.each([
  [{ p: "a\nb\n", r: "a\nb\nc\n" }, /r has 3 lines, but .*p has 2 lines/],
  [{ p: "0\ta\n7\tb\n", r: "0\ta\n1\tb\n" }, /p lacks the id "1"/],
  [{ p: "0\ta\n1\tb\n2\tc\n", r: "0\ta\n1\tb\n" }, /r lacks the id "2"/],
  [{ p: "1\ta\n0\tb\n0\tc\n", r: "0\ta\n1\tb\n" }, /has the id "0" twice/],
  [{ "p.jsonl": '{"prediction":"a"}\n{"predi\n', r: "a\nb\n" }, /line 2/],
  [{ "p.jsonl": '{"mine":"a"}\n', r: "a\n" }, /It has: "mine"\. Name one with --column prediction=NAME/],
  [{ p: "", r: "" }, /is empty/],
  [{ p: "a\n" }, /holds no references/],
])("%j is refused", async (files, message) => {
  await expect(scored(files)).rejects.toThrow(message);
});

// Past 5,000 samples, groups are drawn.
test.each([2000, 40_000])("of %i samples, the interval is as wide as theory says", async (samples) => {
  const random = new Random(1);
  const own = Array.from({ length: samples }, () => (random.fraction() < 0.3 ? "right" : "wrong"));
  const { runs } = await score({ metrics: ["accuracy"], predictions: [own], references: own.map(() => "right") });
  const [low, high] = runs[0].intervals.accuracy;
  expect((high - low) / (2 * 196 * Math.sqrt(0.21 / samples))).toBeCloseTo(1, 0.7);
  expect(runs[0].zeros.accuracy).toBeCloseTo(100 - runs[0].metrics.accuracy, 9);
});

test("runs are compared on the same resamples, and repeats have a spread", async () => {
  const rightOn = (count) => Array.from({ length: 200 }, (_, at) => (at < count ? "right" : "wrong"));
  const runs = Object.entries({ old: [100, 102], new: [110, 114] }).flatMap(([model, counts]) =>
    counts.map((count) => ({ model, run: rightOn(count) })),
  );
  const result = await score({ metrics: ["accuracy"], predictions: runs, references: rightOn(200) });
  expect(result.spreads).toMatchObject([
    { model: "old", mean: 50.5, least: 50, most: 51 },
    { model: "new", mean: 56, deviation: Math.SQRT2 },
  ]);
  // The runs' own intervals overlap, so only pairing tells them apart.
  expect(result.runs[0].intervals.accuracy[1]).toBeGreaterThan(result.runs[3].intervals.accuracy[0]);
  const [{ difference, interval, wins }] = result.comparisons;
  expect(difference).toBe(-5.5);
  expect(interval[1]).toBeLessThan(0);
  expect(wins).toBeLessThan(1);
});

test("the command prints a table or JSON, keeps each sample's scores, and writes nothing on an error", () => {
  const cwd = folder({ "a.txt": lines(predictions), "b.txt": lines(references), "short.txt": "a\n" });
  const run = (...flags) => treemill(["score", "--references", "b.txt", "--metric", ...flags], { cwd });
  const { stdout } = run("chrf", "accuracy", "--predictions", "a.txt", "b.txt", "-o", "each.jsonl");
  expect(stdout).toMatch(/accuracy +33\.33 .* 66\.7%/);
  expect(stdout).toMatch(/accuracy: a\.txt - b\.txt +-66\.67/);
  const each = readFileSync(join(cwd, "each.jsonl"), "utf8").split("\n");
  expect(JSON.parse(each[2])).toEqual({ id: "2", run: "a.txt", chrf: 0, accuracy: 0 });
  expect(JSON.parse(run("bleu", "--predictions", "b.txt", "--json").stdout).metrics.bleu).toBeCloseTo(100, 9);
  expect(run("bleu", "--predictions", "a.txt", "short.txt")).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("short.txt has 1 line"),
  });
  expect(run("blue", "--predictions", "a.txt")).toMatchObject({ status: 2, stderr: expect.stringContaining('"bleu"') });
});

test("-o replaces earlier scores, but neither an input nor any other file", () => {
  const files = { "a.txt": lines(predictions), "ref.txt": lines(references), "notes.jsonl": '{"id":1,"run":2}\n' };
  const cwd = folder(files);
  linkSync(join(cwd, "ref.txt"), join(cwd, "link.txt"));
  const run = (output, metric = "bleu") =>
    treemill(["score", "--metric", metric, "--predictions", "m=a.txt", "--references", "ref.txt", "-o", output], {
      cwd,
    });
  for (const [output, message] of [
    ["ref.txt", "overlaps the input ref.txt"],
    ["link.txt", "overlaps the input ref.txt"],
    ["./a.txt", "overlaps the input a.txt"],
    ["notes.jsonl", "treemill did not write it"],
  ]) {
    expect(run(output)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
  }
  expect(contents(cwd)).toEqual({ ...files, "link.txt": files["ref.txt"] });
  expect([run("each.jsonl").status, run("each.jsonl", "accuracy").status]).toEqual([0, 0]);
  expect(contents(cwd)["each.jsonl"]).toMatch(/^\{"id":"1","run":"a.txt","accuracy":100\}\n/);
});

test("a misspelled id column is refused, and the rows are not matched by place instead", async () => {
  const files = {
    "p.jsonl": jsonl([
      { key: 1, pred: "b" },
      { key: 0, pred: "a" },
    ]),
    r: "0\ta\n1\tb\n",
  };
  expect((await scored(files, { columns: { id: "key" } })).metrics.accuracy).toBe(100);
  await expect(scored(files, { columns: { id: "kye" } })).rejects.toThrow('has no column "kye"');
});

test("a row that lacks its prediction or reference is counted in a warning", async () => {
  const warnings = [];
  const rows = [{ prediction: "a", reference: "a" }, { reference: "b" }, { prediction: "c" }];
  const result = await scored({ "p.jsonl": jsonl(rows) }, { onWarning: (warning) => warnings.push(warning) });
  expect(result.samples).toBe(3);
  expect(warnings).toEqual([
    expect.stringMatching(/^Empty references in .*p\.jsonl: 1 of 3\./),
    expect.stringMatching(/^Empty predictions in .*p\.jsonl: 1 of 3\./),
  ]);
});
