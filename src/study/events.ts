import type { Corpus } from "./corpus.js";
import type { Study } from "./study.js";

/** What a step that runs in a process of its own reports to. */
export interface TaskEvents {
  readonly onProgress: (share: number, detail: string) => void;
  readonly signal?: AbortSignal;
}

export interface StepEvent {
  /** `write` makes a parser's dataset of the common samples. `train` scores the model too. */
  readonly step: "mine" | "write" | "train";
  readonly parser: string;
  readonly model?: string;
  readonly seed?: number;
  /** `kept` is a step whose earlier result still holds. */
  readonly state: "kept" | "started" | "running" | "finished" | "failed";
  /** While running: how far it is, from 0 to 1. */
  readonly share?: number;
  /** While running, what it is doing; after that, its result or its error. */
  readonly detail?: string;
}

export interface TrainingEstimate {
  /** If no run stops early. */
  readonly seconds: number;
  /** Those that are left to do, without the runs of a model that failed when it was timed. */
  readonly runs: number;
  readonly backends: readonly string[];
}

export interface CompareOptions {
  /** Do every step again. With `resume`, only those that no longer hold, as with neither. */
  readonly force?: boolean;
  /** Go on with the study in the output folder, and refuse if its config or input has changed. */
  readonly resume?: boolean;
  /** The file that the study was read from, which it must not write over. */
  readonly configFile?: string;
  /** The names of parsers that mine again, though nothing has changed. A model whose data stays the same is kept. */
  readonly remine?: readonly string[];
  readonly onStep?: (event: StepEvent) => void;
  /** Called before the training. Only if it is given, each model is first timed for some seconds. */
  readonly onEstimate?: (estimate: TrainingEstimate) => void;
  /** Called with each warning as it arises. The report has them too. */
  readonly onWarning?: (message: string) => void;
  /** Called before something that takes a while, such as installing a parser or training anew. */
  readonly onNotice?: (message: string) => void;
  /** Stops the study. Training is saved first, and the next call goes on from there. */
  readonly signal?: AbortSignal;
}

/** What every step works from. */
export interface StudyContext extends CompareOptions {
  readonly study: Study;
  readonly input: Corpus;
}
