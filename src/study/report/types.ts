// report.json. MetricValues and shares of wins run from 0 to 100; other shares from 0 to 1. Null means undefined.
import type { StepConfig } from "../../core/step.js";
import type { Holdout } from "../../dataset/sample.js";
import type { Settings } from "../../mine/settings/types.js";
import type { Verdict } from "../../models/verdict.js";
import type { TreeMeasure } from "../../tree/metrics.js";

export const STUDY_FORMAT_VERSION = 3;

/** For the t-tests of tree measures. */
export const TREE_SIGNIFICANCE = 0.01;
/** For telling a difference in scores from the noise between seeds. */
export const NOISE_SIGNIFICANCE = 0.05;

export interface StudyReport {
  readonly formatVersion: number;
  readonly versions: { readonly treemill: string; readonly node: string };
  readonly input: { readonly paths: readonly string[]; readonly files: number; readonly bytes: number };
  readonly unit: "function" | "file";
  readonly samples: {
    /** The samples that every parser has. Every dataset holds them. */
    readonly common: number;
    readonly fromAnyParser: number;
    /** Samples that every parser has, but that are dropped as copies. */
    readonly copies: number;
    readonly holdouts: Partial<Record<Holdout, number>>;
  };
  readonly parsers: readonly ParserFigures[];
  /** Bin N of a histogram holds the values from edge N up to, but without, edge N + 1. */
  readonly binEdges: Readonly<Record<TreeMeasure, readonly number[]>>;
  readonly treeTests: readonly TreeTest[];
  readonly models: readonly ModelFigures[];
  readonly example: DrawnExample | null;
  readonly warnings: readonly string[];
}

export interface ParserFigures {
  /** Its `as`, or else the parser's name. */
  readonly name: string;
  readonly version: string;
  readonly settings: Settings;
  readonly speed: Speed;
  readonly datasetBytes: number;
  /** The samples that it had before the intersection. */
  readonly mined: number;
  readonly losses: Losses;
  readonly trees: Readonly<Record<TreeMeasure, Distribution>>;
}

export interface Speed {
  readonly seconds: number;
  readonly filesPerSecond: number;
  readonly megabytesPerSecond: number;
  readonly peakMegabytes: number;
  readonly threads: number;
  readonly processor: string;
}

/** The samples that a parser lacks and another has. */
export interface Losses {
  readonly lost: number;
  /** The lost samples that every other parser has. */
  readonly lostAlone: number;
  /** `lost` divided by the sum of `lost` and the common samples. */
  readonly share: number;
  /** The commonest first. */
  readonly reasons: readonly LossReason[];
}

export interface LossReason {
  readonly reason: string;
  readonly count: number;
  readonly example: { readonly id: string; readonly message?: string };
}

export interface Distribution {
  readonly mean: number;
  readonly deviation: number | null;
  readonly min: number;
  readonly p5: number;
  readonly p25: number;
  readonly median: number;
  readonly p75: number;
  readonly p95: number;
  readonly max: number;
  readonly histogram: readonly number[];
}

/** `t` and `cohensD` are positive if `parser` has the greater mean. */
export interface TreeTest {
  readonly measure: TreeMeasure;
  readonly parser: string;
  readonly other: string;
  readonly t: number | null;
  readonly df: number;
  readonly p: number | null;
  readonly isSignificant: boolean;
  readonly cohensD: number | null;
  /** The share of samples in which `parser` has the greater value. A tie counts half. */
  readonly greaterShare: number;
  readonly pairedP: number | null;
}

export type MetricValues = Readonly<Record<string, number | null>>;

export interface ModelFigures {
  /** Its `as`, or else the model's name. */
  readonly name: string;
  readonly config: StepConfig;
  /** The metric that ranks the parsers, and the one that the bootstrap compares. */
  readonly metric: string;
  readonly bootstrapMetric: string;
  readonly runs: readonly RunFigures[];
  readonly parsers: readonly ParserScores[];
  /** Under each metric, the score of the constant answer that is best in training. */
  readonly baseline: MetricValues | null;
  /** What the inputs score as answers, where that is above the baseline. Format 1 lacks it. */
  readonly unchangedInput?: MetricValues | null;
  /** The standard deviation of `metric` between seeds, pooled over the parsers that are compared. */
  readonly seedDeviation: number | null;
  /** Each pair once, without the parsers that have a run that learned nothing. */
  readonly pairs: readonly ModelPair[];
  /** What the scores allow a reader to conclude, in plain words. */
  readonly verdict: string;
}

export type RunFigures = { readonly parser: string; readonly seed: number } & (
  ({ readonly status: "finished" } & FinishedRun) | { readonly status: "failed"; readonly error: string }
);

/** The verdict is on the test holdout. A report of 0.1.0 has none. */
export interface FinishedRun extends Partial<Pick<Verdict, "isCollapsed" | "beatsBaseline" | "unchangedInput">> {
  /** On the test holdout. */
  readonly metrics: MetricValues;
  readonly epochs: number;
  readonly bestEpoch: number;
  readonly seconds: number;
  readonly parameters: number;
  readonly backend: string;
}

export interface ParserScores {
  readonly parser: string;
  readonly finished: number;
  readonly failed: number;
  readonly mean: MetricValues;
  readonly deviation: MetricValues;
}

export interface ModelPair {
  readonly parser: string;
  readonly other: string;
  /** How often `parser` beats `other` in the paired bootstrap. */
  readonly wins: number;
  /** The mean of `metric` under `parser`, minus that under `other`. */
  readonly difference: number;
  /** From a t-test of the difference against the noise between seeds, with Holm's correction. */
  readonly p: number | null;
  readonly isBeyondNoise: boolean | null;
}

export interface DrawnExample {
  readonly id: string;
  readonly label: string;
  readonly source: string;
  readonly trees: readonly DrawnTree[];
}

export interface DrawnTree {
  readonly parser: string;
  readonly size: number;
  /** The first ones, in pre-order. The root's parent is -1. */
  readonly nodes: readonly { readonly type: string; readonly token: string | null; readonly parent: number }[];
}
