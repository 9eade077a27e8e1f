// The flags that say how to read files of inputs, references and predictions.
import { resolve } from "node:path";
import { Option, type Command } from "commander";
import { UsageError } from "../core/errors.js";
import type { TextOptions } from "../inputs/input.js";
import { listKinds } from "../inputs/tables/lists.js";
import { repeated } from "./config-flags.js";

export interface TextFlags extends Pick<TextOptions, "lists"> {
  readonly encoding?: readonly string[];
}

export function encodingOption(): Option {
  const about = "of the files, such as latin1; by default utf-8. FILE=NAME is for one file, and may be repeated";
  return new Option("--encoding <name>", about).argParser(repeated);
}

export function listsOption(): Option {
  const about = "what a reference that is a list holds; by default its items tell";
  return new Option("--lists <kind>", about).choices(listKinds);
}

/** Refuses an encoding for a file that is not among `files`. */
export function parseTextFlags(
  { encoding: written, lists }: TextFlags,
  files: readonly (string | undefined)[],
): { [Key in "encoding" | "lists"]: TextOptions[Key] } {
  if (!written) return { encoding: undefined, lists };
  if (written.length === 1 && !written[0].includes("=")) return { encoding: written[0], lists };
  const read = files.flatMap((file) => (file === undefined ? [] : resolve(file)));
  const byFile = written.map((assignment): [string, string] => {
    const [, file, name] = /^(.+)=([^=]+)$/s.exec(assignment) ?? [];
    if (!file) throw new UsageError("Give --encoding NAME once, or else --encoding FILE=NAME for each file.");
    if (!read.includes(resolve(file))) throw new UsageError(`--encoding ${assignment}: ${file} is not an input here.`);
    return [file, name];
  });
  return { encoding: Object.fromEntries(byFile), lists };
}

export function addTextFlags(command: Command): Command {
  return command.addOption(encodingOption()).addOption(listsOption());
}
