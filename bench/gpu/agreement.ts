// Takes the same steps on WebGPU and on the CPU, with a saved model and real samples.
import { Random } from "../../src/core/random.js";
import type { Architecture } from "../../src/models/architecture.js";
import { kernelsOf, storeOn, updatesOf, type BackendName } from "../../src/models/backends/registry.js";
import { fixedRandom, readNetworkSpec, type Minibatch, type NetworkSpec } from "../../src/models/network-spec.js";
import { Network, type LossAndRows } from "../../src/models/network.js";
import { zeroMoments } from "../../src/models/nn/adam.js";
import { denseOf, initialValues, zeroValues, type WeightValues } from "../../src/models/nn/weight-specs.js";
import { HostWeightStore } from "../../src/models/nn/weight-store.js";
import { architectures } from "../../src/models/registry.js";
import { readCard } from "../../src/models/saved/read-card.js";
import { openMinedData } from "../../src/models/training/mined-data.js";
import { openSamples } from "../../src/models/training/sample-file.js";

const STEPS = 3;
const SAMPLES = 32;

/** For each, the worst over the weights of the difference's length over the length on the CPU. */
export async function compareWithCpu(model: string, dataset: string): Promise<{ gradients: number; updates: number }> {
  const card = await readCard(model);
  const architecture = architectures.find(({ name }) => name === card.config.name) as Architecture;
  const spec = await readNetworkSpec(architecture, model, card);
  const { file, lines } = (await openMinedData(dataset, card.config, {})).train;
  const [reader, drawn] = [await openSamples(file), new Random(0).shuffle(lines)];
  const batches = Array.from({ length: STEPS }, (_, step) => {
    const samples = Array.from(drawn.subarray(step * SAMPLES, (step + 1) * SAMPLES), (line) => reader.sample(line));
    return spec.batch(samples, fixedRandom);
  });
  reader.close?.();
  const start = initialValues(spec.weights, 0);
  return {
    gradients: worstError(
      await gradientsOn("webgpu", spec, start, batches[0]),
      await gradientsOn("native", spec, start, batches[0]),
    ),
    updates: worstError(
      await changesOn("webgpu", spec, start, batches),
      await changesOn("native", spec, start, batches),
    ),
  };
}

function differentiate(network: Network, batch: Minibatch, dense: WeightValues): Promise<LossAndRows> {
  return network.differentiate(batch, new Float32Array(batch.labels.length).fill(1 / SAMPLES), new Random(1), dense);
}

async function gradientsOn(
  backend: BackendName,
  spec: NetworkSpec,
  start: WeightValues,
  batch: Minibatch,
): Promise<Float32Array[]> {
  const store = new HostWeightStore(await kernelsOf(backend), updatesOf(backend), spec.weights, start);
  const dense = zeroValues(denseOf(spec.weights));
  const { rows } = await differentiate(new Network(spec, store), batch, dense);
  return [...dense.values(), ...rows.map(({ values }) => values)];
}

async function changesOn(
  backend: BackendName,
  spec: NetworkSpec,
  start: WeightValues,
  batches: readonly Minibatch[],
): Promise<Float32Array[]> {
  const weights = new Map(Array.from(start, ([name, values]) => [name, values.slice()]));
  const store = await storeOn(backend, spec.weights, weights, zeroMoments(spec.weights));
  const [network, dense] = [new Network(spec, store), zeroValues(denseOf(spec.weights))];
  for (const [at, batch] of batches.entries()) {
    const { rows } = await differentiate(network, batch, dense);
    await store.update([dense], rows, { ...spec.config, step: at + 1, learningRate: 1e-4 });
  }
  await store.download();
  store.close();
  return Array.from(start, ([name, before]) => {
    const after = weights.get(name) as Float32Array;
    for (let at = 0; at < after.length; at++) after[at] -= before[at];
    return after;
  });
}

function worstError(actual: readonly Float32Array[], expected: readonly Float32Array[]): number {
  const errors = expected.map((own, tensor) => {
    let [ofDifference, ofExpected] = [0, 0];
    for (let at = 0; at < own.length; at++) {
      ofDifference += (actual[tensor][at] - own[at]) ** 2;
      ofExpected += own[at] ** 2;
    }
    return ofDifference === 0 ? 0 : Math.sqrt(ofDifference / ofExpected);
  });
  return Math.max(...errors);
}
