import { workerData } from "piscina";
import { Random } from "../../core/random.js";
import { Blueprint, steadyDraw, type Batch } from "../blueprint.js";
import type { BatchTask, BatchWorkerSetup } from "./batch-pool.js";
import { openSamples } from "./sample-file.js";

const { plan, files } = workerData as BatchWorkerSetup;
const blueprint = new Blueprint(plan);
// The descriptors close with the thread.
const readers = { train: await openSamples(files.train), val: await openSamples(files.val) };

export default function prepare({ set, lines, epoch }: BatchTask): Batch {
  const samples = Array.from(lines, (line) => readers[set].sample(line));
  const draw = (sample: number): Random => new Random(plan.config.seed, `contexts ${epoch} ${lines[sample]}`);
  return blueprint.batch(samples, set === "train" ? draw : steadyDraw);
}
