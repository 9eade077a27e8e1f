import { ByteWriter } from "../core/bytes.js";
import type { Sample } from "../dataset/sample.js";
import type { CopyKind } from "../similarity/sketch.js";
import { countTree } from "../tree/metrics.js";

/** A batch's samples in brief, for the steps that need the whole corpus: deduplication, a split, a study's intersection. */
export interface SampleIndex {
  /** `ids`, `labels` and `sources` have an item for each sample that was written, in order. */
  readonly ids: string[];
  readonly labels: string[];
  readonly areLabelsClasses: boolean;
  /** The index of its source among the batch's files. */
  readonly sources: number[];
  /** What `countTree` gives, for one sample after another. Only a study has them. */
  readonly treeCounts: number[];
  /** The samples' sketches, one after another. Empty without deduplication. */
  readonly sketches: Uint8Array;
  readonly sketchEnds: number[];
  /** For the id of each dropped sample: the filter's name, or the label's reason. */
  readonly dropped: Map<string, string>;
}

export class SampleIndexBuilder {
  private readonly sketches = new ByteWriter();
  private readonly index: Omit<SampleIndex, "sketches" | "areLabelsClasses"> = {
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
    const { index } = this;
    index.ids.push(id);
    index.labels.push(label);
    index.sources.push(source);
    if (this.measuresTrees) index.treeCounts.push(...countTree(tree, tokens));
    if (!this.copies) return;
    sketch(this.sketches, this.copies);
    index.sketchEnds.push(this.sketches.length);
  }

  drop(id: string, reason: string): void {
    this.index.dropped.set(id, reason);
  }

  finish(areLabelsClasses: boolean): SampleIndex {
    return { ...this.index, areLabelsClasses, sketches: new Uint8Array(this.sketches.drain()) };
  }
}
