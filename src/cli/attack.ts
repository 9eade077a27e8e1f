import type { Command } from "commander";
import type { AttackOptions } from "../probe/attack/attack.js";
import { attackTable, describeAttack } from "../probe/report/summaries.js";
import { countFrom } from "./config-flags.js";
import {
  addModelFlags,
  addReferenceFlags,
  MODEL_HELP,
  withModel,
  withProgress,
  type ModelFlags,
} from "./model-flags.js";
import { print, printJson, sayWhereReportIs } from "./output.js";
import { addNameFlags, share, withNames, withoutCommas, type NameFlags } from "./rewrite-flags.js";

interface AttackFlags
  extends
    ModelFlags,
    NameFlags,
    Pick<AttackOptions, "reduced" | "metric" | "threshold" | "budget" | "candidates" | "keyShare"> {
  readonly names?: readonly string[];
  readonly search?: readonly string[];
}

export function addAttack(program: Command): void {
  const command = program
    .command("attack")
    .description("measure how far renaming variables can spoil a model's answers")
    .argument("[model]", MODEL_HELP)
    .argument("[data]", "a dataset, source, a table, or a file with one snippet per line")
    .option("--metric <name>", "any that `treemill score --help` lists; by default one that suits the model")
    .option("--search <names...>", "how sites are chosen: random, importance (the default), genetic or key-features")
    .option("--names <sources...>", "of new names: random (the default), corpus, embedding or mask")
    .option("--reduced", "attack each sample's reduced program too")
    .option("--budget <count>", "the most queries for one sample; by default 200", countFrom(1))
    .option("--candidates <count>", "how many names are tried at one site; by default 10", countFrom(1))
    .option("--threshold <share>", "of its score that a sample must lose; by default 0.5", share)
    .option("--key-share <share>", "for the search key-features: as in reduce", share)
    .option("-o, --output <folder>", "write each changed program there, and a report page");
  addModelFlags(addReferenceFlags(addNameFlags(command))).action(() => run(command));
}

function run(command: Command): Promise<void> {
  const flags = command.opts<AttackFlags>();
  return withModel(command, 1, ({ model, data: [data], options }) =>
    withNames(flags, async (names) => {
      const { attack } = await import("../probe/attack/attack.js");
      const { table } = await import("./table.js");
      const own = { searches: withoutCommas(flags.search), names: withoutCommas(flags.names), outputDir: flags.output };
      const { report, samples } = await withProgress((onProgress) =>
        attack(model, data, { ...flags, ...options, ...names, ...own, onProgress }),
      );
      if (flags.json) printJson({ ...report, samples });
      else print(`${table(attackTable(report))}\n\n${describeAttack(report)}`);
      sayWhereReportIs(flags.output);
    }),
  );
}
