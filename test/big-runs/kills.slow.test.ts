import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { stringify } from "yaml";
import { Random } from "../../src/core/random.js";
import { merge, mineShard, openDataset } from "../../src/index.js";
import { folder } from "../support.js";
import { datasetIn, inputKinds, MOST_STORAGES, started } from "./support.js";

const SOURCES = 3000;

/**
 * Runs a command to its end, over and over, and kills it at random moments. The seed fixes how long each attempt lives,
 * as a share of an unbroken run from when it takes its folder. `locked` is the file that shows this.
 */
async function killAndResume(args, { seed, locked, leastKills = 8, finish = (out) => out }) {
  const random = new Random(seed);
  async function attempt(out, milliseconds) {
    const run = started([...args, "-o", out, "--resume", "--checkpoint-seconds", "0.02"]);
    const owner = join(out, locked);
    const hasEnded = () => run.child.exitCode !== null;
    await vi.waitUntil(() => hasEnded() || ownerOf(owner) === run.child.pid, { timeout: 60_000, interval: 2 });
    const startTime = performance.now();
    if (milliseconds !== undefined && !(await Promise.race([run, sleep(milliseconds)])))
      run.child.kill(["SIGKILL", "SIGKILL", "SIGINT", "SIGTERM"][random.below(4)]);
    return { ...(await run), lifetime: performance.now() - startTime };
  }

  const unbroken = folder();
  const { status, stderr, lifetime } = await attempt(unbroken);
  expect(status, stderr).toBe(0);
  const expected = datasetIn(await finish(unbroken));
  for (let kills = 0; kills < leastKills;) {
    const out = folder();
    for (let tries = 0; ; tries++, kills++) {
      // Ever longer, so that it ends.
      const { status, signal, stderr } = await attempt(out, random.fraction() * lifetime * (0.3 + 0.05 * tries));
      expect(stderr).not.toMatch(/damaged|error/);
      if (existsSync(join(out, "manifest.json"))) await openDataset(out).verify();
      if (signal) continue;
      expect(status, stderr).toBe(0);
      break;
    }
    expect(datasetIn(await finish(out))).toEqual(expected);
  }
}

function ownerOf(file) {
  try {
    return parseInt(readFileSync(file, "utf8"));
  } catch {
    return undefined;
  }
}

function configFile(config) {
  const file = join(folder(), "config.yaml");
  writeFileSync(file, stringify({ input: inputKinds.folder(SOURCES), storage: MOST_STORAGES, ...config }));
  return file;
}

const locked = "treemill-unfinished/treemill-lock";

test("a run that is killed at 20 random moments or more ends with a plain run's bytes", async () => {
  await killAndResume(["mine", configFile({})], { seed: 1, locked, leastKills: 20 });
});

test("so does one that splits, drops copies and packs", async () => {
  const config = configFile({ split: "project", deduplicate: "near", gzip: true });
  await killAndResume(["mine", config], { seed: 2, locked });
});

test("so does a shard", async () => {
  const finish = async (out) => (await merge([out], folder())).outputDir;
  const args = ["mine", configFile({ deduplicate: "exact", storage: "code2vec" }), "--shard", "0/1"];
  await killAndResume(args, { seed: 3, locked: "shard-0-of-1/treemill-unfinished/treemill-lock", finish });
});

test("so does a merge", async () => {
  const config = { input: inputKinds.folder(SOURCES), outputDir: folder(), storage: MOST_STORAGES, split: "file" };
  for (const index of [0, 1, 2]) await mineShard(config, { index, count: 3 });
  await killAndResume(["merge", config.outputDir], { seed: 4, locked });
});
