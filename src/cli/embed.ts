import { Option, type Command } from "commander";
import type { DataReport } from "../evaluate/example.js";
import { aboutModel, addModelFlags, AS_MINED_HELP, DATA_HELP, describeData, MODEL_HELP } from "./model-flags.js";
import { withModel, type ModelAndData, type ModelFlags } from "./model-flags.js";
import { printEach, printJson, say } from "./output.js";

interface EmbedFlags extends ModelFlags {
  readonly per: "function" | "file";
  readonly asMined?: boolean;
  readonly queries?: boolean;
}

export function addEmbed(program: Command): void {
  const per = new Option("--per <unit>", "file: the mean of each file's vectors").choices(["function", "file"]);
  const command = program
    .command("embed")
    .description("give a vector for each function in source code, as JSONL")
    .argument("[model]", MODEL_HELP)
    .argument("[data...]", DATA_HELP)
    .addOption(per.default("function"))
    .option("--queries", "for a model of search: each line or row is a query, and not code")
    .option("--as-mined", AS_MINED_HELP)
    .option("-o, --output <file>", "write there; NAME.npy gets a matrix, with its rows' ids in NAME.ids.txt");
  addModelFlags(command).action(() => withModel(command, Infinity, (opened) => run(opened, command.opts())));
}

async function run({ model, data, options, inputs }: ModelAndData, flags: EmbedFlags): Promise<void> {
  const { embed } = await import("../evaluate/embed.js");
  const { plainVector, writeVectors } = await import("../evaluate/vector-files.js");
  let report: DataReport | undefined;
  const onReport = (own: DataReport): void => say(describeData(model, (report = own)));
  const { per, asMined, queries } = flags;
  const results = embed(model, data, { ...options, onReport, per, asMined, queries });

  if (flags.output !== undefined) {
    const output = await writeVectors(flags.output, results, inputs());
    if (flags.json) printJson({ ...aboutModel(model), ...report, output });
    else say(`Wrote ${output.join(" and ")}`);
  } else if (flags.json) {
    const vectors: object[] = [];
    for await (const result of results) vectors.push(plainVector(result));
    printJson({ ...aboutModel(model), ...report, vectors }, 0);
  } else {
    await printEach(results, (result) => printJson(plainVector(result), 0));
  }
}
