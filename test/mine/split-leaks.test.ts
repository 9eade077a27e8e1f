import { join } from "node:path";
import { expect, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { DEFAULT_NEAR } from "../../src/similarity/near-test.js";
import { allPairs } from "../similarity/brute-force.js";
import { folder, mined, minedFrom } from "../support.js";

const HOLDOUTS = ["train", "val", "test"];
const storage = { name: "tokens", punctuation: "drop" };
const range = (length) => Array.from({ length }, (_, at) => at);
const rowsFile = (rows) => join(folder({ "rows.json": JSON.stringify(rows) }), "rows.json");
const inClass = (methods) => `class A {\n${methods.join("\n")}\n}`;
const listedCopies = ({ files }) => (files["copies.jsonl"]?.match(/.+/g) ?? []).map((line) => JSON.parse(line));

/** Many are an earlier one after an edit or two, so there are chains whose ends are no copies of each other. */
function methods(seed, count) {
  const random = new Random(seed);
  const word = () => `w${random.below(5000)}`;
  const all = [];
  while (all.length < count) {
    const isNew = all.length === 0 || random.below(3) === 0;
    const words = isNew ? range(2 + random.below(30)).map(word) : [...all[random.below(all.length)]];
    for (let edits = random.below(3); edits > 0; edits--) words[random.below(2) * random.below(words.length)] = word();
    all.push(words);
  }
  const gap = () => [" ", "\n\t", " /* so */ "][random.below(3)];
  return all.map(([name, ...rest]) => `int ${name}() {${gap()}return g(${rest.join(`,${gap()}`)}); }`);
}

/** The pairs of a training sample and a held-out one that are copies, by their tokens as stored or as written. */
async function leaks(result) {
  const samples = [];
  for (const holdout of HOLDOUTS)
    for (const sample of await result.samples({ holdout })) samples.push({ ...sample, isTrain: holdout === "train" });
  const stored = samples.map(({ tokens }) => tokens);
  const written = samples.map(({ code, metadata }) => code.replace("METHOD_NAME", metadata.name).match(/\w+/g));
  return [stored, written]
    .flatMap((tokens) => allPairs(tokens, DEFAULT_NEAR))
    .filter(({ earlier, later }) => samples[earlier].isTrain !== samples[later].isTrain);
}

test.each([
  ["file", null],
  ["file", "near"],
  ["project", null],
  ["project", "exact"],
  ["project", "near"],
])("by %s with deduplicate: %s, no held-out sample has a copy in training", async (split, deduplicate) => {
  const all = methods(1, 400);
  const files = range(100).map((at) => [`p${at % 20}/F${at}.java`, inClass(all.slice(4 * at, 4 * at + 4))]);
  const result = await mined(Object.fromEntries(files), { split, deduplicate, storage });
  expect(await leaks(result)).toEqual([]);
  const { found, written, dropped } = result.counts.samples;
  expect(dropped["exact copy of a held-out sample"] + (dropped["near copy of a held-out sample"] ?? 0)).toBeGreaterThan(
    0,
  );
  expect(listedCopies(result)).toHaveLength(found - written);
  if (!deduplicate) expect(result.manifest.holdouts.java).toMatchObject({ val: 40, test: 40 });
});

test("rows that are copies share a holdout, and none is dropped", async () => {
  const rows = methods(2, 400).map((code, at) => ({ code, language: "java", label: at % 2 }));
  const label = { name: "column", mask: "declaration" };
  const result = await minedFrom(rowsFile(rows), { split: "row", label, storage });
  expect(await leaks(result)).toEqual([]);
  expect([result.counts.samples.written, result.manifest.warnings]).toEqual([400, []]);
  expect(result.manifest.split.groups).toEqual(result.manifest.holdouts.java);
});

const own = (name, last = "0") => `int ${name}() { return g(${range(24).map((at) => name + at)}, ${last}); }`;

test("functions before and after a fix stay together, with the classes in proportion", async () => {
  const rows = range(50).flatMap((at) =>
    [0, 1].map((label) => ({ code: own(`f${at}x`, label), language: "c", label })),
  );
  const result = await minedFrom(rowsFile(rows), { split: true, label: "column" });
  const tested = (await result.samples({ holdout: "test" })).map(({ metadata }) => metadata);
  expect([tested.length, new Set(tested.map(({ name }) => name)).size]).toEqual([10, 5]);
  await expect(minedFrom(rowsFile(rows.slice(0, 4)), { split: true, label: "column" })).rejects.toThrow(
    "the 4 rows are only 2 groups of copies",
  );
});

test("short functions of one rare name stay together if their classes differ, and those of a common name do not", async () => {
  const rowsOf = (nameOf) =>
    range(100).map((at) => ({ code: `int ${nameOf(at)}() { return ${at}; }`, language: "c", label: at % 2 }));
  const config = { split: true, label: "column" };
  const fixes = await minedFrom(rowsFile(rowsOf((at) => `f${at >> 1}`)), config);
  const names = (await fixes.samples({ holdout: "test" })).map(({ metadata }) => metadata.name);
  expect([names.length, new Set(names).size]).toEqual([10, 5]);
  const { manifest } = await minedFrom(rowsFile(rowsOf(() => "main")), config);
  expect(manifest.holdouts.c).toEqual({ train: 80, val: 10, test: 10 });
});

const removal = (at, name) => [
  `void ${name}(int v) { a${at}(); b${at}(v); c${at}(); }`,
  `void ${name === "onClick" ? name : `${name}Again`}(int v) { b${at}(v); }`,
];

test.each([
  ["a common name", () => "onClick"],
  ["a name that the fix changes", (at) => `f${at}`],
])("versions with %s stay together, wherever they are in the table", async (_, nameOf) => {
  const rows = [0, 1].flatMap((label) =>
    range(50).map((at) => ({ code: removal(at, nameOf(at))[label], language: "c", label })),
  );
  const result = await minedFrom(rowsFile(rows), { split: true, label: "column", storage });
  const tested = (await result.samples({ holdout: "test" })).map(({ code }) => /b\d+/.exec(code)[0]);
  expect([tested.length, new Set(tested).size]).toEqual([10, 5]);
});

test("a row whose label is another row's code stays with it, and short labels that recur join nothing", async () => {
  const version = (at, step) => `int f${at}x${step}() { return ${at}; }`;
  const rows = [0, 1].flatMap((step) =>
    range(50).map((at) => ({ code: version(at, step), language: "c", label: step ? "no change" : version(at, 1) })),
  );
  const result = await minedFrom(rowsFile(rows), { split: true, label: { name: "column", normalize: true }, storage });
  const tested = (await result.samples({ holdout: "test" })).map(({ code }) => /f\d+/.exec(code)[0]);
  expect([tested.length, new Set(tested).size]).toEqual([10, 5]);
});

test("classes that are long sentences are split in proportion", async () => {
  const sentence = (stem) =>
    range(30)
      .map((at) => stem + at)
      .join(" ");
  const rows = range(100).map((at) => ({ code: own(`f${at}x`), language: "c", label: sentence("ab"[at % 2]) }));
  const { manifest } = await minedFrom(rowsFile(rows), { split: true, label: "column" });
  expect(manifest.holdouts.c).toEqual({ train: 80, val: 10, test: 10 });
});

test("versions of one library are refused, with advice that works", async () => {
  const files = range(10).flatMap((version) =>
    range(20).map((at) => [`v${version}/F${at}.java`, inClass([own(`f${at}x`, at === version ? "1" : "0")])]),
  );
  const input = folder(Object.fromEntries(files));
  for (const deduplicate of [null, "near"]) {
    await expect(mined(input, { split: true, deduplicate })).rejects.toThrow(
      /The 10 projects share too much code.*leaves 0 in train.*--split file --deduplicate near/,
    );
  }
  const { manifest } = await mined(input, { split: "file", deduplicate: "near" });
  expect(manifest.holdouts.java).toEqual({ train: 16, val: 2, test: 2 });
});

test("a held-out project stays whole, and the copy that another vendors does not train", async () => {
  const library = inClass(range(4).map((at) => own(`lib${at}x`)));
  const files = { "z/Lib.java": library, "z/More.java": inClass([own("more")]), "a/bundled/Lib.java": library };
  files["a/Main.java"] = inClass(range(20).map((at) => own(`main${at}x`)));
  const result = await mined(files, { split: { by: "project", train: 0.8, val: 0 }, deduplicate: "near" });
  expect(result.manifest.holdouts.java).toEqual({ train: 20, test: 5 });
  expect(
    listedCopies(result).map(({ id, copyOf, reason }) => [id.split(":")[0], copyOf.split(":")[0], reason]),
  ).toEqual(Array(4).fill(["a/bundled/Lib.java", "z/Lib.java", "exact copy of a held-out sample"]));
});
