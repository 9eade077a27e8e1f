// What `mine` and `merge` share: the flags of a run that may be stopped, and its end.
import { InvalidArgumentError, type Command } from "commander";
import type { MineOptions } from "../mine/corpus-miner.js";
import { print, printJson, say, warn } from "./output.js";
import { clearingFirst } from "./progress-bar.js";
import type { ProgressDisplay } from "./progress.js";
import { summarize, type DatasetResult } from "./summary.js";

export interface RunFlags {
  readonly resume?: boolean;
  readonly force?: boolean;
  readonly checkpointSeconds?: number;
  readonly json?: boolean;
}

export function addRunFlags(command: Command): Command {
  return command
    .option("--resume", "go on with a run that was stopped; where there is none, start")
    .option("--force", "replace what treemill wrote in the output folder; with --resume, only if it cannot go on")
    .option("--checkpoint-seconds <seconds>", "how often the run saves its place; by default every second", seconds)
    .option("--json", "print the result as JSON");
}

function seconds(text: string): number {
  if (/^\d*\.?\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a number of seconds, 0 or more.");
}

/** `what` is the thing that would be left unfinished. */
export function startRun(what: string, flags: RunFlags, progress: ProgressDisplay): MineOptions {
  const onSignal = (signal: NodeJS.Signals): void => {
    progress.stop();
    say(`Interrupted before ${what} was finished. Run again with --resume to go on.`);
    // Dying of the signal is immediate, where exiting would wait for each worker's file.
    process.kill(process.pid, signal);
  };
  let isListening = false;
  const listen = (isWanted: boolean): void => {
    if (isWanted === isListening) return;
    isListening = isWanted;
    for (const signal of ["SIGINT", "SIGTERM"]) process[isWanted ? "once" : "off"](signal, onSignal);
  };
  listen(true);
  const { force, resume, checkpointSeconds } = flags;
  const between = clearingFirst(progress.stop);
  return {
    force,
    resume,
    checkpointSeconds,
    onStage(stage, share) {
      // The search for copies blocks the event loop, so a listener would delay Ctrl-C until it ends.
      listen(stage !== "splitting");
      progress.stage(stage, share);
    },
    onWarning: between(warn),
    onNotice: between(say),
  };
}

export function printDataset(result: DatasetResult, { json }: RunFlags): void {
  if (json) printJson({ outputDir: result.outputDir, seconds: result.seconds, ...result.manifest });
  else print(summarize(result));
}
