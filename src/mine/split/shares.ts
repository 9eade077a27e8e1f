// Judges a split by the samples that each holdout has once the copies are gone.
import { grouped, plural } from "../../core/counting.js";
import { UsageError } from "../../core/errors.js";
import type { SplitCounts } from "../../dataset/manifest.js";
import { holdouts } from "../../dataset/sample.js";
import type { Split } from "../settings/types.js";
import { HELD_OUT, isCopyOfHeldOut, isKept, TRAIN } from "./destinations.js";

const BY_FILE = "--split file --deduplicate near";

/** Throws if copies leave too little, and warns of a holdout that misses its share. */
export function checkShares(
  destinations: Uint8Array,
  split: Split,
  { by, groups }: SplitCounts,
  warn: (message: string) => void,
): void {
  const sizes = holdouts.map(() => 0);
  let lost = 0;
  for (const destination of destinations) {
    if (isKept(destination)) sizes[destination]++;
    else if (isCopyOfHeldOut(destination)) lost++;
  }
  const total = sizes.reduce((sum, size) => sum + size);
  const units = plural(
    Object.values(groups).reduce((sum, size) => sum + size),
    by,
  );
  const loss = `${plural(lost, "sample")} had to go as copies of held-out ones`;

  const isStarved = lost > sizes[TRAIN] && sizes[TRAIN] < (split.train * total) / 2;
  if (isStarved || holdouts.some((holdout, at) => groups[holdout] && sizes[at] === 0)) {
    const left = (["train", "val", "test"] as const).map(
      (name) => `${grouped(sizes[holdouts.indexOf(name)])} in ${name}`,
    );
    throw new UsageError(
      `The ${units} share too much code to be split: ${loss}, which leaves ${left.join(", ")}. If they are versions or forks of the same code, mine one of them, or keep one of each copy and split the rest, with ${BY_FILE}.`,
    );
  }

  // A miss is by more than one sample, and by more than a quarter.
  const misses = HELD_OUT.flatMap((holdout) => {
    const [size, asked] = [sizes[holdouts.indexOf(holdout)], split[holdout] * total];
    return Math.abs(size - asked) > Math.max(1, asked / 4)
      ? `${holdout} has ${plural(size, "sample")}, not ${grouped(Math.round(asked))}`
      : [];
  });
  if (misses.length === 0) return;
  const causes = {
    project: " A split by file comes closer.",
    file: "",
    row: " A row stays whole, and with its copies.",
  };
  const cause = lost > total / 10 ? ` ${loss}. ${BY_FILE} comes closer.` : causes[by];
  warn(`The ${units} cannot be split as asked: ${misses.join(", and ")}.${cause}`);
}
