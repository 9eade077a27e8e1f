import { ByteWriter } from "../core/bytes.js";
import type { Sample } from "../dataset/sample.js";
import type { CopyKind } from "../similarity/sketch.js";
import { countTree } from "../tree/metrics.js";

/** What became of each fragment of a batch, for what needs the whole corpus: copies, a split, a study's intersection. */
export interface SampleIndex {
  /** Of the samples that were written, in order. */
  readonly ids: string[];
  readonly labels: string[];
  readonly areLabelsClasses: boolean;
  /** Where each one's source is among the batch's files. */
  readonly sources: number[];
  /** What `countTree` gives, for one sample after another. Only a study has them. */
  readonly treeCounts: number[];
  /** One after another, where copies are dropped. */
  readonly sketches: Uint8Array;
  readonly sketchEnds: number[];
  /** By id: the filter's name, or the label's reason. */
  readonly dropped: Map<string, string>;
}

export class SampleIndexBuilder {
  private readonly sketches = new ByteWriter();
  private readonly sampleIndex: Omit<SampleIndex, "sketches" | "areLabelsClasses"> = {
    ids: [],
    labels: [],
    sources: [],
    treeCounts: [],
    sketchEnds: [],
    dropped: new Map(),
  };

  constructor(
    private readonly measuresTrees: boolean,
    private readonly copies: CopyKind | undefined,
  ) {}

  add({ id, label, tree, tokens }: Sample, source: number, sketch: (out: ByteWriter, kind: CopyKind) => void): void {
    const { sampleIndex } = this;
    sampleIndex.ids.push(id);
    sampleIndex.labels.push(label);
    sampleIndex.sources.push(source);
    if (this.measuresTrees) sampleIndex.treeCounts.push(...countTree(tree, tokens));
    if (!this.copies) return;
    sketch(this.sketches, this.copies);
    sampleIndex.sketchEnds.push(this.sketches.length);
  }

  drop(id: string, reason: string): void {
    this.sampleIndex.dropped.set(id, reason);
  }

  finish(areLabelsClasses: boolean): SampleIndex {
    return { ...this.sampleIndex, areLabelsClasses, sketches: new Uint8Array(this.sketches.drain()) };
  }
}
