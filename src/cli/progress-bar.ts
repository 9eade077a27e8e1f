import type { SingleBar } from "cli-progress";
import { say } from "./output.js";

export interface ProgressBar {
  /** The first call, and the first after `stop`, starts the bar. `status` gets the seconds since then. */
  readonly update: (done: number, total: number, status: (seconds: number) => string) => void;
  readonly stop: () => void;
}

/** A bar on a terminal, and a plain line now and then in a log. */
export async function openProgressBar(secondsBetweenLines: number): Promise<ProgressBar> {
  const bar = process.stderr.isTTY && process.env.TERM !== "dumb" ? await openBar() : undefined;
  let startTime: number | undefined;
  let lastLineAt = 0;
  return {
    update(done, total, status) {
      if (startTime === undefined) {
        [startTime, lastLineAt] = [performance.now(), 0];
        bar?.start(total || 1, done, { status: "" });
        return;
      }
      const seconds = (performance.now() - startTime) / 1000;
      if (bar) {
        bar.update(done, { status: status(seconds) });
      } else if (seconds - lastLineAt >= secondsBetweenLines) {
        lastLineAt = seconds;
        say(`${Math.floor((100 * done) / (total || 1))}%  ${status(seconds)}`);
      }
    },
    stop() {
      startTime = undefined;
      bar?.stop();
    },
  };
}

async function openBar(): Promise<SingleBar> {
  const { SingleBar, Presets } = (await import("cli-progress")).default;
  // With `linewrap` the library cuts the line to fit, and leaves no terminal mode to restore after a kill.
  const options = { format: "{bar} {percentage}%  {status}", barsize: 20, clearOnComplete: true, linewrap: true };
  return new SingleBar(options, Presets.shades_classic);
}

/** Wraps `say` or `warn`, so that the bar is cleared before a message is written. */
export function clearingFirst(stop: () => void): (write: typeof say) => typeof say {
  return (write) => (message) => {
    stop();
    write(message);
  };
}
