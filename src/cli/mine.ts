import { InvalidArgumentError, type Command } from "commander";
import { megabytes, plural } from "../core/counting.js";
import { UsageError } from "../core/errors.js";
import { findNamed } from "../core/names.js";
import type { Step } from "../core/step.js";
import { columnRoles, type ColumnRole } from "../inputs/input.js";
import { nameInputs } from "../inputs/named-inputs.js";
import { isLinesFile } from "../inputs/table-input.js";
import { fillsHeap } from "../languages/parsers.js";
import { labels } from "../mine/labels/registry.js";
import type { Progress } from "../mine/corpus-miner.js";
import { mine } from "../mine/mine.js";
import { languagesFor } from "../mine/parser-choice.js";
import { builtInSteps } from "../mine/plugins.js";
import { loadConfig } from "../mine/settings/load.js";
import type { Config } from "../mine/settings/types.js";
import type { ShardResult } from "../mine/shards/mine-shard.js";
import type { Shard } from "../mine/shards/shard.js";
import { tuneEngine } from "../runtime/engine.js";
import { columnOption, columnOverrides } from "./column-flag.js";
import { addConfigFlags, addPatternFlags, flag, listed, overridesOf, type ConfigFlags } from "./config-flags.js";
import { duration, print, printJson } from "./output.js";
import { openProgress } from "./progress.js";
import { addRunFlags, printDataset, startRun, type RunFlags } from "./run-flags.js";
import { addSlurmFlags, usesSlurm, type SlurmFlags } from "./slurm-flags.js";
import { idleFor, refuseIdleKeys, type IdleKeys } from "./unused-flags.js";

interface MineFlags extends ConfigFlags, RunFlags, SlurmFlags {
  readonly output?: string;
  readonly column?: readonly string[];
  readonly carry?: readonly string[];
  readonly label?: string;
  readonly storage?: readonly string[];
  readonly split?: string;
  readonly deduplicate?: string;
  readonly gzip?: boolean;
  readonly threads?: string;
  readonly shard?: Shard;
}

export function addMine(program: Command): void {
  const command = program
    .command("mine")
    .description("mine a dataset from source code")
    .argument("<config-or-sources...>", "a YAML config, or the folders, files, archives and tables to mine, or both")
    .option("-o, --output <folder>", "the folder for the dataset");
  addPatternFlags(addConfigFlags(command))
    .addOption(columnOption(columnRoles))
    .option("--carry <columns>", "copy these other columns of a table into the metadata, with commas between", listed)
    .option("--label <name>", "the label, which also decides whether a sample is a function, a file or a row")
    .option("--storage <names>", "what is written, with commas between; by default code2seq's path contexts", listed)
    .option("--split <how>", "split into train, val and test: auto, project, file, row, or shares such as 80/10/10")
    .option("--deduplicate <kind>", "drop copies: exact or near")
    .option("--gzip", "write the data, metadata and vocabularies as .gz files")
    .option("--threads <count>", "worker threads; by default one on every core")
    .option("--shard <I/N>", "mine only part I of N, counting from 0, for `treemill merge`", parseShard);
  addSlurmFlags(addRunFlags(command)).addHelpText("after", help).action(run);
}

