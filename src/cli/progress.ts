import { grouped, megabytes, plural } from "../core/counting.js";
import type { Progress } from "../mine/mine.js";
import { duration, say } from "./output.js";
import { openProgressBar } from "./progress-bar.js";

const SECONDS_BETWEEN_LINES = 5;

export interface ProgressDisplay {
  readonly update: (progress: Progress) => void;
  readonly stop: () => void;
}

export async function openProgress(): Promise<ProgressDisplay> {
  const bar = await openProgressBar(SECONDS_BETWEEN_LINES);
  return {
    update(progress) {
      if (progress.files === 0) say(`Mining ${extent(progress)}, ${megabytes(progress.totalBytes)}`);
      bar.update(progress.bytes, progress.totalBytes, (seconds) => describe(progress, seconds));
    },
    stop: bar.stop,
  };
}

function extent({ totalFiles, tables }: Progress): string {
  const files = totalFiles > 0 || tables === 0 ? [plural(totalFiles, "file")] : [];
  return [...files, ...(tables > 0 ? [plural(tables, "table")] : [])].join(" and ");
}

function describe({ files, totalFiles, tables, bytes, totalBytes, samples }: Progress, seconds: number): string {
  const rate = bytes / seconds;
  const left = rate > 0 ? `, ${duration((totalBytes - bytes) / rate)} left` : "";
  const done =
    tables > 0 ? plural(files, totalFiles > 0 ? "source" : "row") : `${grouped(files)}/${grouped(totalFiles)} files`;
  return `${done}, ${megabytes(rate)}/s${left}, ${plural(samples, "sample")}`;
}
