import { numbersWhere, sortedByKey } from "../../core/int-arrays.js";
import { holdouts, type Holdout } from "../../dataset/sample.js";
import { bothSides } from "../../similarity/both-sides.js";
import { findCopies, findCopiesOfHeldOut, KEPT, type CopyMap } from "../../similarity/copy-finder.js";
import { CopyGroups } from "../../similarity/copy-groups.js";
import type { NearOptions } from "../../similarity/near-test.js";
import { pickSketches, type CopyKind } from "../../similarity/sketch.js";
import type { CorpusIndex } from "./corpus-index.js";
import { destinationOfCopy, isKept, TRAIN } from "./destinations.js";
import { views } from "./sample-index.js";

// Of two copies, the one whose holdout comes first here is kept. So a test set never loses a sample to the training set.
const PRIORITY: readonly Holdout[] = ["test", "val", "train", "data"];
const RANKS = holdouts.map((holdout) => PRIORITY.indexOf(holdout));

/** Searches a corpus for copies among the samples that are still kept, and marks those that go in `destinations`. */
export class Copies {
  /** For each sample, KEPT or the sample for whose sake it was dropped. */
  readonly originals: Int32Array;

  constructor(
    private readonly corpus: CorpusIndex,
    private readonly destinations: Uint8Array,
    private readonly near: NearOptions,
  ) {
    this.originals = new Int32Array(destinations.length).fill(KEPT);
  }

  /** Keeps one of any copies. */
  deduplicate(kind: CopyKind): void {
    for (const samples of this.byPriority())
      this.drop(samples, findCopies(this.corpus.sketchesOf(samples, "written"), kind === "near" ? this.near : null));
  }

  /** Drops each training sample that copies a held-out one, in either view. */
  dropFromTraining(): void {
    for (const view of views) {
      for (const samples of this.byPriority()) {
        const heldOut = samples.findLastIndex((sample) => this.destinations[sample] !== TRAIN) + 1;
        this.drop(samples, findCopiesOfHeldOut(this.corpus.sketchesOf(samples, view), this.near, heldOut));
      }
    }
  }

  /** Groups the sources, so that rows that give each other away are together. A file stays alone. */
  groupRows(): CopyGroups {
    const { corpus, destinations } = this;
    const groups = new CopyGroups(corpus.isRow.length);
    const isKeptRow = (sample: number): boolean =>
      isKept(destinations[sample]) && corpus.isRow.values[corpus.source.values[sample]] === 1;
    for (const samples of corpus.byLanguage(isKeptRow)) this.joinRows(samples, groups);
    return groups;
  }

  private joinRows(samples: Int32Array, groups: CopyGroups): void {
    const { corpus, near } = this;
    const rows = samples.map((sample) => corpus.source.values[sample]);
    for (const view of views) groups.joinCopies(corpus.sketchesOf(samples, view), near, (at) => rows[at]);

    const [names, classes] = [corpus.name, corpus.stratum].map(({ values }) => rows.map((row) => values[row]));
    groups.joinVersions({ sketches: corpus.sketchesOf(samples, "written"), names, classes }, (at) => rows[at]);

    const labels = corpus.sketchesOf(samples, "label cell");
    const withText = numbersWhere(samples.length, (at) => labels.get(at).length > 0);
    const codes = corpus.sketchesOf(samples, "code cell");
    const { sketches, rowOf } = bothSides(pickSketches(codes, withText), pickSketches(labels, withText), near);
    groups.joinCopies(sketches, near, (at) => rows[withText[rowOf(at)]]);
  }

  /** The kept samples of each language. */
  private byPriority(): Int32Array[] {
    const { corpus, destinations } = this;
    return corpus
      .byLanguage((sample) => isKept(destinations[sample]))
      .map((samples) => sortedByKey(samples, (sample) => RANKS[destinations[sample]]));
  }

  private drop(samples: Int32Array, { original, isExact }: CopyMap): void {
    const { destinations, originals } = this;
    samples.forEach((sample, at) => {
      if (original[at] === KEPT) return;
      originals[sample] = samples[original[at]];
      const isAcrossHoldouts = destinations[sample] !== destinations[originals[sample]];
      destinations[sample] = destinationOfCopy(isExact[at] === 1, isAcrossHoldouts);
    });
  }
}
