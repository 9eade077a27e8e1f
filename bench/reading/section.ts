// How fast one DataLoader worker of the Python package gives batches, and in how much memory.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { grouped } from "../../src/core/counting.js";
import { packageRoot } from "../../src/core/package.js";
import type { Corpus } from "../corpus.js";
import { datasetFolder, measure, measureMining, stdoutFile } from "../measure.js";
import { check, heading, line } from "../report.js";

interface Epoch {
  readonly samples: number;
  /** Contexts or nodes. */
  readonly meanSize: number;
  readonly vocabularySeconds: number;
  readonly workerSeconds: number;
  readonly workerMegabytes: number;
}

const CAPPED = "storage.maxPathContextsPerEntity=200";
/** Trees this large have 200 contexts or more. */
const ONLY_LARGE = "filters=[{name: by tree size, minTreeSize: 90}]";

const speedOf = ({ samples, workerSeconds }: Epoch): number => Math.round(samples / workerSeconds);

export async function reading({ benchmark, whole }: Corpus, python: string): Promise<void> {
  async function read(name: string, storage: string): Promise<Epoch> {
    const env = { PYTHONPATH: join(packageRoot, "python", "src"), OMP_NUM_THREADS: "1" };
    await measure([python, join(import.meta.dirname, "epoch.py"), datasetFolder, storage], env);
    const epoch = JSON.parse(readFileSync(stdoutFile, "utf8")) as Epoch;
    const size = `${grouped(epoch.samples)} samples of size ${epoch.meanSize.toFixed(0)}`;
    const vocabularies = `vocabularies in ${epoch.vocabularySeconds.toFixed(1)} s`;
    line(name, `${grouped(speedOf(epoch))} a second, ${epoch.workerMegabytes.toFixed(0)} MB; ${size}; ${vocabularies}`);
    return epoch;
  }
  async function readPaths(name: string, corpus: string, settings: readonly string[]): Promise<Epoch> {
    await measureMining(corpus, settings);
    return read(name, "code2seq");
  }

  heading("One DataLoader worker, shuffled, by its CPU time");
  const small = await readPaths("code2seq, the JDK subset", benchmark, [CAPPED]);
  const large = await readPaths("code2seq, the whole JDK", whole, [CAPPED]);
  const full = await readPaths("code2seq, its large methods", whole, [CAPPED, ONLY_LARGE]);
  await readPaths("the subset's large methods, with no cap", benchmark, [ONLY_LARGE]);
  await readPaths("code2seq with gzip", benchmark, [CAPPED, "gzip=true"]);
  const storages = ["json AST", "parquet", "graph", "parquet graph"];
  await measureMining(benchmark, [`storage=${JSON.stringify(storages)}`]);
  for (const storage of storages) await read(storage, storage);

  check("samples a second at 200 contexts", speedOf(full), { atLeast: 5000 });
  check("memory on the whole JDK, over the subset's", large.workerMegabytes / small.workerMegabytes, { atMost: 1.25 });
}
