import { join } from "node:path";
import type { Command } from "commander";
import { plural } from "../core/counting.js";
import { TreemillError } from "../core/errors.js";
import { flag, overridesOf, setOption, type ConfigFlags } from "./config-flags.js";
import { print, printJson, say, warn } from "./output.js";

interface Flags extends ConfigFlags {
  readonly output?: string;
  readonly threads?: string;
  readonly jobs?: string;
  readonly remine?: string;
  readonly force?: boolean;
  readonly json?: boolean;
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
  treemill compare study.yaml --set 'models=[]' -o out/trees-only`;

export function addCompare(program: Command): void {
  program
    .command("compare")
    .description("compare parsers by their trees, their speed and the models that they give")
    .argument("<study>", "a YAML study")
    .argument("[sources...]", "the folders and files to mine, in place of the study's")
    .option("-o, --output <folder>", "the folder for the datasets, the models and the report")
    .option("--preset <name>", "astminer: use that tool's defaults")
    .addOption(setOption("a key of the study, as in seeds=[1,2]"))
    .option("--threads <count>", "worker threads for mining; by default one on every core")
    .option("--jobs <count>", "how many models train at once; by default one")
    .option(
      "--remine <parsers>",
      "mine again with these, separated by commas, or with all; models are kept if their data is",
    )
    .option("--force", "do every step again")
    .option("--json", "print the report as JSON")
    .addHelpText("after", HELP)
    .action(run);
}

async function run(file: string, sources: string[], flags: Flags): Promise<void> {
  const { loadStudy } = await import("../experiments/compare/resolve-study.js");
  const { compare } = await import("../experiments/compare/compare.js");
  const { openStudyProgress } = await import("./study-progress.js");
  const study = await loadStudy(file, [
    ...overridesOf(flags),
    ...(sources.length > 0 ? [{ key: "input", value: sources }] : []),
    ...flag("--output", "outputDir", flags.output),
    ...flag("--threads", "numOfThreads", flags.threads),
    ...flag("--jobs", "jobs", flags.jobs),
  ]);

  const progress = await openStudyProgress(study);
  const stop = new AbortController();
  // A second signal finds no handler, and ends the process at once.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort(signal));
  const between = (write: typeof say) => (message: string) => {
    progress.stop();
    write(message);
  };
  const remine = flags.remine === "all" ? study.parsers.map(({ name }) => name) : flags.remine?.split(/\s*,\s*/);
  const options = { force: flags.force, remine, signal: stop.signal, onStep: progress.update };
  const report = await compare(study, { ...options, onWarning: between(warn), onNotice: between(say) })
    .finally(progress.stop)
    .catch((error: unknown) => {
      if (!stop.signal.aborted) throw error;
      say(
        `Interrupted. Finished steps are kept: run the same command${flags.force ? " without --force" : remine ? " without --remine" : ""} to go on.`,
      );
      process.kill(process.pid, stop.signal.reason as NodeJS.Signals);
    });
  if (!report) return;

  const { summarizeStudy } = await import("./study-summary.js");
  if (flags.json) printJson(report);
  else print(`${summarizeStudy(report)}\n\nReport: ${join(study.outputDir, "report.html")}`);
  const failed = report.models.flatMap(({ runs }) => runs.filter(({ status }) => status === "failed"));
  if (failed.length > 0) {
    throw new TreemillError(
      `${plural(failed.length, "training run")} failed, as the report shows. Run the study again to retry.`,
    );
  }
}
