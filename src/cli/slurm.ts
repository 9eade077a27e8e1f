import { grouped, plural } from "../core/counting.js";
import type { SlurmFailure } from "../runtime/slurm/failure.js";
import type { TaskStatus } from "../runtime/slurm/tracker.js";
import type { PlannedScript, SlurmJobs, SlurmOptions, SlurmOutcome } from "../runtime/slurm/workflow.js";
import { print, printJson, say, warn } from "./output.js";
import { clearingFirst, openProgressBar } from "./progress-bar.js";
import { howToGoOn, type SlurmFlags } from "./slurm-flags.js";

const STATES = ["finished", "running", "waiting", "failed", "skipped"] as const;
const BAR_STEPS = 1000;
const MOST_TASKS_NAMED = 6;

/**
 * Runs a library call under Slurm, and prints all but its result, which is undefined if there is none yet.
 * `warningsOf` gives the warnings that arose in the jobs.
 */
export async function followSlurm<Result>(
  flags: SlurmFlags,
  call: (options: SlurmOptions) => Promise<SlurmOutcome<Result>>,
  warningsOf: (result: Result) => readonly string[],
): Promise<{ result: Result; failures: readonly SlurmFailure[] } | undefined> {
  const progress = await openTaskProgress(flags.detach || flags.dryRun);
  const between = clearingFirst(progress.stop);
  const again = howToGoOn(flags);
  const warned = new Set<string>();
  let jobs: SlurmJobs | undefined;
  // Dying of the signal is safe at any point: the next command repairs a submission that broke off.
  const interrupt = (signal: NodeJS.Signals): void => {
    between(say)(
      jobs
        ? `Interrupted. The jobs go on: ${again} to attach, or \`${jobs.cancelCommand}\` to cancel them.`
        : "Interrupted before the jobs were submitted.",
    );
    process.kill(process.pid, signal);
  };
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, interrupt);

  const outcome = await call({
    dryRun: flags.dryRun,
    detach: flags.detach,
    onJobs: (found) => say(describeJobs((jobs = found))),
    onTasks: progress.update,
    onWarning(message) {
      warned.add(message);
      between(warn)(message);
    },
    onNotice: between(say),
  }).finally(() => {
    progress.stop();
    for (const signal of ["SIGINT", "SIGTERM"]) process.off(signal, interrupt);
  });
  if (outcome.state === "finished") {
    for (const warning of warningsOf(outcome.result)) if (!warned.has(warning)) warn(warning);
    return outcome;
  }
  if (flags.json) printJson(outcome);
  else if (outcome.state === "dry run") printScripts(outcome.scripts);
  else print(`To attach, ${again} and leave out --detach. To cancel, run \`${outcome.cancelCommand}\`.`);
  return undefined;
}

function describeJobs({ jobs, isAttached, logs }: SlurmJobs): string {
  const lines = jobs.map(({ role, id, tasks }) => {
    const named = tasks.length <= MOST_TASKS_NAMED ? tasks.join("; ") : plural(tasks.length, `${role} task`);
    return `  job ${id}: ${named}`;
  });
  return [isAttached ? "Slurm has the jobs already:" : "Submitted:", ...lines, `Logs: ${logs}`].join("\n");
}

function printScripts(scripts: readonly PlannedScript[]): void {
  if (scripts.length === 0) return say("There is nothing to submit.");
  const heading = ({ file, dependency }: PlannedScript): string =>
    `==> ${file}${dependency ? `, submitted with --dependency=${dependency}` : ""} <==`;
  print(scripts.map((script) => `${heading(script)}\n${script.text.trimEnd()}`).join("\n\n"));
}

/** A bar on a terminal. Elsewhere, and for a single look, a line whenever there is something new. */
async function openTaskProgress(
  isOnce = false,
): Promise<{ update: (tasks: readonly TaskStatus[]) => void; stop: () => void }> {
  const bar = process.stderr.isTTY && process.env.TERM !== "dumb" && !isOnce ? await openProgressBar(0) : undefined;
  let lastLine = "";
  return {
    update(tasks) {
      const share = tasks.reduce((sum, task) => sum + task.share, 0) / tasks.length;
      const status = describeTasks(tasks);
      const line = `${Math.floor(100 * share)}%  ${status}`;
      // The first call only starts the bar.
      if (bar) for (let call = 0; call < 2; call++) bar.update(Math.floor(BAR_STEPS * share), BAR_STEPS, () => status);
      else if (line !== lastLine) say((lastLine = line));
    },
    stop: () => bar?.stop(),
  };
}

/** Describes the tasks of the first job that has not ended. */
function describeTasks(all: readonly TaskStatus[]): string {
  const { role } = all.find(({ state }) => state === "running" || state === "waiting") ?? all[all.length - 1];
  const tasks = all.filter((task) => task.role === role);
  const parts = STATES.flatMap((state) => {
    const own = tasks.filter((task) => task.state === state);
    const reasons = [...new Set(own.flatMap(({ reason }) => (reason && reason !== "None" ? reason : [])))];
    const count = tasks[0].index === undefined ? "" : `${grouped(own.length)} `;
    return own.length > 0 ? `${count}${state}${reasons.length > 0 ? ` (${reasons.join(", ")})` : ""}` : [];
  });
  return `${role}: ${parts.join(", ")}`;
}
