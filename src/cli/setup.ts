import type { Command } from "commander";
import { megabytes } from "../core/counting.js";
import { messageOf, TreemillError, UsageError } from "../core/errors.js";
import { components, findComponents, type SetupOptions, parserComponents } from "../models/setup.js";
import { print, printJson, say } from "./output.js";
import { clearingFirst, openProgressBar } from "./progress-bar.js";

const SECONDS_BETWEEN_LINES = 5;

interface SetupFlags {
  readonly libtensorflow?: string;
  readonly all?: boolean;
  readonly json?: boolean;
  readonly inPackage?: boolean;
}

export function addSetup(program: Command): void {
  program
    .command("setup")
    .description("install parsers and training backends into the user's cache")
    .argument("[names...]", `any of: ${components.map(({ name }) => name).join(", ")}`)
    .option("--all", "every parser; a backend is large, and is installed only by name")
    .option("--libtensorflow <prefix>", "build tensorflow or tensorflow-gpu against the library in this folder")
    .option("--in-package", "build native into treemill's own folder, for every user of this install")
    .option("--json", "print the result as JSON")
    .action(run);
}

/** A component that fails does not keep the others from being set up. */
async function run(names: string[], flags: SetupFlags): Promise<void> {
  const parserNames = flags.all ? parserComponents.map(({ name }) => name) : [];
  const chosen = [...new Set(findComponents([...parserNames, ...names], flags))];
  if (chosen.length === 0)
    throw new UsageError("Name what to set up, or pass --all. `treemill setup --help` lists the names.");
  const paths: Record<string, string> = {};
  const failures: string[] = [];
  let isMisused = false;
  const bar = await openProgressBar(SECONDS_BETWEEN_LINES);
  const options: SetupOptions = {
    libtensorflow: flags.libtensorflow,
    inPackage: flags.inPackage,
    onNotice: clearingFirst(bar.stop)(say),
    onProgress: ({ name, bytes, totalBytes }) =>
      bar.update(bytes, totalBytes, () => `${megabytes(bytes)} of ${megabytes(totalBytes)}, ${name}`),
  };
  for (const component of chosen) {
    say(`Setting up ${component.name}`);
    try {
      paths[component.name] = await component.install(options).finally(bar.stop);
      if (!flags.json) print(`${component.name} is ready: ${paths[component.name]}`);
    } catch (error) {
      failures.push(`${component.name} was not set up: ${messageOf(error)}`);
      isMisused ||= error instanceof UsageError;
    }
  }
  if (flags.json) printJson({ paths });
  if (failures.length > 0) throw new (isMisused ? UsageError : TreemillError)(failures.join("\n"));
}
