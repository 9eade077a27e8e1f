import { int32sOf } from "../../core/bytes.js";
import { withRoom } from "../../core/int-arrays.js";
import { NameTable } from "../../core/name-table.js";
import { Random } from "../../core/random.js";
import type { Holdout } from "../../dataset/sample.js";
import { escapeLabel } from "../../tree/escape.js";
import type { SampleIndex } from "../sample-index.js";
import type { Source } from "../../inputs/source.js";

export const NO_PROJECT = -1;

export interface IndexedBatch {
  readonly language: string;
  readonly holdout: Holdout;
  readonly files: readonly Pick<Source, "path" | "project" | "row">[];
}

/** A run of samples that were mined together. */
export interface BatchRange {
  readonly language: string;
  readonly holdout: Holdout;
  readonly first: number;
  readonly count: number;
  readonly sketches: Int32Array;
}

class Column {
  values: Int32Array = new Int32Array(1024);
  length = 0;

  push(value: number): void {
    this.values = withRoom(this.values, this.length + 1);
    this.values[this.length++] = value;
  }
}

/** The little that deduplicating and splitting must know of every sample. Samples and sources are numbered as they come. */
export class CorpusIndex {
  readonly batches: BatchRange[] = [];
  readonly projects = new NameTable();
  /** By sample. */
  readonly source = new Column();
  private readonly batch = new Column();
  private readonly sketchStart = new Column();
  private readonly sketchEnd = new Column();
  /** By source. */
  readonly project = new Column();
  /** A draw for its language and class, which also orders the strata. */
  readonly stratum = new Column();
  readonly shuffleKey = new Column();
  hasFiles = false;
  hasClasses = false;
  /** The sources whose class is the name of their project, less the others that have a project. */
  leadOfClassFolders = 0;

  constructor(private readonly seed: number) {}

  /** `places` are those of the sampleIndex's samples that count, by default all. */
  add(
    { language, holdout, files }: IndexedBatch,
    sampleIndex: SampleIndex,
    places: Iterable<number> = sampleIndex.ids.keys(),
  ): void {
    const first = this.source.length;
    let previous = -1;
    for (const place of places) {
      if (sampleIndex.sources[place] !== previous) {
        previous = sampleIndex.sources[place];
        const { path, project, row } = files[previous];
        const label = sampleIndex.labels[place];
        this.project.push(project === null ? NO_PROJECT : this.projects.intern(project));
        this.stratum.push(this.draw(sampleIndex.areLabelsClasses ? `${language} ${label}` : language));
        this.shuffleKey.push(this.draw(path));
        if (project !== null)
          this.leadOfClassFolders += sampleIndex.areLabelsClasses && label === escapeLabel(project) ? 1 : -1;
        this.hasClasses ||= sampleIndex.areLabelsClasses;
        this.hasFiles ||= !row;
      }
      this.source.push(this.shuffleKey.length - 1);
      this.batch.push(this.batches.length);
      this.sketchStart.push((sampleIndex.sketchEnds[place - 1] ?? 0) / 4);
      this.sketchEnd.push((sampleIndex.sketchEnds[place] ?? 0) / 4);
    }
    // A copy is aligned, wherever the sampleIndex was read from.
    const sketches = int32sOf(new Uint8Array(sampleIndex.sketches));
    this.batches.push({ language, holdout, first, count: this.source.length - first, sketches });
  }

  sketchOf(sample: number): Int32Array {
    const { sketches } = this.batches[this.batch.values[sample]];
    return sketches.subarray(this.sketchStart.values[sample], this.sketchEnd.values[sample]);
  }

  /** Decided by the seed and the name alone, so that most of a split stays when the corpus grows. */
  draw(name: string): number {
    return new Random(this.seed, name).below(2 ** 31);
  }
}
