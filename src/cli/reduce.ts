import { Option, type Command } from "commander";
import { grouped, plural } from "../core/counting.js";
import type { ReduceOptions } from "../probe/reduce/reduce.js";
import { describeReduction } from "../probe/report/summaries.js";
import type { LabelFeatures, ReduceReport, Reduction } from "../probe/report/types.js";
import { countFrom } from "./config-flags.js";
import { addModelFlags, DATA_HELP, MODEL_HELP, withModel, withProgress, type ModelFlags } from "./model-flags.js";
import { print, printJson, sayWhereReportIs } from "./output.js";
import { share } from "./rewrite-flags.js";

type ReduceFlags = ModelFlags & Pick<ReduceOptions, "algorithm" | "budget" | "keyShare" | "allowBroken">;

const MOST_LABELS = 20;
const MOST_FEATURES = 15;

export function addReduce(program: Command): void {
  const command = program
    .command("reduce")
    .description("shrink functions while a model's prediction stays, and list what it relies on")
    .argument("[model]", MODEL_HELP)
    .argument("[data...]", DATA_HELP)
    .addOption(
      new Option("--algorithm <name>", "by default syntax; the others are delta debugging").choices([
        "syntax",
        "token",
        "char",
      ]),
    )
    .option("--allow-broken", "for token and char: show the model code that does not parse, too")
    .option("--budget <count>", "the most candidates for one function; by default 20000", countFrom(1))
    .option("--key-share <share>", "of a label's programs that must keep a key feature; by default 0.5", share)
    .option("-o, --output <folder>", "write each reduced program there, and a report page");
  addModelFlags(command).action(() => run(command));
}

function run(command: Command): Promise<void> {
  const flags = command.opts<ReduceFlags>();
  return withModel(command, Infinity, async ({ model, data, options }) => {
    const { reduce } = await import("../probe/reduce/reduce.js");
    const { report, reductions } = await withProgress((onProgress, pause) =>
      reduce(model, data, {
        ...flags,
        ...options,
        onProgress,
        outputDir: flags.output,
        onReduction(reduction) {
          if (flags.json || flags.output !== undefined) return;
          pause();
          print(describe(reduction));
        },
      }),
    );
    if (flags.json) printJson({ ...report, reductions });
    else print(asText(report));
    sayWhereReportIs(flags.output);
  });
}

function describe({ id, prediction, tokens, reduced, outOfBudget }: Reduction): string {
  const cut = outOfBudget ? ", out of budget" : "";
  return `${id}: ${prediction} (${tokens.after} of ${plural(tokens.before, "token")}${cut})\n${reduced}\n`;
}

function asText(report: ReduceReport): string {
  const list = (features: LabelFeatures["key"]): string =>
    features
      .slice(0, MOST_FEATURES)
      .map(({ token }) => token)
      .join(" ") + (features.length > MOST_FEATURES ? " ..." : "") || "none";
  const shared = report.labels.filter(({ programs }) => programs > 1).slice(0, MOST_LABELS);
  const labels = shared.map(
    ({ label, programs, key, sparse }) =>
      `${label} (${grouped(programs)} programs)\n  key: ${list(key)}\n  sparse: ${list(sparse)}\n`,
  );
  return [...labels, describeReduction(report)].join("\n");
}
