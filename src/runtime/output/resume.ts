import { grouped } from "../../core/counting.js";
import { TreemillError, UsageError } from "../../core/errors.js";

const MOST_LINES_SHOWN = 8;

/** What to do with an output that treemill has written before. With both, a run goes on if it can, else starts anew. */
export interface ReuseOptions {
  /** Replace what treemill wrote there. */
  readonly force?: boolean;
  /** Go on with the run that the output holds, if any. If that has finished, nothing is done. */
  readonly resume?: boolean;
  /** Called before something that takes a while, such as installing a parser or waiting for another run. */
  readonly onNotice?: (message: string) => void;
}

/** The earlier run had another config or input, so going on would not give what one unbroken run gives. */
export class ChangedRun extends UsageError {
  constructor(
    folder: string,
    readonly changes: readonly string[],
    verb = "mined",
  ) {
    super(
      `${folder} was ${verb} with another config or input:\n${listed(changes)}\nUndo that to go on, or pass --force to start anew.`,
    );
  }
}

/** What the earlier run left cannot be repaired. */
export class DamagedRun extends TreemillError {}

/** Indented lines for a message. A long list is cut short. */
export function listed(changes: readonly string[], indent = "  "): string {
  const rest = changes.length - MOST_LINES_SHOWN;
  const lines = [...changes.slice(0, MOST_LINES_SHOWN), ...(rest > 0 ? [`and ${grouped(rest)} more`] : [])];
  return lines.map((line) => indent + line).join("\n");
}

/** Calls `run`. If it cannot resume, and `force` is set too, calls it again without `resume`. */
export async function resumeOrRestart<Options extends ReuseOptions, Result>(
  folder: string,
  options: Options,
  run: (options: Options) => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await run(options);
  } catch (error) {
    if (!(options.force && options.resume && (error instanceof ChangedRun || error instanceof DamagedRun))) throw error;
    const causes = error instanceof ChangedRun ? error.changes : ["what was written there is damaged"];
    options.onNotice?.(`The run in ${folder} cannot go on, so it starts anew:\n${listed(causes)}`);
    return run({ ...options, resume: false });
  }
}
