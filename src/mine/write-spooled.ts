// The second phase of a run whose batches had to wait, and the whole of a merge.
import type { SplitCounts } from "../dataset/manifest.js";
import { allot, type Allotment } from "./allot/allotment.js";
import { Census } from "./allot/census.js";
import { replay } from "./allot/replay.js";
import type { Settings } from "./settings/types.js";
import type { Finalizer } from "./finalizer.js";
import type { RunOptions } from "./resume/begin-run.js";
import type { SpooledBatches } from "./spooled-batches.js";

/** Kept on disk, so that a resumed run need not search for copies again. */
interface Decision {
  readonly allotment: Allotment;
  /** Of each batch. */
  readonly languages: readonly string[];
  readonly warnings: readonly string[];
}

export function needsCensus({ deduplicate, split }: Settings): boolean {
  return Boolean(deduplicate ?? split);
}

export async function writeSpooled(
  finalizer: Finalizer,
  batches: SpooledBatches,
  settings: Settings,
  { onWarning, onStage }: RunOptions,
): Promise<SplitCounts | undefined> {
  const { journal } = finalizer;
  const decisions = journal.workFile<Decision>("decision");
  if (needsCensus(settings) && decisions.count === 0) {
    onStage?.("allotting", 0);
    decisions.append(await decide(finalizer, batches, settings));
  }
  await (finalizer.resumes ? journal.save() : journal.saveForTheLastTime());

  const onProgress = (share: number): void => onStage?.("writing", share);
  const [decision] = [...decisions.read()];
  if (!decision) {
    await writeInOrder(finalizer, batches, onProgress);
    return undefined;
  }
  const { allotment, languages, warnings } = decision;
  for (const warning of warnings) onWarning?.(warning);
  await replay(finalizer, {
    read: (isWanted) => batches.readAhead(isWanted),
    *ids() {
      for (const { roll } of batches.read("rolls")) yield roll.ids;
    },
    languages,
    allotment,
    onProgress,
  });
  return allotment.split;
}

async function decide({ journal }: Finalizer, batches: SpooledBatches, settings: Settings): Promise<Decision> {
  const census = new Census(settings.seed);
  for (const { batch, roll } of batches.read("rolls")) {
    census.add(batch, roll);
    await journal.checkpoint();
  }
  const warnings: string[] = [];
  const allotment = allot(census, settings, (warning) => warnings.push(warning));
  return { allotment, languages: census.stretches.map(({ language }) => language), warnings };
}

async function writeInOrder(
  finalizer: Finalizer,
  batches: SpooledBatches,
  onProgress: (share: number) => void,
): Promise<void> {
  const state = finalizer.journal.remember("written", { done: 0 });
  const { done } = state;
  for await (const mined of batches.readAhead((at) => at >= done)) {
    finalizer.account(mined.language, mined);
    await finalizer.write(mined.language, mined.holdout, mined);
    state.done++;
    onProgress(state.done / batches.count);
    await finalizer.journal.checkpoint();
  }
}
