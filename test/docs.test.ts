import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { configSchema, openDataset } from "../src/index.js";
import { resolveSettings } from "../src/mine/config/resolve.js";
import { resolveTrainingConfig } from "../src/models/config.js";
import { referencePage } from "./reference-page.js";
import { folder, isInstalled, root, treemill } from "./support.js";

const read = (name) => readFileSync(join(root, name), "utf8");
const pages = ["README.md", ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)];
const isValid = new Ajv({ strictTypes: false }).compile(configSchema());

test("the schema and the reference are up to date (npm run generate)", async () => {
  await expect(`${JSON.stringify(configSchema(), null, 2)}\n`).toMatchFileSnapshot("../config.schema.json");
  await expect(referencePage()).toMatchFileSnapshot("../docs/reference.md");
});

test.for(readdirSync(join(root, "configs")))("configs/%s fits the schema, and mines", async (name, { skip }) => {
  skip(name === "foreign.yaml" && !isInstalled("python3") && !process.env.CI, "python3 is not installed");
  expect(isValid(parse(read(`configs/${name}`))), JSON.stringify(isValid.errors)).toBe(true);
  const out = folder();
  const { status, stderr } = treemill(["mine", `configs/${name}`, "-o", out], { cwd: root });
  expect(status, stderr).toBe(0);
  await openDataset(out).verify();
});

test.each(["storag: x", "storage: { lenght: 3 }", "filters: [by size]", "label: { mask: none }", "seed: one"])(
  "the schema flags %s",
  (text) => expect(isValid(parse(text))).toBe(false),
);

test.each(pages)("%s has valid configs and links", async (page) => {
  const text = read(page);
  for (const [, block] of text.matchAll(/```yaml\n([^]*?)```/g)) {
    const config = parse(block);
    await ("model" in config ? resolveTrainingConfig(config) : resolveSettings(config));
  }
  const links = [...text.matchAll(/\]\((?!https:|#)([^)#]+)/g)].map(([, link]) => link);
  expect(links.filter((link) => !existsSync(join(root, dirname(page), link)))).toEqual([]);
});
