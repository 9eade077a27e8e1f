// What a thread can do for a network. The weights, the moments and the gradients are in memory that all threads share.
import { memoized } from "../../core/memo.js";
import { Random } from "../../core/random.js";
import { isPerThread, openBackend, storeOn, type BackendName } from "../backends/registry.js";
import { fixedRandom, type Minibatch, type NetworkSpec } from "../network-spec.js";
import { Network, type LossAndRows } from "../network.js";
import type { AdamMoments, RowGradient, StepOptions } from "../nn/adam.js";
import type { WeightValues } from "../nn/weight-specs.js";
import type { PredictorOutput, PredictorRequest } from "../predictor.js";
import { openSamples, type SampleFile } from "../training/sample-file.js";

export type SetName = "train" | "val";

/** Plain data. Only a network that trains has `training`. */
export interface SharedState {
  readonly backend: BackendName;
  readonly weights: WeightValues;
  readonly training?: TrainingState;
}

interface TrainingState {
  readonly files: Readonly<Record<SetName, SampleFile>>;
  readonly classWeights: ReadonlyMap<string, number>;
  readonly moments: AdamMoments;
  /** Those of the dense weights, for each part of a batch. */
  readonly gradients: readonly WeightValues[];
}

export interface Tasks {
  pack(task: { set: SetName; lines: Int32Array; epoch: number }): Promise<Minibatch>;
  /** `batch` is one part of a batch of `batchSize` samples. */
  differentiate(task: { batch: Minibatch; part: number; batchSize: number; step: number }): Promise<LossAndRows>;
  /** Takes a step by the gradients of the first `parts`, and returns what `WeightStore.update` does. */
  update(task: { parts: number; rows: readonly RowGradient[]; options: StepOptions }): Promise<number>;
  run(task: { batch: Minibatch; request: PredictorRequest }): Promise<PredictorOutput[]>;
  /** Brings the shared weights and moments up to date, if they are on a card. */
  download(): Promise<void>;
  close(): Promise<void>;
}

export function tasksOf(spec: NetworkSpec, { backend, weights, training }: SharedState): Tasks {
  const { seed } = spec.config;
  const { files, classWeights, moments, gradients } = training ?? ({} as TrainingState);
  // A thread that only packs loads no backend. The descriptors close with the thread.
  const readerOf = memoized((set: SetName) => openSamples(files[set]));
  let opening: Promise<Network> | undefined;
  const network = (): Promise<Network> => (opening ??= open());
  async function open(): Promise<Network> {
    if (isPerThread(backend)) await openBackend(backend);
    return new Network(spec, await storeOn(backend, spec.weights, weights, moments));
  }

  return {
    async pack({ set, lines, epoch }) {
      const reader = await readerOf(set);
      const samples = Array.from(lines, (line) => reader.sample(line));
      const draw = (sample: number): Random => new Random(seed, `contexts ${epoch} ${lines[sample]}`);
      return spec.batch(samples, set === "train" ? draw : fixedRandom);
    },
    async differentiate({ batch, part, batchSize, step }) {
      const shares = Float32Array.from(batch.labels, (label) => (classWeights.get(label) ?? 1) / batchSize);
      const dropout = new Random(seed, `dropout ${step} ${part}`);
      return (await network()).differentiate(batch, shares, dropout, gradients[part]);
    },
    update: async ({ parts, rows, options }) =>
      (await network()).store.update(gradients.slice(0, parts), rows, options),
    run: async ({ batch, request }) => (await network()).run(batch, request),
    download: async () => (await opening)?.store.download(),
    // A failure to open has been thrown to the task that met it.
    close: async () => (await opening?.catch(() => undefined))?.store.close(),
  };
}
