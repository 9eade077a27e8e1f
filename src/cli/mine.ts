import type { Command } from "commander";
import { UsageError } from "../core/errors.js";
import type { Step } from "../core/step.js";
import { loadConfig } from "../mine/config/load.js";
import { mine, type Progress } from "../mine/mine.js";
import { builtInSteps } from "../mine/plugins.js";
import { fillsHeap } from "../parsers/registry.js";
import { tuneEngine } from "../runtime/engine.js";
import { addConfigFlags, columnOption, flag, overridesOf, type ConfigFlags } from "./config-flags.js";
import { print, printJson, say, warn } from "./output.js";
import { openProgress } from "./progress.js";
import { summarize } from "./summary.js";

interface Flags extends ConfigFlags {
  readonly output?: string;
  readonly label?: string;
  readonly split?: string;
  readonly deduplicate?: string;
  readonly gzip?: boolean;
  readonly threads?: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

export function addMine(program: Command): void {
  const command = program
    .command("mine")
    .description("mine a dataset from source code")
    .argument("<config-or-sources...>", "a YAML config, or the folders, files, archives and tables to mine, or both")
    .option("-o, --output <folder>", "the folder for the dataset");
  addConfigFlags(command)
    .addOption(columnOption())
    .option("--label <name>", "what a sample is, and its label")
    .option("--split <how>", "make holdouts: auto, project, file, row, or shares such as 80/10/10")
    .option("--deduplicate <kind>", "drop copies: exact or near")
    .option("--gzip", "write the data, metadata and vocabularies as .gz files")
    .option("--threads <count>", "worker threads; by default one on every core")
    .option("--force", "replace what treemill wrote in the output folder")
    .option("--json", "print the result as JSON")
    .addHelpText("after", help)
    .action(run);
}

function help(): string {
  const names = (steps: readonly Step[]): string => steps.map(({ name }) => name).join(", ");
  return `
Labels:    ${names(builtInSteps.labels)}
Filters:   ${names(builtInSteps.filters).replace(/(.{50,66},) /g, "$1\n           ")}
Storages:  ${names(builtInSteps.storages)}

Examples:
  treemill mine src -o out
  treemill mine src -o out --set storage.maxPathContextsPerEntity=200
  treemill mine src -o out --set 'storage=json AST'
  treemill mine projects -o out --split project --deduplicate near
  treemill mine rows.csv -o out --language c --column code=func --column label=target
  treemill mine config.yaml`;
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const configFiles = paths.filter((path) => /\.ya?ml$/i.test(path));
  const sources = paths.filter((path) => !configFiles.includes(path));
  if (configFiles.length > 1) throw new UsageError(`Give one config, not ${configFiles.join(" and ")}.`);
  if (configFiles.length === 0 && flags.output === undefined && !flags.set) {
    throw new UsageError(`Give the output folder with -o, or a config whose name ends in .yaml.`);
  }
  const config = await loadConfig(configFiles[0], [
    // First, so that --set can give them options.
    ...flag("--label", "label", flags.label),
    ...flag("--split", "split", flags.split),
    ...flag("--deduplicate", "deduplicate", flags.deduplicate),
    ...overridesOf(flags),
    ...(sources.length > 0 ? [{ key: "input", value: sources }] : []),
    ...flag("--output", "outputDir", flags.output),
    ...flag("--gzip", "gzip", flags.gzip),
    ...flag("--threads", "numOfThreads", flags.threads),
  ]);

  const progress = await openProgress();
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.once(signal, () => {
      progress.stop();
      say(`Interrupted before the dataset in ${config.outputDir} was finished. Run again with --force.`);
      // Dying of the signal is immediate, where exiting would wait for each worker's file.
      process.kill(process.pid, signal);
    });
  }
  const onProgress = (state: Progress): void => {
    // A parser that is written in JavaScript does better with V8's own settings.
    if (state.files > 0 && !fillsHeap(config.parser.name)) tuneEngine();
    progress.update(state);
  };
  const result = await mine(config, { force: flags.force, onProgress, onWarning: warn, onNotice: say }).finally(
    progress.stop,
  );
  if (flags.json) printJson({ outputDir: result.outputDir, seconds: result.seconds, ...result.manifest });
  else print(summarize(result));
}
