import type { Inputs } from "../inputs/inputs.js";
import { namedPaths } from "../inputs/read-paths.js";
import { Output, type FolderKind } from "../runtime/output/output.js";
import type { ReadPath } from "../runtime/output/paths.js";
import { languagesFor } from "./parser-choice.js";
import { usersFiles } from "./plugins.js";
import type { RunOptions } from "./resume/begin-run.js";
import type { Config, Settings } from "./settings/types.js";

/** Opens the folder that a run of this config writes. It lists no input, so that a refusal comes at once. */
export function openMiningOutput(path: string, kind: FolderKind, config: Config, options: RunOptions): Output {
  return Output.folder(path, kind, { ...options, inputs: pathsReadBy(config, options.configFile) });
}

export function pathsReadBy(config: Settings & Pick<Config, "input">, configFile: string | undefined): ReadPath[] {
  return [
    ...namedPaths(config.input, languagesFor(config)),
    ...usersFiles(config),
    ...(configFile ? [configFile] : []),
  ];
}

/** Once the input is listed: a link in a source folder may lead to a file that the run would replace. */
export function protectSources(output: Output, { listed }: Inputs): void {
  if (output.hasResult || output.hasUnfinished) output.refuseOverlap(listed.map(({ file }) => file));
}
