// Judges a split by the samples that each holdout has once the copies are gone.
import { grouped, plural } from "../../core/counting.js";
import { UsageError } from "../../core/errors.js";
import type { SplitCounts } from "../../dataset/manifest.js";
import { holdouts } from "../../dataset/sample.js";
import type { Settings, Split } from "../settings/types.js";
import type { CorpusIndex } from "./corpus-index.js";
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

  const misses = missesOf(sizes, split);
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

/** Each language is a dataset of its own, which may miss its shares though the whole has them. */
export function checkLanguageShares(
  { batches }: CorpusIndex,
  destinations: Uint8Array,
  split: Split,
  { by }: SplitCounts,
  warn: (message: string) => void,
): void {
  const languages = new Map<string, number[]>();
  for (const { language, first, count } of batches) {
    const sizes = languages.get(language) ?? holdouts.map(() => 0);
    for (const destination of destinations.subarray(first, first + count))
      if (isKept(destination)) sizes[destination]++;
    if (sizes.some((size) => size > 0)) languages.set(language, sizes);
  }
  if (languages.size < 2) return;
  const sentences = [...languages].flatMap(([language, sizes]) => {
    const misses = missesOf(sizes, split);
    return misses.length > 0 ? `In ${language}, ${misses.join(", and ")}.` : [];
  });
  if (sentences.length === 0) return;
  const advice =
    by === "project" ? "A split by file gives each language its shares." : `Add ${by}s, or choose with --language.`;
  warn(`Not every language can be split as asked. ${sentences.join(" ")} ${advice}`);
}

/** A holdout misses its share if it is empty, or is off by more than one sample and by more than a quarter. */
function missesOf(sizes: readonly number[], split: Split): string[] {
  const total = sizes.reduce((sum, size) => sum + size);
  return (["train", ...HELD_OUT] as const).flatMap((holdout) => {
    const [size, asked] = [sizes[holdouts.indexOf(holdout)], split[holdout] * total];
    if (size === 0 && asked > 0) return `${holdout} has no samples`;
    return holdout !== "train" && Math.abs(size - asked) > Math.max(1, asked / 4)
      ? `${holdout} has ${plural(size, "sample")}, not ${grouped(Math.round(asked))}`
      : [];
  });
}
