import { join } from "node:path";
import { Argument, type Command } from "commander";
import { plural } from "../core/counting.js";
import { TreemillError } from "../core/errors.js";
import type { CompareOptions } from "../study/events.js";
import type { StudyReport } from "../study/report/types.js";
import type { Study } from "../study/study.js";
import { addPatternFlags, countFrom, flag, listed, overridesOf, setOption, type ConfigFlags } from "./config-flags.js";
import { print, printJson, say } from "./output.js";
import { addSlurmFlags, howToGoOn, usesSlurm, type SlurmFlags } from "./slurm-flags.js";
import { countSteps, openStudyProgress } from "./study-progress.js";
import { refuseIdleKeys } from "./unused-flags.js";

interface CompareFlags extends ConfigFlags, SlurmFlags {
  readonly output?: string;
  readonly threads?: string;
  readonly jobs?: string;
}

const HELP = `
A study is a mining config with a list of parsers, and optionally of models and seeds:
  inputDir: corpus
  outputDir: out/study
  parsers: [tree_sitter, jdt, { name: jdt, compressBeforeSaving: true, as: jdt-compressed }]
  models: [{ name: code2seq, size: small, epochs: 3 }]
  seeds: [1, 2, 3]

Run it again after a stop or a change, and only what is missing or stale is done.

Examples:
  treemill compare study.yaml
  treemill compare study.yaml corpus -o out/other
  treemill compare study.yaml --set 'models=[]' -o out/trees-only
  treemill compare study.yaml --executor slurm --set slurm.gpus=1`;

export function addCompare(program: Command): void {
  const command = program
    .command("compare")
    .description("compare parsers by their trees, their speed and the models that they give")
    .argument("<study>", "a YAML study")
    .argument("[sources...]", "the folders and files to mine, in place of the study's")
    .option("-o, --output <folder>", "the folder for the datasets, the models and the report");
  addPatternFlags(command)
    .option("--preset <name>", "astminer: use that tool's defaults")
    .addOption(setOption("a key of the study, as in seeds=[1,2]"))
    .option("--threads <count>", "worker threads for mining; by default one on every core")
    .option("--jobs <count>", "how many models train at once; by default one")
    .option(
      "--remine <parsers>",
      "mine again with these, separated by commas, or with all; models are kept if their data is",
      listed,
    )
    .option("--resume", "go on with the study in the output folder, and refuse if its config or input has changed")
    .option("--force", "do every step again; with --resume, only those that no longer hold")
    .option("--json", "print the report as JSON");
  addSlurmFlags(command).addHelpText("after", HELP).action(run);
  program
    .command("compare-job", { hidden: true })
    .addArgument(new Argument("<role>").choices(["mine", "train", "report"]))
    .argument("<study-folder>")
    .argument("[index]", "the array's task", countFrom(0), 0)
    .action(runJob);
}

async function run(file: string, sources: string[], flags: CompareFlags, command: Command): Promise<void> {
  const { loadStudy } = await import("../study/resolve-study.js");
  const isOnSlurm = usesSlurm(command);
  const overrides = [
    ...overridesOf(flags),
    ...(sources.length > 0 ? [{ key: "input", value: sources }] : []),
    ...flag("--output", "outputDir", flags.output),
    ...flag("--threads", "numOfThreads", flags.threads),
    ...flag("--jobs", "jobs", flags.jobs),
  ];
  const study = await loadStudy(file, overrides);
  const untrained = study.models.length === 0 && "the study has no models";
  refuseIdleKeys(overrides, {
    slurm: !isOnSlurm && "only --executor slurm submits jobs",
    jobs: untrained || (isOnSlurm && "slurm.maxRunning says how many models train at once under Slurm"),
    seeds: untrained,
  });
  const remine = flags.remine?.includes("all") ? study.parsers.map(({ name }) => name) : flags.remine;
  const { force, resume } = flags;
  await (isOnSlurm ? runOnSlurm : runHere)(study, { force, resume, remine, configFile: file }, flags);
}

async function runHere(study: Study, options: CompareOptions, flags: CompareFlags): Promise<void> {
  const { compare } = await import("../study/compare.js");
  const { refuseIdleGpus } = await import("../models/backends/registry.js");
  const { usesBackend } = await import("../models/registry.js");
  for (const { config } of study.models) if (usesBackend(config)) await refuseIdleGpus(config.backend);
  const progress = await openStudyProgress(countSteps(study));
  const stop = new AbortController();
  // A second signal finds no handler, and ends the process at once.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort(signal));
  const report = await compare(study, { ...options, ...progress.listeners, signal: stop.signal })
    .finally(progress.stop)
    .catch((error: unknown) => {
      if (!stop.signal.aborted) throw error;
      say(`Interrupted. Finished steps are kept: ${howToGoOn(flags)} to go on.`);
      process.kill(process.pid, stop.signal.reason as NodeJS.Signals);
    });
  if (report) await printReport(report, study, flags);
}

async function runOnSlurm(study: Study, options: CompareOptions, flags: CompareFlags): Promise<void> {
  const { compareOnSlurm } = await import("../study/slurm/compare-on-slurm.js");
  const { listFailures } = await import("../runtime/slurm/failure.js");
  const { followSlurm } = await import("./slurm.js");
  const outcome = await followSlurm(
    flags,
    (slurm) => compareOnSlurm(study, { ...options, ...slurm }),
    ({ warnings }) => warnings,
  );
  if (!outcome) return;
  const { result, failures } = outcome;
  await printReport(result, study, flags, failures.length > 0 ? `\n${listFailures(failures)}` : "");
}

/** What the scripts of `runOnSlurm` run. */
async function runJob(role: "mine" | "train" | "report", outputDir: string, index: number): Promise<void> {
  const { jobLayout } = await import("../runtime/slurm/job-layout.js");
  const { requirePlan } = await import("../study/slurm/job-files.js");
  const { mineJob, reportJob, trainJob } = await import("../study/slurm/study-jobs.js");
  const layout = jobLayout(outputDir);
  const { study } = requirePlan(layout);
  const steps = { mine: countSteps({ ...study, models: [] }), train: 1, report: countSteps(study) }[role];
  const job = { mine: mineJob, train: trainJob, report: reportJob }[role];
  const progress = await openStudyProgress(steps);
  const stop = new AbortController();
  // Slurm may send it more than once, and follows it with SIGKILL.
  process.on("SIGTERM", () => stop.abort());
  try {
    await job(layout, { ...progress.listeners, signal: stop.signal }, index);
  } catch (error) {
    if (!stop.signal.aborted) throw error;
    say("Stopped. The next try goes on from what is saved.");
    process.removeAllListeners("SIGTERM").kill(process.pid, "SIGTERM");
  } finally {
    progress.stop();
  }
}

/** Prints the report, and then throws if a training run failed. */
async function printReport(report: StudyReport, study: Study, flags: CompareFlags, details = ""): Promise<void> {
  const { summarizeStudy } = await import("./study-summary.js");
  if (flags.json) printJson(report);
  else print(`${summarizeStudy(report)}\n\nReport: ${join(study.outputDir, "report.html")}`);
  const failed = report.models.flatMap(({ runs }) => runs.filter(({ status }) => status === "failed"));
  if (failed.length > 0) {
    throw new TreemillError(
      `${plural(failed.length, "training run")} failed, as the report shows. Run the study again to retry.${details}`,
    );
  }
}
