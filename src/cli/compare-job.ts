import { Argument, type Command } from "commander";
import { countFrom } from "./config-flags.js";
import { say } from "./output.js";

/** What the scripts of `compare --executor slurm` run. */
export function addCompareJob(program: Command): void {
  program
    .command("compare-job", { hidden: true })
    .addArgument(new Argument("<role>").choices(["mine", "train", "report"]))
    .argument("<study-folder>")
    .argument("[index]", "the array's task", countFrom(0), 0)
    .action(run);
}

async function run(role: string, outputDir: string, index: number): Promise<void> {
  const { jobLayout } = await import("../runtime/slurm/job-layout.js");
  const { requirePlan } = await import("../study/slurm/job-files.js");
  const { mineJob, reportJob, trainJob } = await import("../study/slurm/study-jobs.js");
  const { countSteps, openStudyProgress } = await import("./study-progress.js");
  const layout = jobLayout(outputDir);
  const { study } = requirePlan(layout);
  const steps = role === "train" ? 1 : countSteps(role === "mine" ? { ...study, models: [] } : study);
  const progress = await openStudyProgress(steps);
  const stop = new AbortController();
  // Slurm may send it more than once, and follows it with SIGKILL.
  process.on("SIGTERM", () => stop.abort());
  const options = { ...progress.listeners, signal: stop.signal };
  try {
    await (role === "train"
      ? trainJob(layout, index, options)
      : (role === "mine" ? mineJob : reportJob)(layout, options));
  } catch (error) {
    if (!stop.signal.aborted) throw error;
    say("Stopped. The next try goes on from what is saved.");
    process.removeAllListeners("SIGTERM").kill(process.pid, "SIGTERM");
  } finally {
    progress.stop();
  }
}
