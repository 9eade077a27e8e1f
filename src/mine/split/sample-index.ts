import { ByteWriter } from "../../core/bytes.js";
import type { Sample } from "../../dataset/sample.js";
import { writeSketch, type CopyKind } from "../../similarity/sketch.js";
import { countTree } from "../../tree/metrics.js";
import { project } from "../../tree/projection.js";
import type { ParsedFile } from "../parsed-file.js";
import type { Settings } from "../settings/types.js";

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

export class SampleIndexer {
  private readonly sketches = new ByteWriter();
  private readonly index: Omit<SampleIndex, "sketches" | "areLabelsClasses"> = {
    ids: [],
    labels: [],
    sources: [],
    treeCounts: [],
    sketchEnds: [],
    dropped: new Map(),
  };
  private plain?: { readonly parsed: ParsedFile; readonly actions: Uint8Array };

  constructor(
    private readonly settings: Settings,
    private readonly measuresTrees: boolean,
  ) {}

  /** `root` is the sample's node in the file's tree, and `source` the file's index in its batch. */
  add({ id, label, tree, tokens }: Sample, parsed: ParsedFile, root: number, source: number): void {
    const { index } = this;
    index.ids.push(id);
    index.labels.push(label);
    index.sources.push(source);
    if (this.measuresTrees) index.treeCounts.push(...countTree(tree, tokens));
    const { deduplicate } = this.settings;
    if (deduplicate) this.addSketch(parsed, root, deduplicate.name);
  }

  drop(id: string, reason: string): void {
    this.index.dropped.set(id, reason);
  }

  finish(areLabelsClasses: boolean): SampleIndex {
    return { ...this.index, areLabelsClasses, sketches: new Uint8Array(this.sketches.drain()) };
  }

  /** The sketch is of the code as written, without comments, whatever the config masks or keeps. */
  private addSketch(parsed: ParsedFile, root: number, kind: CopyKind): void {
    const { tree, syntax } = parsed;
    if (this.plain?.parsed !== parsed)
      this.plain = { parsed, actions: syntax.actions(tree, { punctuation: "keep", comments: "drop" }) };
    const plain = project(tree, root, this.plain.actions);
    writeSketch(plain, this.sketches, kind, (node) => syntax.isPunctuation(plain, node));
    this.index.sketchEnds.push(this.sketches.length);
  }
}
