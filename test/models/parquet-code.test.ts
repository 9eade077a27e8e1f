import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evaluate, loadModel, train } from "../../src/index.js";
import { resolveTrainingConfig } from "../../src/models/resolve-config.js";
import { openMinedData } from "../../src/models/training/mined-data.js";
import { forEachSample } from "../../src/models/training/training-data.js";
import { classesIn, sources, workspace } from "./corpus.js";

async function samplesOf(dataset, options = {}) {
  const data = await openMinedData(dataset, resolveTrainingConfig({ model: "huggingface:x", ...options }), {});
  const found = { train: [], val: [] };
  for (const name of Object.keys(found))
    await forEachSample(data[name], {}, ({ label, code }) => found[name].push({ label, code }));
  return found;
}

test("a validation share of parquet gives the code that tokens gives, and a changed byte is found", async () => {
  const files = { ...classesIn("a"), ...classesIn("copies") };
  const [table, lines] = [
    await workspace(files, { storage: "parquet" }),
    await workspace(files, { storage: "tokens" }),
  ];
  const samples = await samplesOf(table.dataset, { validationShare: 0.1 });
  expect(samples).toEqual(await samplesOf(lines.dataset, { validationShare: 0.1 }));
  expect([samples.train.length, samples.val.length]).toEqual([24, 4]);
  expect(samples.val[0].code).toContain("METHOD_NAME");

  const file = join(table.dataset, "java/data/samples.parquet");
  writeFileSync(file, readFileSync(file).fill(0, 50, 54));
  await expect(samplesOf(table.dataset, { validationShare: 0.1 })).rejects.toThrow("samples.parquet has changed");
});

test("a reversed model learns the code of parquet", async () => {
  const { dataset, out } = await workspace(sources, { storage: "parquet" });
  await train(dataset, out, { model: "retrieval", vectors: "tfidf", reverse: true });
  const model = await loadModel(out);
  const { metrics } = await evaluate(model, dataset, { holdout: "val", metrics: ["accuracy"] });
  expect((await model.predict(["getSize"]))[0].prediction).toBe("int METHOD_NAME() { return this.size; }");
  await model.close();
  expect(metrics.accuracy).toBe(100);
});

test("parquet of a format that has no code is not taken for code", async () => {
  const { dataset } = await workspace(sources, { storage: "parquet" });
  const file = join(dataset, "manifest.json");
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), formatVersion: 3 }));
  await expect(samplesOf(dataset)).rejects.toThrow('reads the storage "tokens", but');
});
