// How much arithmetic a model's training step has, and how fast this machine can do any.
import { piecesOf } from "../src/core/pieces.js";
import { Random } from "../src/core/random.js";
import { findKernelsAddon, type Addon } from "../src/models/backends/native/addon.js";
import { readNetworkSpec } from "../src/models/network-spec.js";
import { denseOf, initialValues, zeroValues } from "../src/models/nn/weight-specs.js";
import { zeroMoments } from "../src/models/nn/adam.js";
import { architectures } from "../src/models/registry.js";
import { readCard } from "../src/models/saved/read-card.js";
import { tasksOf } from "../src/models/threads/tasks.js";
import { openMinedData } from "../src/models/training/mined-data.js";
import { dealParts } from "../src/models/training/parts.js";
import type { Architecture } from "../src/models/architecture.js";
import { runProgram } from "../src/runtime/run-program.js";

const BATCHES = 20;

/** The floating-point operations in the matrix products of one training sample, as a mean. */
export async function flopsPerSample(model: string, dataset: string): Promise<number> {
  const card = await readCard(model);
  const { config } = card;
  const spec = await readNetworkSpec(
    architectures.find(({ name }) => name === config.name) as Architecture,
    model,
    card,
  );
  const { file, lines } = (await openMinedData(dataset, config, {})).train;
  const training = {
    files: { train: file, val: file },
    classWeights: new Map<string, number>(),
    moments: zeroMoments(spec.weights),
    gradients: [zeroValues(denseOf(spec.weights))],
  };
  const tasks = tasksOf(spec, { backend: "native", weights: initialValues(spec.weights, 0), training });
  const addon = findKernelsAddon() as Addon;
  const matMul = addon.matMul.bind(addon);
  let flops = 0;
  addon.matMul = (...operands) => {
    flops += 2 * operands[12] * operands[13] * operands[14];
    matMul(...operands);
  };
  const drawn = new Random(0).shuffle(lines).subarray(0, BATCHES * config.batchSize);
  for (const whole of piecesOf(drawn, config.batchSize)) {
    for (const part of dealParts(whole, file, config.batchParts)) {
      const batch = await tasks.pack({ set: "train", lines: part, epoch: 1 });
      await tasks.differentiate({ batch, part: 0, batchSize: whole.length, step: 1 });
    }
  }
  addon.matMul = matMul;
  return flops / drawn.length;
}

const LARGE_PRODUCT = `
import timeit, torch
a = torch.ones(3072, 3072)
print(2 * 3072**3 / min(timeit.repeat(lambda: a @ a, number=1, repeat=5)) / 1e9)`;

/** GFLOPS of one large product in PyTorch, on all cores. */
export async function peakGflops(python: string): Promise<number> {
  return Number(await runProgram(python, ["-c", LARGE_PRODUCT], { ifMissing: "Name one with --python." }));
}
