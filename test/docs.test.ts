import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { Ajv } from "ajv";
import { format } from "prettier";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { resolveStudy } from "../src/study/resolve-study.js";
import { studySchema } from "../src/study/study-json-schema.js";
import { configSchema, manifestSchema, metadataSchema } from "../src/index.js";
import { resolveSettings } from "../src/mine/settings/resolve.js";
import { resolveTrainingConfig } from "../src/models/resolve-config.js";
import { languageTable } from "./language-table.js";
import { filesIn, isStudy, pages, read } from "./pages.js";
import { referencePage } from "./reference-page.js";
import { examples, root } from "./support.js";

const isValid = new Ajv({ strictTypes: false }).compile(configSchema());
const isValidStudy = new Ajv({ strictTypes: false }).compile(studySchema());

test("the schema and the reference are up to date (npm run generate)", async () => {
  await expect(`${JSON.stringify(configSchema(), null, 2)}\n`).toMatchFileSnapshot("../config.schema.json");
  await expect(`${JSON.stringify(studySchema(), null, 2)}\n`).toMatchFileSnapshot("../study.schema.json");
  await expect(`${JSON.stringify(manifestSchema(), null, 2)}\n`).toMatchFileSnapshot("../manifest.schema.json");
  await expect(`${JSON.stringify(metadataSchema(), null, 2)}\n`).toMatchFileSnapshot("../metadata.schema.json");
  await expect(referencePage()).toMatchFileSnapshot("../docs/reference/config.md");
});

test("the table of languages is up to date (npm run generate)", async () => {
  const page = "docs/reference/languages.md";
  const table = await format(languageTable(), { parser: "markdown" });
  const generated = /(?<=<!-- `npm run generate` .* -->\n\n)(?:\|.*\n)+/;
  expect(read(page)).toMatch(generated);
  await expect(read(page).replace(generated, () => table)).toMatchFileSnapshot(`../${page}`);
});

test.each(filesIn("configs").filter((file) => !isStudy(file)))("%s fits the schema", (file) => {
  expect(isValid(parse(read(file))), JSON.stringify(isValid.errors)).toBe(true);
});

test.each(["storag: x", "storage: { lenght: 3 }", "filters: [by size]", "label: { mask: some }", "seed: one"])(
  "the schema flags %s",
  (text) => expect(isValid(parse(text))).toBe(false),
);

test.each(["configs", "bench/configs"].flatMap(filesIn).filter(isStudy))("%s is a valid study", async (file) => {
  const study = parse(read(file));
  expect(isValidStudy(study), JSON.stringify(isValidStudy.errors)).toBe(true);
  await resolveStudy({ ...study, inputDir: examples });
});

test.each(["models: [code2seq]", "parsers: [jtd]", "parsers: [{ name: jdt, compress: true }]"])(
  "the study schema flags %s",
  (text) => expect(isValidStudy(parse(text))).toBe(false),
);

test.each(pages)("%s has valid configs", async (page) => {
  for (const [, block] of read(page).matchAll(/```yaml\n([^]*?)```/g)) {
    const config = parse(block);
    if ("parsers" in config) await resolveStudy({ ...config, inputDir: examples, outputDir: "out" });
    else await ("model" in config ? resolveTrainingConfig(config) : resolveSettings(config));
  }
});

const proseOf = (page) => read(page).replace(/```[^]*?```/g, "");

/** The anchors that GitHub gives a page's headings. A repeated heading has its first anchor only. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

/** A page's links within the project, as `path#anchor` from the root. */
const linksOf = (page) =>
  [...proseOf(page).matchAll(/\]\((?!https:)([^)]+)\)/g)].map(([, link]) =>
    link.startsWith("#") ? page + link : join(dirname(page), link),
  );

function isBroken(link) {
  const [path, anchor] = link.split("#");
  return !existsSync(join(root, path)) || (anchor !== undefined && !anchorsOf(path).includes(anchor));
}

test.each(pages)("every link and anchor in %s exists", (page) => {
  expect(linksOf(page).filter(isBroken)).toEqual([]);
});

test.each(pages)("every path of the project that %s names exists", (page) => {
  const named = proseOf(page).matchAll(/`((?:src|test|adapters|grammars|scripts|bench|configs|examples)\/[\w./-]+)`/g);
  // The page on inputs shows patterns for the reader's own code.
  const paths = [...named].map(([, path]) => path).filter((path) => path !== "src/main");
  expect(paths.filter(isBroken)).toEqual([]);
});

test("the architecture page lists the folders of src, in the order that the linter holds", () => {
  const listed = [...read("docs/reference/architecture.md").matchAll(/^\| `src\/(\w+)`/gm)].map(([, name]) => name);
  const folders = readdirSync(join(root, "src")).filter((name) => !name.endsWith(".ts"));
  expect(listed.toSorted()).toEqual(folders.sort());
  expect(listed).toEqual(/const layers = `([^`]*)`/.exec(read(".dependency-cruiser.js"))[1].split(/\s+/));
});

test("every page that the code and the examples name exists", () => {
  const named = ["src", "bench", "configs", "examples", "scripts"]
    .flatMap((place) => readdirSync(join(root, place), { recursive: true }).map((name) => join(place, name)))
    .filter((file) => /\.(ts|js|py|yaml)$/.test(file))
    .flatMap((file) => read(file).match(/docs\/[\w/-]+\.md(#[\w-]+)?/g) ?? []);
  expect(named).toContain("docs/guides/inputs.md");
  expect(named.filter(isBroken)).toEqual([]);
});

test("the README links to every page", () => {
  const linked = linksOf("README.md").map((link) => link.split("#")[0]);
  expect(pages.filter((page) => page !== "README.md" && !linked.includes(page))).toEqual([]);
});
