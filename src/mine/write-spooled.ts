// Writes batches that were spooled to disk: those of shards, or of a run that had to see the whole corpus first.
import type { SplitCounts } from "../dataset/manifest.js";
import { assignSamples, type Assignment } from "./split/assignment.js";
import { CorpusIndex } from "./split/corpus-index.js";
import { replay } from "./split/replay.js";
import type { Settings } from "./settings/types.js";
import type { Finalizer } from "./finalizer.js";
import type { RunOptions } from "./resume/begin-run.js";
import type { SpooledBatches } from "./spooled-batches.js";

/** Kept on disk, so that a resumed run need not search for copies again. */
interface Decision {
  readonly assignment: Assignment;
  /** Of each batch. */
  readonly languages: readonly string[];
  readonly warnings: readonly string[];
}

export function needsWholeCorpus({ deduplicate, split }: Settings): boolean {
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
  if (needsWholeCorpus(settings) && decisions.count === 0) {
    onStage?.("splitting", 0);
    decisions.append(await decide(finalizer, batches, settings));
  }
  await (finalizer.resumes ? journal.save() : journal.saveForTheLastTime());

  const onProgress = (share: number): void => onStage?.("writing", share);
  const [decision] = [...decisions.read()];
  if (!decision) {
    await writeInOrder(finalizer, batches, onProgress);
    return undefined;
  }
  const { assignment, languages, warnings } = decision;
  for (const warning of warnings) onWarning?.(warning);
  await replay(finalizer, {
    read: (isWanted) => batches.readAhead(isWanted),
    *ids() {
      for (const { sampleIndex } of batches.read("indexes")) yield sampleIndex.ids;
    },
    languages,
    assignment,
    onProgress,
  });
  return assignment.split;
}

async function decide({ journal }: Finalizer, batches: SpooledBatches, settings: Settings): Promise<Decision> {
  const corpusIndex = new CorpusIndex(settings.seed);
  for (const { batch, sampleIndex } of batches.read("indexes")) {
    corpusIndex.add(batch, sampleIndex);
    await journal.checkpoint();
  }
  const warnings: string[] = [];
  const assignment = assignSamples(corpusIndex, settings, (warning) => warnings.push(warning));
  return { assignment, languages: corpusIndex.batches.map(({ language }) => language), warnings };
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
    if (mined.continues) continue;
    state.done++;
    onProgress(state.done / batches.count);
    await finalizer.journal.checkpoint();
  }
}
