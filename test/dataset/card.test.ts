import { appendFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { publicConfig } from "../../src/dataset/card/public-config.js";
import { manifestSchema, metadataSchema, mine, openDataset } from "../../src/index.js";
import { collect, csv, folder, mined, minedFrom, root } from "../support.js";

const source = { "A.java": "class A { int f() { return 1; } }" };
const cardIn = (dataset) => readFileSync(join(dataset, "README.md"), "utf8");

test("a card names its input and its counts, but no folder and no number of threads", async () => {
  const cards = [];
  for (const numOfThreads of [1, 2]) {
    const input = join(folder({ "private/shop/A.java": source["A.java"] }), "private/shop");
    cards.push(cardIn((await minedFrom(input, { numOfThreads })).outputDir));
  }
  expect(cards[1]).toBe(cards[0]);
  expect(cards[0]).toMatch(/\| java \| 1 \|[^]*java\/data\/path_contexts\.c2s[^]*input:\n {2}- shop\n[^]*written: 1\n/);
  expect(cards[0]).not.toMatch(/private|treemill-test/);
});

test("paths are cut to their last names wherever a config has them", () => {
  const config = {
    input: ["/home/ann/a b/shop/", "work/ann/x.zip", { path: "C:\\Users\\ann\\rows.csv", code: "a/b" }],
    plugins: ["../ann/steps.js"],
    exclude: ["/src/gen"],
    parser: { command: 'python3 /home/ann/p.py --data="/home/ann b/d" ~/ann/e', grammar: ["/home/ann b/G.g4"] },
  };
  expect(publicConfig(config)).toEqual({
    input: ["shop", "x.zip", { path: "rows.csv", code: "a/b" }],
    plugins: ["steps.js"],
    exclude: ["/src/gen"],
    parser: { command: 'python3 p.py --data="d" e', grammar: ["G.g4"] },
  });
});

test("a user's text stays in the card's header and code blocks", async () => {
  const name = "x\n---\n````\n<img src=x>";
  const table = join(
    folder({ "rows.csv": csv([{ code: "void f() { g(); }", language: "java", [name]: 1 }]) }),
    "rows.csv",
  );
  const card = cardIn((await minedFrom(table, { carry: [name] })).outputDir);
  const prose = card.replace(/^---\n[^]*?\n---\n/, "").replace(/^(`{3,})\w+\n[^]*?^ {0,3}\1`*$/gm, "");
  expect([card.split("<img").length, prose.includes("<img")]).toEqual([3, false]);
});

test("an edited card leaves the dataset whole, and is not overwritten", async () => {
  const input = folder(source);
  const { outputDir } = await mined(input, { storage: ["tokens", "parquet"] });
  appendFileSync(join(outputDir, "README.md"), "My notes.");
  await openDataset(outputDir).verify();
  const again = () => mine({ input, outputDir, numOfThreads: 1 }, { force: true });
  await expect(again()).rejects.toThrow(/README.md is in the way/);
  rmSync(join(outputDir, "README.md"));
  await again();
  expect(readdirSync(outputDir)).toEqual(["README.md", "java", "manifest.json", "skipped.jsonl"]);
});

test("the JSON Schemas fit new datasets and those of every format, and flag what does not", async () => {
  const ajv = new Ajv();
  const [isManifest, isMetadata] = [ajv.compile(manifestSchema()), ajv.compile(metadataSchema())];
  const rows = ["void f(int) { g(); }", "int a = ;", "int h() { return 1; }"].map((code, at) => ({
    code,
    label: at % 2,
    cwe: "",
  }));
  const table = join(folder({ "rows.csv": csv(rows) }), "rows.csv");
  const config = {
    carry: ["cwe"],
    split: "row",
    parser: { languages: ["c"] },
    storage: { maxPathContextsPerEntity: 1 },
  };
  const fixtures = readdirSync(join(root, "test/fixtures")).filter((name) => name.startsWith("format-"));
  const keys = new Set();
  for (const path of [
    (await minedFrom(table, config)).outputDir,
    ...fixtures.map((name) => join(root, "test/fixtures", name)),
  ]) {
    const dataset = openDataset(path);
    const { manifest } = dataset;
    expect(isManifest(manifest), ajv.errorsText(isManifest.errors)).toBe(true);
    expect(isManifest({ ...manifest, unit: "class" })).toBe(false);
    const [[language, counts]] = Object.entries(manifest.holdouts);
    for (const holdout of Object.keys(counts)) {
      const part = { storage: manifest.storages[0].config.name, language, holdout };
      for (const { metadata } of await collect(dataset.samples(part))) {
        expect(isMetadata(metadata), ajv.errorsText(isMetadata.errors)).toBe(true);
        expect(isMetadata({ ...metadata, range: undefined })).toBe(false);
        for (const key of Object.keys(metadata)) keys.add(key);
      }
    }
    for (const key of Object.keys(manifest)) keys.add(key);
  }
  const described = [manifestSchema(), metadataSchema()].flatMap(({ properties }) => Object.keys(properties));
  expect(described.filter((key) => !keys.has(key))).toEqual([]);
});
