import { setImmediate } from "node:timers/promises";
import { piecesOf } from "../core/pieces.js";
import type { DecodedSample } from "../dataset/storage.js";
import { usableCores } from "../runtime/cores.js";
import { isPerThread, samplesATask } from "./backends/registry.js";
import type { Unseen } from "./model.js";
import { fixedRandom, type NetworkSpec } from "./network-spec.js";
import type { Predictor, PredictorOutput, PredictorRequest } from "./predictor.js";
import { NetworkPool } from "./threads/network-pool.js";
import { tasksOf, type SharedState, type Tasks } from "./threads/tasks.js";

// Each has a row of probabilities as long as the vocabulary, so a wider beam takes fewer samples at once.
const HYPOTHESES_A_SAMPLE = 10;
// Starting the threads takes about as long as answering this many.
const SAMPLES_BEFORE_THREADS = 250;
// This thread reads and packs the samples, and keeps up with no more.
const MOST_THREADS = 4;

/** Answers on this thread, and on others too once there is enough to do. */
export class NetworkPredictor implements Predictor {
  readonly classes?: readonly string[];
  readonly hasBeam: boolean;
  readonly hasAttention = true;
  private readonly tasks: Tasks;
  private pool?: NetworkPool;
  private asked = 0;

  constructor(
    private readonly spec: NetworkSpec,
    private readonly shared: SharedState,
  ) {
    this.classes = spec.classes;
    this.hasBeam = spec.hasDecoder;
    this.tasks = tasksOf(spec, shared);
  }

  async run(samples: readonly DecodedSample[], request: PredictorRequest): Promise<PredictorOutput[]> {
    const { top = 1, beam = 1 } = request.search ?? {};
    const size = Math.ceil(samplesATask(this.shared.backend) * Math.min(1, HYPOTHESES_A_SAMPLE / Math.max(top, beam)));
    const pool = samples.length > size ? this.poolFor(samples.length) : undefined;
    const answers: Promise<PredictorOutput[]>[] = [];
    for (const piece of piecesOf(samples, size)) {
      const task = { batch: this.spec.batch(piece, fixedRandom, request.withVectors), request };
      const answer = pool ? pool.start("run", task) : this.tasks.run(task);
      answers.push(answer);
      // A thread that has finished gets its next task during the pause.
      await (pool ? setImmediate() : answer);
    }
    return (await Promise.all(answers)).flat();
  }

  countUnseen(sample: DecodedSample, unseen: Unseen): void {
    this.spec.countUnseen(sample, unseen);
  }

  async close(): Promise<void> {
    await this.pool?.close();
    await this.tasks.close();
  }

  private poolFor(samples: number): NetworkPool | undefined {
    const threads = Math.min(MOST_THREADS, usableCores());
    if ((this.asked += samples) < SAMPLES_BEFORE_THREADS || threads < 2 || !isPerThread(this.shared.backend))
      return undefined;
    return (this.pool ??= new NetworkPool(this.spec, this.shared, threads));
  }
}
