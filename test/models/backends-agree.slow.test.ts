import * as tf from "@tensorflow/tfjs-core";
import { describe, expect, test } from "vitest";
import { openBackend } from "../../src/index.js";
import { fixedRandom } from "../../src/models/network-spec.js";
import { Network } from "../../src/models/network.js";
import { Adam } from "../../src/models/nn/adam.js";
import { initialValues } from "../../src/models/nn/weight-specs.js";
import { Random } from "../../src/core/random.js";
import { isBackendSkipped, testedBackends } from "./backend-support.js";
import { specFor, lossAndGradients, modelNames, randomSamples, relativeError } from "./support.js";

// WebGPU's default product is wrong at this many.
const OUTPUT_WORDS = 10_000;
const samples = randomSamples(16);

async function resultsOn(backend, model) {
  await openBackend(backend);
  const tensorsBefore = tf.memory().numTensors;
  const spec = specFor(model, { size: "small" }, samples, OUTPUT_WORDS);
  const { loss, gradients } = await lossAndGradients(spec, initialValues(spec.weights, 1), samples);

  const network = new Network(spec, initialValues(spec.weights, 1));
  const adam = new Adam(network.weights);
  const batch = spec.batch(samples, fixedRandom);
  await network.differentiate(
    batch,
    () => 1,
    new Random(1),
    (_, update) => adam.apply(update, 1, 0.01, 0.5),
  );
  const answers = await network.run(batch, { withLikelihood: true });
  adam.dispose();
  network.dispose();
  expect(tf.memory().numTensors).toBe(tensorsBefore);
  return { loss, gradients, afterStep: answers.map(({ logProbability }) => logProbability ?? 0) };
}

const onWasm = {};

describe.each(testedBackends.filter((backend) => backend !== "wasm"))("%s", (backend) => {
  test.skipIf(isBackendSkipped(backend)).each(modelNames)(
    "agrees with wasm on the gradients of %s, and on a step",
    async (model) => {
      const expected = (onWasm[model] ??= await resultsOn("wasm", model));
      const { loss, gradients, afterStep } = await resultsOn(backend, model);
      expect(loss / expected.loss).toBeCloseTo(1, 4);
      expect([...gradients.keys()]).toEqual([...expected.gradients.keys()]);
      for (const [name, gradient] of gradients)
        expect(relativeError(gradient, expected.gradients.get(name)), name).toBeLessThan(1e-4);
      expect(relativeError(afterStep, expected.afterStep)).toBeLessThan(1e-3);
    },
  );
});
