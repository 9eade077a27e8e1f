import { join } from "node:path";
import { expect, test } from "vitest";
import { merge, mine, mineShard, openDataset } from "../../src/index.js";
import { planBatches } from "../../src/mine/batches.js";
import { openInputs } from "../../src/mine/open-inputs.js";
import { mineInOrder } from "../../src/mine/pool.js";
import { resolveConfig } from "../../src/mine/settings/resolve.js";
import { loadSteps } from "../../src/mine/steps.js";
import { folder } from "../support.js";
import { stoppingAfter } from "./support.js";

const DEPTH = 70;
const word = (number) => String.fromCharCode(97 + (number % 26), 97 + Math.floor(number / 26));
const names = Array.from({ length: DEPTH }, (_, level) => `f${word(level)}`);
// Each of the nested functions repeats the megabyte in the innermost.
const nested = `${names.map((name) => `function ${name}() {\n`).join("")}return "${"x".repeat(1e6)}";${"\n}".repeat(DEPTH)}`;
const files = {
  "a.js": `function before() { return 1; }\nfunction ${names.at(-1)}() { return "${"x".repeat(1e6)}"; }`,
  "b.js": nested,
  "c.js": "function after() { return 2; }",
};
const newConfig = () => ({ input: folder(files), storage: ["json AST", "code2vec"] });
const labels = ["before", names.at(-1), ...names, "after"];

async function labelsIn(outputDir, storage) {
  const found = [];
  for await (const { label } of openDataset(outputDir).samples({ storage })) found.push(label);
  return found;
}

test("a file's output leaves the worker in parts", async () => {
  const resolved = await resolveConfig({ ...newConfig(), outputDir: folder() });
  const inputs = await openInputs(resolved, await loadSteps(resolved));
  const sizes = [];
  for await (const [, { chunks }] of mineInOrder(planBatches(inputs), resolved, { threads: 2 }))
    sizes.push(chunks[0].bytes.length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeGreaterThan(70e6);
  expect(Math.max(...sizes)).toBeLessThan(36e6);
});

test.each([
  ["", {}, labels],
  ["and a copy in the last part", { deduplicate: "exact", gzip: true }, labels.toSpliced(-2, 1)],
])("plain, resumed and merged runs agree, with a file in parts %s", async (_, own, expected) => {
  const config = newConfig();
  const plain = await mine({ ...config, ...own, outputDir: folder() });
  expect(plain.manifest.counts.files).toMatchObject({ found: 3, parsed: 3 });
  expect(plain.manifest.counts.samples).toMatchObject({ found: labels.length, written: expected.length });
  for (const storage of config.storage) expect(await labelsIn(plain.outputDir, storage)).toEqual(expected);

  const resumed = { ...config, ...own, outputDir: folder(), numOfThreads: 1 };
  await expect(mine(resumed, stoppingAfter(2))).rejects.toThrow(/abort/);
  expect((await mine(resumed, { resume: true })).manifest.checksums).toEqual(plain.manifest.checksums);
  expect((await mine(resumed, { resume: true })).wasFinished).toBe(true);

  const outputDir = folder();
  for (const index of [0, 1]) await mineShard({ ...config, ...own, outputDir }, { index, count: 2 });
  const merged = await merge([outputDir], join(outputDir, "merged"));
  expect(merged.manifest.checksums).toEqual(plain.manifest.checksums);
});
