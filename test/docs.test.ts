import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { Ajv } from "ajv";
import { format } from "prettier";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { resolveStudy } from "../src/study/resolve-study.js";
import { studySchema } from "../src/study/study-json-schema.js";
import { configSchema, openDataset } from "../src/index.js";
import { resolveSettings } from "../src/mine/settings/resolve.js";
import { resolveTrainingConfig } from "../src/models/resolve-config.js";
import { languageTable } from "./language-table.js";
import { referencePage } from "./reference-page.js";
import { examples, folder, isInstalled, root, treemill } from "./support.js";

const read = (name) => readFileSync(join(root, name), "utf8");
const filesIn = (place) => readdirSync(join(root, place)).map((name) => `${place}/${name}`);
const pages = [".", "docs", "docs/guides", "docs/reference"]
  .flatMap(filesIn)
  .filter((file) => file.endsWith(".md"))
  .map((file) => normalize(file));
const isValid = new Ajv({ strictTypes: false }).compile(configSchema());
const isValidStudy = new Ajv({ strictTypes: false }).compile(studySchema());
const isStudy = (file) => "parsers" in parse(read(file));

test("the schema and the reference are up to date (npm run generate)", async () => {
  await expect(`${JSON.stringify(configSchema(), null, 2)}\n`).toMatchFileSnapshot("../config.schema.json");
  await expect(`${JSON.stringify(studySchema(), null, 2)}\n`).toMatchFileSnapshot("../study.schema.json");
  await expect(referencePage()).toMatchFileSnapshot("../docs/reference/config.md");
});

test("the table of languages is up to date (npm run generate)", async () => {
  const page = "docs/reference/languages.md";
  const table = await format(languageTable(), { parser: "markdown" });
  const generated = /(?<=<!-- `npm run generate` .* -->\n\n)(?:\|.*\n)+/;
  expect(read(page)).toMatch(generated);
  await expect(read(page).replace(generated, () => table)).toMatchFileSnapshot(`../${page}`);
});

test("the README's first command prints and writes what it shows", () => {
  const [, command, summary, file, line] =
    /^treemill (mine .*?) +#[^]*?```text\n([^]*?)```\n\n`(.*?)`[^]*?```text\n(.*) \.\.\./m.exec(read("README.md"));
  const cwd = folder();
  cpSync(examples, join(cwd, "examples/java"), { recursive: true });
  expect(treemill(command.split(" "), { cwd }).stdout).toContain(summary);
  expect(readFileSync(join(cwd, file), "utf8").slice(0, line.length)).toBe(line);
});

test("the page of commands lists them all", () => {
  const commands = [...treemill(["--help"]).stdout.matchAll(/^ {2}([a-z]+) \[options\]/gm)].map(([, name]) => name);
  const listed = [...read("docs/reference/commands.md").matchAll(/^\| \[`(\w+)`\]/gm)].map(([, name]) => name);
  expect(listed.sort()).toEqual(commands.sort());
});

test.for(filesIn("configs").filter((file) => !isStudy(file)))(
  "%s fits the schema, and mines",
  async (name, { skip }) => {
    skip(name === "configs/foreign.yaml" && !isInstalled("python3") && !process.env.CI, "python3 is not installed");
    expect(isValid(parse(read(name))), JSON.stringify(isValid.errors)).toBe(true);
    const out = folder();
    const { status, stderr } = treemill(["mine", name, "-o", out], { cwd: root });
    expect(status, stderr).toBe(0);
    await openDataset(out).verify();
  },
);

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
