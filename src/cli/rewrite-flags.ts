// What the commands share that rewrite code.
import { InvalidArgumentError, Option, type Command } from "commander";
import type { NameOptions } from "../probe/namers.js";
import type { RewriteOptions } from "../probe/transform/rewriter.js";
import { countFrom, namesIn } from "./config-flags.js";
import { programOf, type ModelFlags, type ProgramFlags } from "./model-flags.js";
import { refuseFlags } from "./unused-flags.js";

export interface NameFlags extends ProgramFlags, Pick<ModelFlags, "namesFrom" | "namesCommand"> {
  readonly seed?: number;
}

export type RewriteFlags = NameFlags & Pick<RewriteOptions, "sites" | "names" | "privateOnly" | "keep" | "swallow">;

const FLAGS_OF_OPTION = {
  names: ["--names", "--names-from", "--names-command"],
  keep: ["--keep"],
  privateOnly: ["--private-only"],
  swallow: ["--swallow"],
};

export function addNameFlags(command: Command): Command {
  return command
    .option("--names-from <path>", "code to draw new names from; by default the input")
    .option("--names-command <command>", "a model that fills masks, or gives vectors")
    .option("--seed <number>", "for the choice of sites and names", countFrom(0));
}

/** Returns the flags that it added. */
export function addRewriteFlags(command: Command): string[] {
  const before = command.options.length;
  const sites = new Option("--sites <which>", "of those where a kind applies; by default the first");
  addNameFlags(command)
    .addOption(sites.choices(["first", "random", "all"]))
    .option("--names <source>", "of new names: random, corpus, embedding or mask")
    .option("--private-only", "rename-method leaves methods that other files may call")
    .option("--keep <names>", "names that no renaming may change, with commas between", namesIn)
    .option("--swallow", "the inserted catch prints the exception and goes on, which changes the meaning");
  return command.options.slice(before).flatMap(({ long }) => long ?? []);
}

/** Refuses the flags that none of these kinds of transformation heeds. */
export async function refuseUnheeded(command: Command, kinds: readonly string[]): Promise<void> {
  const { findTransformation, transformations } = await import("../transform/transformations.js");
  const heeded = new Set<string>(kinds.flatMap((name) => findTransformation(name).options));
  for (const [option, flags] of Object.entries(FLAGS_OF_OPTION)) {
    const takers = transformations.filter(({ options }) => options.some((own) => own === option));
    if (!heeded.has(option)) refuseFlags(command, flags, `goes with ${takers.map(({ name }) => name).join(", ")}`);
  }
  if (!heeded.has("names") && command.opts<RewriteFlags>().sites !== "random")
    refuseFlags(command, ["--seed"], "goes with --sites random, or with a kind that draws new names");
}

export function share(text: string): number {
  if (Number(text) > 0 && Number(text) <= 1) return Number(text);
  throw new InvalidArgumentError("Expected a share above 0 and up to 1, such as 0.5.");
}

export function withoutCommas(values: readonly string[] | undefined): string[] | undefined {
  return values?.flatMap((value) => value.split(",").filter(Boolean));
}

/** Opens the model of --names-command, if there is one, while `use` runs. */
export async function withNames<Result>(
  flags: NameFlags,
  use: (options: Omit<NameOptions, "names">) => Promise<Result>,
): Promise<Result> {
  const { namesCommand, namesFrom } = flags;
  if (namesCommand === undefined) return use({ namesFrom });
  const { loadModel } = await import("../models/load-model.js");
  const namesModel = await loadModel(programOf(namesCommand, flags));
  return use({ namesFrom, namesModel }).finally(() => namesModel.close());
}
