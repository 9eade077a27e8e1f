import type { SingleBar } from "cli-progress";
import { grouped, plural } from "../core/counting.js";
import type { Progress } from "../mine/mine.js";
import { duration, megabytes, say } from "./output.js";

const SECONDS_BETWEEN_LINES = 5;

export interface ProgressDisplay {
  readonly update: (progress: Progress) => void;
  readonly stop: () => void;
}

/** A bar on a terminal, and a plain line now and then in a log. */
export async function openProgress(): Promise<ProgressDisplay> {
  const bar = process.stderr.isTTY && process.env.TERM !== "dumb" ? await openBar() : undefined;
  let startTime: number | undefined;
  let lastLineAt = 0;
  return {
    update(progress) {
      if (startTime === undefined) {
        startTime = performance.now();
        say(`Mining ${plural(progress.totalFiles, "file")}, ${megabytes(progress.totalBytes)}`);
        bar?.start(progress.totalBytes || 1, 0, { status: "" });
        return;
      }
      const seconds = (performance.now() - startTime) / 1000;
      if (bar) {
        bar.update(progress.bytes, { status: describe(progress, seconds) });
      } else if (seconds - lastLineAt >= SECONDS_BETWEEN_LINES) {
        lastLineAt = seconds;
        say(`${Math.floor((100 * progress.bytes) / (progress.totalBytes || 1))}%  ${describe(progress, seconds)}`);
      }
    },
    stop: () => bar?.stop(),
  };
}

async function openBar(): Promise<SingleBar> {
  const { SingleBar, Presets } = (await import("cli-progress")).default;
  // With `linewrap` the library cuts the line to fit, and leaves no terminal mode to restore after a kill.
  const options = { format: "{bar} {percentage}%  {status}", barsize: 20, clearOnComplete: true, linewrap: true };
  return new SingleBar(options, Presets.shades_classic);
}

function describe({ files, totalFiles, bytes, totalBytes, samples }: Progress, seconds: number): string {
  const rate = bytes / seconds;
  const left = rate > 0 ? `, ${duration((totalBytes - bytes) / rate)} left` : "";
  return `${grouped(files)}/${grouped(totalFiles)} files, ${megabytes(rate)}/s${left}, ${plural(samples, "sample")}`;
}
