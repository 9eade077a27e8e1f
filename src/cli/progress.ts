import { grouped, megabytes, plural } from "../core/counting.js";
import type { Progress } from "../mine/corpus-miner.js";
import type { Stage } from "../mine/resume/begin-run.js";
import { duration, say } from "./output.js";
import { openProgressBar } from "./progress-bar.js";

const SECONDS_BETWEEN_LINES = 5;
const SECONDS_BEFORE_A_STAGE_IS_NAMED = 2;
const STAGES: Record<Stage, string> = {
  checking: "reading back what the last run wrote",
  splitting: "deciding which sample goes where",
  writing: "writing the dataset",
  finishing: "finishing the files",
};

export interface ProgressDisplay {
  readonly update: (progress: Progress) => void;
  readonly stage: (stage: Stage, share: number) => void;
  readonly stop: () => void;
}

/** `part` names a shard. */
export async function openProgress(part?: string): Promise<ProgressDisplay> {
  const bar = await openProgressBar(SECONDS_BETWEEN_LINES);
  const openedAt = performance.now();
  let shown: Stage | "mining" | undefined;
  let first: Progress & { readonly time: number };
  const show = (next: NonNullable<typeof shown>): boolean => {
    if (shown === next) return false;
    bar.stop();
    shown = next;
    return true;
  };
  return {
    update(progress) {
      if (show("mining")) {
        first = { ...progress, time: performance.now() };
        const whole = `${part ? `${part}: about ` : ""}${extent(progress)}, ${megabytes(progress.totalBytes)}`;
        say(`Mining ${whole}${progress.files > 0 ? `, going on after ${grouped(progress.files)}` : ""}`);
      }
      const rate = (1000 * (progress.bytes - first.bytes)) / (performance.now() - first.time);
      bar.update(progress.bytes, progress.totalBytes, () => describe(progress, rate));
    },
    stage(stage, share) {
      const isNew = show(stage);
      if (share > 0) return bar.update(share, 1, () => STAGES[stage]);
      if (isNew && performance.now() - openedAt > 1000 * SECONDS_BEFORE_A_STAGE_IS_NAMED) say(`Now ${STAGES[stage]}`);
    },
    stop: bar.stop,
  };
}

function extent({ totalFiles, tables }: Progress): string {
  const files = totalFiles > 0 || tables === 0 ? [plural(totalFiles, "file")] : [];
  return [...files, ...(tables > 0 ? [plural(tables, "table")] : [])].join(" and ");
}

function describe({ files, totalFiles, tables, bytes, totalBytes, samples }: Progress, rate: number): string {
  const left = rate > 0 ? `, ${duration((totalBytes - bytes) / rate)} left` : "";
  const done =
    tables > 0 ? plural(files, totalFiles > 0 ? "source" : "row") : `${grouped(files)}/${grouped(totalFiles)} files`;
  return `${done}, ${megabytes(rate)}/s${left}, ${plural(samples, "sample")}`;
}
