/** A line of log.jsonl. */
export interface EpochRecord {
  /** From 1. */
  readonly epoch: number;
  /** Null for retrieval. */
  readonly trainLoss: number | null;
  /** Over the words or whole labels that the model knows. Null if it knows none of them. */
  readonly valLoss: number | null;
  /** On the validation samples, from 0 to 100. */
  readonly metrics: Readonly<Record<string, number | null>>;
  /** The value of the metric that decides which weights are kept. */
  readonly score: number;
  /** Better than every epoch before it. */
  readonly isBest: boolean;
  readonly learningRate: number;
  /** Of the epoch, including validation. */
  readonly seconds: number;
  /** In training, without validation. */
  readonly samplesPerSecond: number;
  readonly backend: string;
}

/** Where a run stands. With the weights and Adam's moments, it decides all that follows. */
export interface RunState {
  readonly history: EpochRecord[];
  steps: number;
  /** These three are of the epoch under way. */
  batches: number;
  lossSum: number;
  seconds: number;
}

export function startOfRun(): RunState {
  return { history: [], steps: 0, batches: 0, lossSum: 0, seconds: 0 };
}

export function bestOf(history: readonly EpochRecord[]): EpochRecord | undefined {
  return history.findLast(({ isBest }) => isBest);
}
