// Judges a split by the samples that each holdout has once the copies are gone.
import { grouped, plural } from "../../core/counting.js";
import { UsageError } from "../../core/errors.js";
import type { SplitCounts } from "../../dataset/manifest.js";
import { holdouts } from "../../dataset/sample.js";
import type { Settings, Split } from "../settings/types.js";
import { HELD_OUT, isCopyOfHeldOut, isKept, TRAIN } from "./destinations.js";

/** Throws if copies leave too little, and warns of a holdout that misses its share. */
export function checkShares(
  destinations: Uint8Array,
  { split, deduplicate }: Pick<Settings, "deduplicate"> & { readonly split: Split },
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
  const canDeduplicate = by === "project" || deduplicate?.name !== "near";

  const isStarved = lost > sizes[TRAIN] && sizes[TRAIN] < (split.train * total) / 2;
  if (isStarved || holdouts.some((holdout, at) => groups[holdout] && sizes[at] === 0)) {
    const left = (["train", "val", "test"] as const).map(
      (name) => `${grouped(sizes[holdouts.indexOf(name)])} in ${name}`,
    );
    const advice = canDeduplicate
      ? "If they are versions or forks of the same code, mine one of them, or keep one of each copy and split the rest, with --split file --deduplicate near."
      : "They differ mostly in what is masked or normalized away. Add files with other code.";
    throw new UsageError(
      `The ${units} share too much code to be split: ${loss}, which leaves ${left.join(", ")}. ${advice}`,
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
  const hasLostMuch = lost > total / 10;
  const sentences = [
    `The ${units} cannot be split as asked: ${misses.join(", and ")}.`,
    hasLostMuch && `${loss}.`,
    by === "project" && "A split by file comes closer.",
    by === "file" && hasLostMuch && canDeduplicate && "With --deduplicate near, the split comes closer.",
    by === "row" && "A row stays whole, and with its copies.",
  ];
  warn(sentences.filter(Boolean).join(" "));
}
