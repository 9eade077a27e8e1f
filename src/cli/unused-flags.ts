import type { Command } from "commander";
import { UsageError } from "../core/errors.js";

/** Refuses the first of these flags that was given, since it would do nothing. `reason` follows the flag's name. */
export function refuseFlags(command: Command, flags: readonly string[], reason: string): void {
  const given = command.options.find(
    (option) => flags.includes(option.long ?? "") && command.getOptionValueSource(option.attributeName()) === "cli",
  );
  if (given) throw new UsageError(`${given.long} ${reason}.`);
}
