import { join } from "node:path";
import { grouped } from "../src/core/counting.js";
import { openDataset } from "../src/dataset/open-dataset.js";
import type { Holdout } from "../src/dataset/sample.js";
import { DEFAULT_NEAR } from "../src/similarity/near-test.js";
import { allPairs } from "../test/similarity/brute-force.js";
import type { Corpus } from "./corpus.js";
import { datasetFolder, measureMining } from "./measure.js";
import { check, heading, usageLine } from "./report.js";
import { CAPPED } from "./speed.js";

export async function splits({ corpus }: { corpus: Corpus }): Promise<void> {
  heading("Held-out samples with a copy in training, by brute force over the stored tokens");
  const packages = ["storage={name: tokens, punctuation: drop}", "split=file", "include=[io/**, time/**]"];
  const { manifest } = await measureMining(join(corpus.whole, "java.base", "java"), packages);
  const { found, written } = manifest.counts.samples;
  const detail = `(${grouped(written)} of ${grouped(found)} written)`;
  check("java.io and java.time, by file", await countLeaks(datasetFolder), { atMost: 0 }, detail);

  heading("The cost of a split of the whole JDK");
  for (const split of ["false", "file", "project"]) {
    const mined = await measureMining(corpus.whole, [...CAPPED, `split=${split}`]);
    usageLine(`split: ${split}`, mined, JSON.stringify(mined.manifest.holdouts.java));
  }
}

async function countLeaks(folder: string): Promise<number> {
  const samples: (readonly string[])[] = [];
  const read = async (holdout: Holdout): Promise<number> => {
    for await (const { tokens = [] } of openDataset(folder).samples({ holdout })) samples.push(tokens);
    return samples.length;
  };
  const trained = await read("train");
  await read("val");
  await read("test");
  const crossing = allPairs(samples, DEFAULT_NEAR).filter(
    ({ earlier, later }) => earlier < trained && later >= trained,
  );
  return new Set(crossing.map(({ later }) => later)).size;
}
