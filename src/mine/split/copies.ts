import { sortedByKey } from "../../core/int-arrays.js";
import { holdouts, type Holdout } from "../../dataset/sample.js";
import { findCopies, findCopiesOfHeldOut, KEPT, type CopyMap } from "../../similarity/copy-finder.js";
import { CopyGroups } from "../../similarity/copy-groups.js";
import type { NearOptions } from "../../similarity/near-test.js";
import type { CopyKind } from "../../similarity/sketch.js";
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

  /** Groups the sources, so that rows whose samples are copies in either view, or versions, are together. A file stays alone. */
  groupRows(): CopyGroups {
    const { corpus, destinations, near } = this;
    const [sourceOf, isRow] = [corpus.source.values, corpus.isRow.values];
    const groups = new CopyGroups(corpus.isRow.length);
    for (const samples of corpus.byLanguage(
      (sample) => isKept(destinations[sample]) && isRow[sourceOf[sample]] === 1,
    )) {
      for (const view of views)
        groups.joinCopies(corpus.sketchesOf(samples, view), near, (at) => sourceOf[samples[at]]);
    }
    groups.joinVersions(corpus.name.values, corpus.stratum.values);
    return groups;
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
