import { workerData } from "piscina";
import { findNamed } from "../../core/names.js";
import { Random } from "../../core/random.js";
import type { Architecture } from "../architecture.js";
import { NetworkSpec, fixedRandom, type Minibatch } from "../network-spec.js";
import { architectures } from "../registry.js";
import type { BatchTask, BatchWorkerSetup } from "./batch-pool.js";
import { openSamples } from "./sample-file.js";

const { files, ...network } = workerData as BatchWorkerSetup;
const spec = new NetworkSpec(findNamed(network.config.name, architectures) as Architecture, network);
// The descriptors close with the thread.
const readers = { train: await openSamples(files.train), val: await openSamples(files.val) };

export default function prepare({ set, lines, epoch }: BatchTask): Minibatch {
  const samples = Array.from(lines, (line) => readers[set].sample(line));
  const draw = (sample: number): Random => new Random(spec.config.seed, `contexts ${epoch} ${lines[sample]}`);
  return spec.batch(samples, set === "train" ? draw : fixedRandom);
}
