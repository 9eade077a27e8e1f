import { int32sOf } from "../../core/bytes.js";
import { numbersWhere, withRoom } from "../../core/int-arrays.js";
import { NameTable } from "../../core/name-table.js";
import { Random } from "../../core/random.js";
import type { Holdout } from "../../dataset/sample.js";
import type { Source } from "../../inputs/source.js";
import type { Sketches } from "../../similarity/sketch.js";
import { NO_NAME } from "../../similarity/versions.js";
import { escapeLabel } from "../../tree/escape.js";
import { sketchNames, type SampleIndex, type SketchName } from "./sample-index.js";

export const NO_PROJECT = -1;

export interface IndexedBatch {
  readonly language: string;
  readonly holdout: Holdout;
  readonly files: readonly Pick<Source, "path" | "project" | "row">[];
}

/** Where one batch's samples lie among those of the corpus. */
interface BatchRange extends Omit<IndexedBatch, "files"> {
  readonly first: number;
  readonly count: number;
  readonly sketches: Int32Array;
  /** Where each of the sketches starts, and the last one ends. */
  readonly sketchBounds: Int32Array;
}

class IntList {
  values: Int32Array = new Int32Array(1024);
  length = 0;

  push(value: number): void {
    this.values = withRoom(this.values, this.length + 1);
    this.values[this.length++] = value;
  }
}

/** What deduplicating and splitting need to know of every sample. Samples and sources are numbered as they are added. */
export class CorpusIndex {
  readonly batches: BatchRange[] = [];
  readonly projects = new NameTable();
  // These have an item for each sample.
  readonly source = new IntList();
  private readonly batch = new IntList();
  private readonly place = new IntList();
  // These have an item for each source.
  readonly project = new IntList();
  readonly isRow = new IntList();
  /** For a row that has a class: a random key of its function's name. Otherwise NO_NAME. */
  readonly name = new IntList();
  /** A random key that sources share if they have the same language and class. */
  readonly stratum = new IntList();
  readonly shuffleKey = new IntList();
  /** False if every source is a row. */
  hasFiles = false;
  hasClasses = false;
  /** Above 0 if most sources that have a project are labelled with its name, so that the folders are classes. */
  classFolderVotes = 0;

  constructor(private readonly seed: number) {}

  /** `places` picks the batch's samples to add, by default all. */
  add(batch: IndexedBatch, index: SampleIndex, places: Iterable<number> = index.ids.keys()): void {
    const { language, holdout, files } = batch;
    const first = this.source.length;
    let previous = -1;
    for (const place of places) {
      if (index.sources[place] !== previous) {
        previous = index.sources[place];
        const { path, project, row } = files[previous];
        const label = index.labels[place];
        this.project.push(project === null ? NO_PROJECT : this.projects.intern(project));
        this.isRow.push(row ? 1 : 0);
        const name = row && index.areLabelsClasses && index.names[place];
        this.name.push(name ? this.randomKey(name) : NO_NAME);
        this.stratum.push(this.randomKey(index.areLabelsClasses ? `${language} ${label}` : language));
        this.shuffleKey.push(this.randomKey(path));
        if (project !== null)
          this.classFolderVotes += index.areLabelsClasses && label === escapeLabel(project) ? 1 : -1;
        this.hasClasses ||= index.areLabelsClasses;
        this.hasFiles ||= !row;
      }
      this.source.push(this.shuffleKey.length - 1);
      this.batch.push(this.batches.length);
      this.place.push(place);
    }
    // An Int32Array needs aligned memory, which a fresh copy has.
    const sketches = int32sOf(new Uint8Array(index.sketches));
    const sketchBounds = Int32Array.from([0].concat(index.sketchEnds), (bytes) => bytes / 4);
    this.batches.push({ language, holdout, first, count: this.source.length - first, sketches, sketchBounds });
  }

  /** The samples that pass, in a list for each language. Copies are sought within a language. */
  byLanguage(passes: (sample: number) => boolean): Int32Array[] {
    const { batches, batch } = this;
    return Array.from(new Set(batches.map(({ language }) => language)), (language) =>
      numbersWhere(batch.length, (sample) => batches[batch.values[sample]].language === language && passes(sample)),
    );
  }

  sketchesOf(samples: Int32Array, name: SketchName): Sketches {
    const offset = sketchNames.indexOf(name);
    const get = (index: number): Int32Array => {
      const { sketches, sketchBounds } = this.batches[this.batch.values[samples[index]]];
      const at = this.place.values[samples[index]] * sketchNames.length + offset;
      return sketches.subarray(sketchBounds[at], sketchBounds[at + 1]);
    };
    return { count: samples.length, get };
  }

  /** It depends only on the seed and the name, so that most of a split stays when the corpus grows. */
  randomKey(name: string): number {
    return new Random(this.seed, name).below(2 ** 31);
  }
}
