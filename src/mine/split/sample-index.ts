import { ByteWriter } from "../../core/bytes.js";
import type { Sample } from "../../dataset/sample.js";
import { writeSketch, writeTokenSketch, type CopyKind } from "../../similarity/sketch.js";
import { sketchText } from "../../similarity/text-tokens.js";
import { countTree } from "../../tree/metrics.js";
import { project } from "../../tree/projection.js";
import type { ParsedFile } from "../parsed-file.js";
import type { Settings } from "../settings/types.js";

/**
 * The two ways in which samples are compared. `written` is the code without comments, whatever the config masks or
 * keeps. `stored` is the tokens that a model gets, in which two functions that differ only in a masked name are the same.
 */
export const views = ["written", "stored"] as const;
export type View = (typeof views)[number];

/** A row whose label is a text, such as its code after an edit, is also compared by both its cells, which no parser reads. */
export const sketchNames = [...views, "code cell", "label cell"] as const;
export type SketchName = (typeof sketchNames)[number];

/** Which copies each view's sketches must find. A view that no step needs has none. */
export function sketchKinds({ deduplicate, split }: Settings): Partial<Record<View, CopyKind>> {
  return split ? { written: "near", stored: "near" } : { written: deduplicate?.name };
}

/** A batch's samples in brief, for the steps that need the whole corpus: deduplication, a split, a study's intersection. */
export interface SampleIndex {
  /** `ids`, `labels`, `names` and `sources` have an item for each sample that was written, in order. */
  readonly ids: string[];
  readonly labels: string[];
  /** Of the functions. Empty for another sample. */
  readonly names: string[];
  readonly areLabelsClasses: boolean;
  /** The index of its source among the batch's files. */
  readonly sources: number[];
  /** What `countTree` gives, for one sample after another. Only a study has them. */
  readonly treeCounts: number[];
  /** The samples' sketches, one after another. Each sample has one for each of `sketchNames`, which may be empty. */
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
    names: [],
    sources: [],
    treeCounts: [],
    sketchEnds: [],
    dropped: new Map(),
  };
  private readonly kinds: ReturnType<typeof sketchKinds>;
  private readonly comparesCells: boolean;
  private plain?: { readonly parsed: ParsedFile; readonly actions: Uint8Array };

  constructor(
    private readonly settings: Settings,
    private readonly measuresTrees: boolean,
    labelsRows: boolean,
  ) {
    this.kinds = sketchKinds(settings);
    this.comparesCells = Boolean(settings.split) && labelsRows;
  }

  /** `root` is the sample's node in the file's tree, and `source` the file's index in its batch. */
  add(sample: Sample, parsed: ParsedFile, root: number, source: number): void {
    const { id, label, tree, tokens } = sample;
    const { index, kinds, sketches } = this;
    index.ids.push(id);
    index.labels.push(label);
    index.names.push(sample.function?.name ?? "");
    index.sources.push(source);
    if (this.measuresTrees) index.treeCounts.push(...countTree(tree, tokens));
    if (kinds.written) this.sketchAsWritten(parsed, root, kinds.written);
    index.sketchEnds.push(sketches.length);
    if (kinds.stored) this.sketchAsStored(parsed, sample, kinds.stored);
    index.sketchEnds.push(sketches.length);
    const hasText = this.comparesCells && /\s/.test(sample.writtenLabel);
    for (const cell of [tree.text.slice(tree.start[0], tree.end[0]), sample.writtenLabel]) {
      if (hasText) for (const number of sketchText(cell)) sketches.int32(number);
      index.sketchEnds.push(sketches.length);
    }
  }

  drop(id: string, reason: string): void {
    this.index.dropped.set(id, reason);
  }

  finish(areLabelsClasses: boolean): SampleIndex {
    return { ...this.index, areLabelsClasses, sketches: new Uint8Array(this.sketches.drain()) };
  }

  private sketchAsWritten(parsed: ParsedFile, root: number, kind: CopyKind): void {
    const { tree, syntax } = parsed;
    if (this.plain?.parsed !== parsed)
      this.plain = { parsed, actions: syntax.actions(tree, { punctuation: "keep", comments: "drop" }) };
    const plain = project(tree, root, this.plain.actions);
    writeSketch(plain, this.sketches, kind, (node) => syntax.isPunctuation(plain, node));
  }

  private sketchAsStored({ syntax }: ParsedFile, { tree, tokens }: Sample, kind: CopyKind): void {
    const keepsAll = this.settings.parser.punctuation === "keep";
    writeTokenSketch(tree, tokens, this.sketches, kind, (node) => keepsAll && syntax.isPunctuation(tree, node));
  }
}