function parseShard(text: string): Shard {
  const [, index, count] = /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text) ?? [];
  if (index === undefined) throw new InvalidArgumentError("Expected I/N, as in 0/8 for the first of eight.");
  return { index: Number(index), count: Number(count) };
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
  treemill mine src -o out --exclude test --exclude '*.d.ts'
  treemill mine src -o out --storage 'json AST'
  treemill mine projects -o out --split project --deduplicate near
  treemill mine rows.csv -o out --language c --column code=func --column label=target
  treemill mine config.yaml
  treemill mine config.yaml --resume
  treemill mine config.yaml --shard 0/8
  treemill mine config.yaml --executor slurm`;
}

async function run(paths: string[], flags: MineFlags, command: Command): Promise<void> {
  const isOnSlurm = usesSlurm(command);
  if (isOnSlurm && flags.shard)
    throw new UsageError("--executor slurm mines every shard. Leave out --shard, and set slurm.shards.");
  const configFiles = paths.filter((path) => /\.ya?ml$/i.test(path));
  const sources = paths.filter((path) => !configFiles.includes(path));
  if (configFiles.length > 1) throw new UsageError(`Give one config, not ${configFiles.join(" and ")}.`);
  if (configFiles.length === 0 && flags.output === undefined && !flags.set) {
    throw new UsageError(`Give the output folder with -o, or a config whose name ends in .yaml.`);
  }
  const overrides = [
    // First, so that --set can give them options.
    ...flag("--label", "label", flags.label),
    ...flag("--storage", "storage", flags.storage?.length === 1 ? flags.storage[0] : flags.storage),
    ...flag("--split", "split", flags.split),
    ...flag("--deduplicate", "deduplicate", flags.deduplicate),
    ...overridesOf(flags),
    ...columnOverrides(flags.column),
    ...flag("--carry", "carry", flags.carry),
    ...(sources.length > 0 ? [{ key: "input", value: sources }] : []),
    ...flag("--output", "outputDir", flags.output),
    ...flag("--gzip", "gzip", flags.gzip),
    ...flag("--threads", "numOfThreads", flags.threads),
  ];
  const config = await loadConfig(configFiles[0], overrides);
  refuseIdleKeys(overrides, {
    slurm: !isOnSlurm && "only --executor slurm submits jobs",
    collectMetadata: "metadata is always written",
    ...(overrides.some(({ key }) => /clude$|^leaveOut$/i.test(key)) && idlePatterns(config)),
    ...(overrides.some(({ key }) => /^columns/i.test(key)) && (await idleColumns(config))),
  });
  if (isOnSlurm) return runOnSlurm(config, flags, configFiles[0]);

  const { shard } = flags;
  const part = shard && `shard ${shard.index}/${shard.count}`;
  const progress = await openProgress(part);
  let hasStarted = false;
  const options = {
    ...startRun(`${part ?? "the dataset"} in ${config.outputDir}`, flags, progress),
    configFile: configFiles[0],
    onProgress(state: Progress): void {
      // A parser that is written in JavaScript does better with V8's own settings.
      if (hasStarted && !fillsHeap(config.parser.name)) tuneEngine();
      hasStarted = true;
      progress.update(state);
    },
  };
  if (!shard) return printDataset(await mine(config, options).finally(progress.stop), flags);
  const { mineShard } = await import("../mine/shards/mine-shard.js");
  const result = await mineShard(config, shard, options).finally(progress.stop);
  if (flags.json) printJson(result);
  else print(summarizeShard(result));
}

function idlePatterns(config: Config): IdleKeys {
  const areTables = nameInputs(config.input, languagesFor(config), []).every(({ kind }) => kind === "table");
  return areTables ? idleFor(["include", "exclude", "leaveOut"], "every input is a table") : {};
}

async function idleColumns(config: Config): Promise<IdleKeys> {
  const tables = nameInputs(config.input, languagesFor(config), []).filter(({ kind }) => kind === "table");
  if (tables.length === 0) return { columns: "no input is a table" };
  const areLines = await Promise.all(tables.map((table) => isLinesFile(table, config.encoding)));
  const label = findNamed(config.label.name, labels);
  const reasonFor = (role: ColumnRole): string | false => {
    // A language's name is given to every row, of a file of lines too.
    if (role !== "language" && !areLines.includes(false)) return "a file of lines has no columns";
    if (tables.every(({ written }) => written[role] !== undefined)) return "each table in the config names its own";
    if (role === "label" && label && label.unit !== "row") return `the label "${label.name}" reads no column`;
    return role === "holdout" && config.split !== null && "`split` makes new holdouts";
  };
  return Object.fromEntries(columnRoles.map((role) => [`columns.${role}`, reasonFor(role)]));
}

async function runOnSlurm(config: Config, flags: MineFlags, configFile?: string): Promise<void> {
  const { mineOnSlurm } = await import("../mine/slurm/mine-on-slurm.js");
  const { followSlurm } = await import("./slurm.js");
  const outcome = await followSlurm(
    flags,
    (options) => mineOnSlurm(config, { ...flags, ...options, configFile }),
    ({ manifest }) => manifest.warnings,
  );
  if (outcome) printDataset(outcome.result, flags);
}

function summarizeShard({ index, count, folder, files, samples, bytes, threads, seconds }: ShardResult): string {
  return [
    `Took ${duration(seconds)} on ${plural(threads, "thread")}.`,
    `Shard ${index}/${count} has ${plural(samples, "sample")} of ${plural(files, "source")} (${megabytes(bytes)}) in ${folder}`,
    "Once every shard is mined, `treemill merge` makes the dataset.",
  ].join("\n");
}
