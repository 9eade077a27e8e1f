import type { Leak } from "../../similarity/leaks.js";
import type { ReportVersion } from "../../report/write-report.js";

/** `verbatim`: the answer's words stand together in the input. `in order`: most of them are there, in their order. */
export type Copying = "verbatim" | "in order";

/** A line of samples.jsonl. Training samples are named by their number, from 0. */
export interface AuditedSample {
  readonly id: string;
  readonly input?: string;
  readonly answer: string;
  /** All of them, where the sample has several. `answer` is then the first. */
  readonly answers?: readonly string[];
  /** In training: the input, the answer, and both together. */
  readonly copies: Readonly<Partial<Record<"input" | "answer" | "both", Leak & { readonly id: string }>>>;
  readonly copyable?: Copying;
  readonly ceiling: number;
  /** The training sample whose answer reaches it. */
  readonly best: { readonly train: number; readonly id: string; readonly answer: string };
  readonly prediction?: string;
  readonly score?: number;
}

type CopyCounts = Readonly<Record<Leak["kind"], number>>;

/** report.json. Counts are of test samples, and scores are `bleu-conala`. */
export interface AuditReport {
  readonly audit: ReportVersion;
  readonly train: { readonly name: string; readonly samples: number; readonly columns?: object };
  readonly test: AuditReport["train"];
  /** Without inputs, only `answer`. */
  readonly copies: { readonly input?: CopyCounts; readonly answer: CopyCounts; readonly both?: number };
  /** `score` is that of answering with the input. */
  readonly copyable?: { readonly verbatim: number; readonly inOrder: number; readonly score: number };
  readonly ceiling: {
    readonly score: number;
    readonly zeros: number;
    readonly perfect: number;
    readonly seconds: { readonly index: number; readonly search: number };
  };
  readonly predictions?: {
    readonly name: string;
    readonly score: number;
    readonly zeros: number;
    /** Without the samples that are copies or can be copied. Null if none is left. */
    readonly clean: { readonly samples: number; readonly score: number | null };
    /** The furthest above first. */
    readonly aboveCeiling: readonly AuditedSample[];
  };
  readonly warnings: readonly string[];
}
