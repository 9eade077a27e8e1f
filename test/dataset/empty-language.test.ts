import { join } from "node:path";
import { expect, test } from "vitest";
import { exportDataset, openDataset } from "../../src/index.js";
import { resolveTrainingConfig } from "../../src/models/resolve-config.js";
import { openMinedData } from "../../src/models/training/mined-data.js";
import { sources, workspace } from "../models/corpus.js";
import { collect } from "../support.js";

test("a language with no sample does not count where none is named", async () => {
  const files = { ...sources, "train/a/setup.py": "name = 1\n" };
  const { dataset, scratch } = await workspace(files, { storage: "code2seq" });
  const opened = openDataset(dataset);
  expect(opened.manifest.holdouts.py).toEqual({ train: 0 });
  expect(await collect(opened.samples({ holdout: "train" }))).toHaveLength(16);
  expect(await collect(opened.samples({ language: "py" }))).toEqual([]);

  const { holdouts } = await exportDataset(dataset, { to: "code2seq", output: join(scratch, "export") });
  expect(holdouts.train.written).toBe(16);
  const warnings = [];
  const config = resolveTrainingConfig({ model: "code2seq" });
  const { origin } = await openMinedData(dataset, config, { onWarning: (own) => warnings.push(own) });
  expect([origin.language, warnings]).toEqual(["java", []]);
});
