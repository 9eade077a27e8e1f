import { workerData } from "piscina";
import { Random } from "../../core/random.js";
import { NetworkSpec, fixedRandom, type Minibatch } from "../network-spec.js";
import type { BatchTask, BatchWorkerSetup } from "./batch-pool.js";
import { openSamples } from "./sample-file.js";

const { plan, files } = workerData as BatchWorkerSetup;
const spec = new NetworkSpec(plan);
// The descriptors close with the thread.
const readers = { train: await openSamples(files.train), val: await openSamples(files.val) };

export default function prepare({ set, lines, epoch }: BatchTask): Minibatch {
  const samples = Array.from(lines, (line) => readers[set].sample(line));
  const draw = (sample: number): Random => new Random(plan.config.seed, `contexts ${epoch} ${lines[sample]}`);
  return spec.batch(samples, set === "train" ? draw : fixedRandom);
}
