import type { Command } from "commander";
import type { AttackOptions } from "../probe/attack/attack.js";
import { attackTable, describeAttack } from "../probe/report/summaries.js";
import { countFrom } from "./config-flags.js";
import { addModelFlags } from "./model-flags.js";
import { print, printJson } from "./output.js";
import {
  addCommandFlags,
  addNameFlags,
  MODEL_HELP,
  sayWhereReportIs,
  share,
  splitArguments,
  withAnyModel,
  withNames,
  withoutCommas,
  withProbeOptions,
  type CommandFlags,
  type NameFlags,
} from "./probe-flags.js";

interface Flags
  extends
    CommandFlags,
    NameFlags,
    Pick<AttackOptions, "names" | "reduced" | "metric" | "threshold" | "budget" | "candidates" | "keyShare"> {
  readonly search?: readonly string[];
  readonly output?: string;
}

export function addAttack(program: Command): void {
  const command = program
    .command("attack")
    .description("measure how far renaming variables can spoil a model's answers")
    .argument("[model]", MODEL_HELP)
    .argument("[data]", "a dataset, source, a table, or a file with a snippet a line")
    .option("--references <file>", "the answers; with none at all, the model's own count as right")
    .option("--metric <name>", "any that `treemill score --help` lists; by default one that suits the model")
    .option("--search <names...>", "how sites are chosen: random, importance (the default), genetic or key-features")
    .option("--names <sources...>", "of new names: random (the default), corpus, embedding or mask")
    .option("--reduced", "attack each sample's reduced program too")
    .option("--budget <count>", "the most queries for one sample; by default 200", countFrom(1))
    .option("--candidates <count>", "how many names are tried at one site; by default 10", countFrom(1))
    .option("--threshold <share>", "of its score that a sample must lose; by default 0.5", share)
    .option("--key-share <share>", "as for reduce", share)
    .option("--holdout <name>", "of a dataset; by default test")
    .option("--limit <count>", "take only the first so many", countFrom(1))
    .option("-o, --output <folder>", "write each changed program there, and a report page");
  addModelFlags(addCommandFlags(addNameFlags(command))).action(() => run(command));
}

function run(command: Command): Promise<void> {
  const [flags, [folder, [data]]] = [command.opts<Flags>(), splitArguments(command, 1)];
  return withAnyModel(folder, flags, (model) =>
    withNames(flags, async (names) => {
      const { attack } = await import("../probe/attack/attack.js");
      const { table } = await import("./table.js");
      const own = { searches: withoutCommas(flags.search), names: withoutCommas(flags.names), outputDir: flags.output };
      const { report, samples } = await withProbeOptions(flags, (options) =>
        attack(model, data, { ...flags, ...options, ...names, ...own }),
      );
      if (flags.json) printJson({ ...report, samples });
      else print(`${table(attackTable(report))}\n\n${describeAttack(report)}`);
      sayWhereReportIs(flags.output);
    }),
  );
}
