import type { Command } from "commander";
import { UsageError } from "../core/errors.js";
import type { Override } from "../config/overrides.js";
import { looseName } from "../core/names.js";

/** Refuses the first of these flags that was given, since it would do nothing. `reason` follows the flag's name. */
export function refuseFlags(command: Command, flags: readonly string[], reason: string): void {
  const given = command.options.find(
    (option) => flags.includes(option.long ?? "") && command.getOptionValueSource(option.attributeName()) === "cli",
  );
  if (given) throw new UsageError(`${given.long} ${reason}.`);
}

/** Keys of a config, each with the reason why it has no effect in this run, or false if it has one. */
export type IdleKeys = Readonly<Record<string, string | false>>;

/** The keys of a mining config that only the writing of a dataset uses. */
export const DATASET_KEYS = "input inputDir outputDir split deduplicate gzip numOfThreads collectMetadata slurm".split(
  " ",
);

export function idleFor(keys: readonly string[], reason: string): IdleKeys {
  return Object.fromEntries(keys.map((key) => [key, reason]));
}

/** Refuses a flag that sets such a key, or a key below it. A config file may serve many runs, and so may hold them. */
export function refuseIdleKeys(overrides: readonly Override[], reasons: IdleKeys): void {
  for (const { key, origin } of overrides) {
    for (const [idle, reason] of Object.entries(reasons)) {
      if (reason && `${looseName(key)}.`.startsWith(`${looseName(idle)}.`))
        throw new UsageError(`${origin} would do nothing for ${key}, since ${reason}.`);
    }
  }
}
