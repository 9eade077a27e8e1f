import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { merge, mine, mineShard } from "../../src/index.js";
import { folder } from "../support.js";
import { datasetIn, EVERY_STORAGE, inputKinds, MOST_STORAGES, plainDataset, stoppingAfter } from "./support.js";

// Ten batches or more, so that some of eight shards get two.
const SOURCES = 1200;

const cases = [
  ["folder", { storage: EVERY_STORAGE }],
  ["folder", { storage: EVERY_STORAGE, split: "project", deduplicate: "near", gzip: true }],
  ["folder with holdouts", { deduplicate: "exact", storage: { name: "code2vec", maxTokens: 50, maxPaths: 50 } }],
  ["zip", { label: "folder name", storage: { name: "code2seq", nodesToNumbers: true, maxPathContextsPerEntity: 20 } }],
  ["tar with holdouts", { gzip: true }],
  ["csv", { split: "row", deduplicate: "near" }],
  ["jsonl with holdouts and a bad row", {}],
  ["parquet", { split: "project" }],
  ["files, an archive and a table", { deduplicate: "exact" }],
];

describe.each(cases.map(([kind, config]) => [kind, Object.keys(config).join(", "), config]))(
  "%s (%s)",
  (kind, _, own) => {
    test("gives a plain run's bytes when it is resumed, and when it is merged from 1, 3 and 8 shards", async () => {
      const config = { input: await inputKinds[kind](SOURCES), storage: MOST_STORAGES, ...own };
      const expected = await plainDataset(config);
      const { counts } = expected["manifest.json"];
      expect(counts.samples.written).toBeGreaterThan(SOURCES / 4);
      if (own.deduplicate) expect(Object.keys(counts.samples.dropped).join()).toMatch(/copy/);

      const resumed = { ...config, outputDir: folder(), numOfThreads: 1 };
      for (const count of [200, 700])
        await expect(mine(resumed, stoppingAfter(count, { resume: true }))).rejects.toThrow(/abort/);
      const starts = [];
      await mine({ ...resumed, numOfThreads: 2 }, { resume: true, onProgress: ({ files }) => starts.push(files) });
      expect(starts[0]).toBeGreaterThanOrEqual(700);
      expect(datasetIn(resumed.outputDir)).toEqual(expected);

      for (const count of [1, 3, 8]) {
        const outputDir = folder();
        for (let index = 0; index < count; index++)
          await mineShard({ ...config, outputDir, numOfThreads: 1 }, { index, count });
        await merge([outputDir], join(outputDir, "merged"));
        expect(datasetIn(join(outputDir, "merged")), `${count} shards`).toEqual(expected);
      }
    });
  },
);
