import type { Skipped } from "../../dataset/metadata.js";
import type { ReportVersion } from "../../report/write-report.js";

/** A line of a reduction's samples.jsonl. */
export interface Reduction {
  readonly id: string;
  readonly prediction: string;
  readonly original: string;
  readonly reduced: string;
  readonly tokens: { readonly before: number; readonly after: number };
  /** The distinct tokens that are left, without punctuation and the function's name. */
  readonly features: readonly string[];
  /** What is left, as offsets into `original`. */
  readonly kept: readonly (readonly [start: number, end: number])[];
  /** The distinct texts that were tried, whether they parsed or not. */
  readonly candidates: number;
  readonly modelCalls: number;
  readonly seconds: number;
  /** It is the smallest so far, and may not be minimal. */
  readonly outOfBudget: boolean;
}

interface Feature {
  readonly token: string;
  readonly programs: number;
}

export interface LabelFeatures {
  /** A prediction. */
  readonly label: string;
  readonly programs: number;
  readonly key: readonly Feature[];
  readonly sparse: readonly Feature[];
}

export interface ReduceReport {
  readonly reduction: ReportVersion;
  readonly model: string;
  readonly algorithm: string;
  readonly samples: number;
  /** Over the samples. `removed` is of tokens, in percent. */
  readonly means: Readonly<Record<"removed" | "candidates" | "modelCalls" | "seconds", number>>;
  readonly outOfBudget: number;
  readonly labels: readonly LabelFeatures[];
  readonly skipped: readonly Skipped[];
}

export interface AttackPlan {
  readonly inputs: "original" | "reduced";
  readonly search: string;
  readonly names: string;
}

interface Scored {
  readonly text: string;
  readonly prediction: string;
  readonly reference: string;
  readonly references?: readonly string[];
  readonly score: number;
}

/** A line of an attack's samples.jsonl. */
export interface AttackedSample extends AttackPlan {
  readonly id: string;
  readonly outcome: "success" | "withstood" | "out of budget" | "no site" | "already wrong";
  readonly queries: number;
  readonly before: Scored;
  /** The worst for the model that was found. */
  readonly after: Scored;
  readonly renamed: readonly { readonly from: string; readonly to: string }[];
}

export interface AttackRow extends AttackPlan {
  readonly samples: number;
  /** Those that had a score to lose, and a site. */
  readonly attacked: number;
  readonly successes: number;
  /** In percent of those attacked. */
  readonly successRate: number | null;
  readonly outOfBudget: number;
  /** In all. */
  readonly queries: number;
  /** Of all samples. */
  readonly before: number;
  readonly after: number;
}

export interface AttackReport {
  readonly attack: ReportVersion;
  readonly model: string;
  readonly metric: string;
  /** Null where a changed class is a success. */
  readonly threshold: number | null;
  readonly budget: number;
  readonly rows: readonly AttackRow[];
  readonly skipped: readonly Skipped[];
}
