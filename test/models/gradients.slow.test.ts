import * as tf from "@tensorflow/tfjs-core";
import { expect, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { openBackend } from "../../src/index.js";
import { initialValues } from "../../src/models/nn/weight-specs.js";
import { specFor, dot, lossAndGradients, modelNames, randomSamples, tinySizes } from "./support.js";

const cases = modelNames.flatMap((model) => ["generation", "classification"].map((task) => [model, task]));
const STEP = 0.02;

test.each(cases)("the gradients of %s for %s agree with finite differences", async (model, task) => {
  await openBackend("wasm");
  const tensorsBefore = tf.memory().numTensors;
  const samples = randomSamples(7);
  const spec = specFor(model, { task, ...tinySizes[model] }, samples);
  expect(spec.batch(samples, () => new Random(0)).layout.groups.length).toBeGreaterThan(1);
  const values = initialValues(spec.weights, 1);
  const { gradients, norm } = await lossAndGradients(spec, values, samples);
  expect([...gradients.keys()].sort()).toEqual(Object.keys(spec.weights).sort());
  expect(norm).toBeCloseTo(Math.sqrt([...gradients.values()].reduce((sum, own) => sum + dot(own, own), 0)), 4);

  const random = new Random(2);
  for (const [name, gradient] of gradients) {
    const length = Math.sqrt(dot(gradient, gradient));
    expect(length, name).toBeGreaterThan(1e-3);
    // Along the gradient, a wrong scale shows. Along random directions, a missing term does.
    const anywhere = () => gradient.map(() => (2 * random.fraction() - 1) * Math.sqrt(3 / gradient.length));
    for (const direction of [gradient.map((value) => value / length), anywhere(), anywhere()]) {
      const lossAt = async (distance) => {
        const moved = values.get(name).map((value, at) => value + distance * direction[at]);
        return (await lossAndGradients(spec, new Map([...values, [name, moved]]), samples)).loss;
      };
      const slope = ((await lossAt(STEP)) - (await lossAt(-STEP))) / (2 * STEP);
      expect(Math.abs(slope - dot(gradient, direction)), name).toBeLessThan(0.002 * length + 5e-5);
    }
  }
  expect(tf.memory().numTensors).toBe(tensorsBefore);
});
