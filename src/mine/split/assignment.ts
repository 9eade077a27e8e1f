import { grouped } from "../../core/counting.js";
import { numbersWhere } from "../../core/int-arrays.js";
import type { SplitCounts } from "../../dataset/manifest.js";
import { COPIES_FILE } from "../../dataset/metadata.js";
import { holdouts } from "../../dataset/sample.js";
import { KEPT } from "../../similarity/copy-finder.js";
import { DEFAULT_NEAR } from "../../similarity/near-test.js";
import type { Settings } from "../settings/types.js";
import { Copies } from "./copies.js";
import type { CorpusIndex } from "./corpus-index.js";
import { reasonOf } from "./destinations.js";
import { checkLanguageShares, checkShares } from "./shares.js";
import { splitSamples, unitOfSplit } from "./split.js";

/** Which holdout each sample of a corpus goes to, or why it is dropped. Plain data. */
export interface Assignment {
  /** One list for each batch. See destinations.ts. */
  readonly destinations: readonly Uint8Array[];
  readonly split?: SplitCounts;
  /** For each sample, KEPT or the number of the sample that it copies. Null if nothing is to be listed. */
  readonly originals: Int32Array | null;
}

export function assignSamples(
  corpus: CorpusIndex,
  { deduplicate, split }: Pick<Settings, "deduplicate" | "split">,
  warn: (message: string) => void,
): Assignment {
  const destinations = new Uint8Array(corpus.source.length);
  for (const { holdout, first, count } of corpus.batches)
    destinations.fill(holdouts.indexOf(holdout), first, first + count);
  const copies = new Copies(corpus, destinations, deduplicate ?? DEFAULT_NEAR);
  const { originals } = copies;
  const dropCopies = (): void => {
    if (!deduplicate) return;
    copies.deduplicate(deduplicate.name);
    if (corpus.hasClasses) warnOfOtherClasses(corpus, originals, destinations, warn);
  };
  let counts: SplitCounts | undefined;
  // With no samples, the caller explains why there are none, which helps more than a failed split.
  if (split && destinations.length > 0) {
    const by = unitOfSplit(corpus, split);
    // Dropping copies first keeps the shares exact. But a project would then lose its code to one that vendors it.
    if (by !== "project") dropCopies();
    counts = splitSamples(corpus, { ...split, by }, destinations, copies, warn);
    if (by === "project") dropCopies();
    if (by !== "row") copies.dropFromTraining();
    checkShares(destinations, { split, deduplicate }, counts, warn);
    checkLanguageShares(corpus, destinations, split, counts, warn);
  } else dropCopies();
  return {
    split: counts,
    destinations: corpus.batches.map(({ first, count }) => destinations.subarray(first, first + count)),
    originals: deduplicate || originals.some((original) => original !== KEPT) ? originals : null,
  };
}

/** Warns where a dropped copy has another class than its original, with advice for the kind of copy that it is. */
function warnOfOtherClasses(
  { source, stratum }: CorpusIndex,
  originals: Int32Array,
  destinations: Uint8Array,
  warn: (message: string) => void,
): void {
  const classOf = (sample: number): number => stratum.values[source.values[sample]];
  const differs = (sample: number): boolean =>
    originals[sample] !== KEPT && classOf(originals[sample]) !== classOf(sample);
  const copies = numbersWhere(originals.length, differs);
  if (copies.length === 0) return;
  const exact = copies.filter((sample) => reasonOf(destinations[sample])?.startsWith("exact")).length;
  const advice = [
    exact < copies.length &&
      "If such pairs are meant, as a function before and after a fix is, use `deduplicate: exact` or none.",
    exact > 0 &&
      `In ${grouped(exact)} of them the code is the same, so one of the two labels may be wrong: ${COPIES_FILE} lists the pairs. To keep both, mine without \`deduplicate\`.`,
  ];
  warn(
    `Dropped copies that have another label than the sample that is kept: ${grouped(copies.length)}. ${advice.filter(Boolean).join(" ")}`,
  );
}
