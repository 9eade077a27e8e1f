import { workerData } from "piscina";
import { Random } from "../../core/random.js";
import { LineFile } from "../../dataset/line-file.js";
import { Blueprint, steadyDraw, type Batch } from "../blueprint.js";
import type { BatchTask, BatchWorkerSetup } from "./batch-pool.js";

const { plan, files } = workerData as BatchWorkerSetup;
const blueprint = new Blueprint(plan);
// The descriptors close with the thread.
const readers = { train: await LineFile.open(files.train), val: await LineFile.open(files.val) };

export default function prepare({ set, lines, epoch }: BatchTask): Batch {
  const samples = Array.from(lines, (line) => readers[set].sample(line));
  const draw = (sample: number): Random => new Random(plan.config.seed, `contexts ${epoch} ${lines[sample]}`);
  return blueprint.batch(samples, set === "train" ? draw : steadyDraw);
}
