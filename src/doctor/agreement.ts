// Takes the same steps on two backends, with a saved model's network and real samples.
import { Random } from "../core/random.js";
import type { Architecture } from "../models/architecture.js";
import { kernelsOf, openBackend, storeOn, updatesOf } from "../models/backends/registry.js";
import { fixedRandom, readNetworkSpec, type Minibatch, type NetworkSpec } from "../models/network-spec.js";
import { Network, type LossAndRows } from "../models/network.js";
import { zeroMoments } from "../models/nn/adam.js";
import { denseOf, initialValues, zeroValues, type WeightValues } from "../models/nn/weight-specs.js";
import { HostWeightStore } from "../models/nn/weight-store.js";
import { architectures } from "../models/registry.js";
import { readCard } from "../models/saved/read-card.js";
import { openMinedData } from "../models/training/mined-data.js";
import { openSamples } from "../models/training/sample-file.js";

/** For each, the worst over the weights of the difference's length, as a share of the expected length. */
export interface Differences {
  readonly gradients: number;
  /** Of the weights' change in a few steps. */
  readonly updates: number;
  /** Of that change from the backend's own in a second run. Any shows a race between a card's threads. */
  readonly repeats: number;
}

/** Adam's first steps have the same size whatever the gradient, so rounding shows more in them. */
export const TOLERANCES: Differences = { gradients: 1e-3, updates: 2e-2, repeats: 0 };

export const MEASURES = ["gradients", "updates", "repeats"] as const;

const STEPS = 3;

export async function compareBackends(
  model: string,
  dataset: string,
  [actual, expected]: readonly [string, string],
  batchSize: number,
): Promise<Differences> {
  const card = await readCard(model);
  const architecture = architectures.find(({ name }) => name === card.config.name) as Architecture;
  const spec = await readNetworkSpec(architecture, model, card);
  const { file, lines } = (await openMinedData(dataset, card.config, {})).train;
  const [reader, drawn] = [await openSamples(file), new Random(0).shuffle(lines)];
  const batches = Array.from({ length: STEPS }, (_, step) => {
    const samples = Array.from(drawn.subarray(step * batchSize, (step + 1) * batchSize), (line) => reader.sample(line));
    return spec.batch(samples, fixedRandom);
  });
  reader.close?.();
  const start = initialValues(spec.weights, 0);
  const [one, other] = [await resultsOn(actual, spec, start, batches), await resultsOn(expected, spec, start, batches)];
  // libtensorflow does not promise the order of a sum.
  const again = actual.startsWith("webgpu") ? await resultsOn(actual, spec, start, batches) : one;
  return {
    gradients: worstOf(one.gradients, other.gradients),
    updates: worstOf(one.updates, other.updates),
    repeats: worstOf(again.updates, one.updates),
  };
}

async function resultsOn(
  choice: string,
  spec: NetworkSpec,
  start: WeightValues,
  batches: readonly Minibatch[],
): Promise<Record<"gradients" | "updates", Float32Array[]>> {
  const { name } = await openBackend(choice);
  const dense = zeroValues(denseOf(spec.weights));
  const differentiate = (network: Network, batch: Minibatch): Promise<LossAndRows> =>
    network.differentiate(
      batch,
      new Float32Array(batch.labels.length).fill(1 / batch.labels.length),
      new Random(1),
      dense,
    );

  // A card's own store never shows its gradients.
  const onHost = new HostWeightStore(await kernelsOf(name), updatesOf(name), spec.weights, start);
  const { rows } = await differentiate(new Network(spec, onHost), batches[0]);
  const gradients = [...Array.from(dense.values(), (own) => own.slice()), ...rows.map(({ values }) => values)];

  const weights = new Map(Array.from(start, ([key, values]) => [key, values.slice()]));
  const network = new Network(spec, await storeOn(name, spec.weights, weights, zeroMoments(spec.weights)));
  try {
    for (const [at, batch] of batches.entries()) {
      const options = { ...spec.config, step: at + 1, learningRate: 1e-4 };
      await network.store.update([dense], (await differentiate(network, batch)).rows, options);
    }
    await network.store.download();
  } finally {
    network.store.close();
  }
  const updates = Array.from(weights, ([key, after]) => {
    const before = start.get(key) as Float32Array;
    for (let at = 0; at < after.length; at++) after[at] -= before[at];
    return after;
  });
  return { gradients, updates };
}

function worstOf(actual: readonly Float32Array[], expected: readonly Float32Array[]): number {
  const shares = expected.map((own, tensor) => {
    let [ofDifference, ofExpected] = [0, 0];
    for (let at = 0; at < own.length; at++) {
      ofDifference += (actual[tensor][at] - own[at]) ** 2;
      ofExpected += own[at] ** 2;
    }
    return ofDifference === 0 ? 0 : Math.sqrt(ofDifference / ofExpected);
  });
  return Math.max(...shares);
}
