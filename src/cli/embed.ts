import { Option, type Command } from "commander";
import type { SavedModel } from "../models/saved/saved-model.js";
import { addModelFlags, AS_MINED_HELP, reportSources, withModel, type ModelFlags } from "./model-flags.js";
import { printEach, printJson, say } from "./output.js";
import { addCommandFlags, MODEL_HELP, splitArguments } from "./probe-flags.js";

interface Flags extends ModelFlags {
  readonly per: "function" | "file";
  readonly asMined?: boolean;
  readonly output?: string;
}

export function addEmbed(program: Command): void {
  const per = new Option("--per <unit>", "file: the mean of each file's vectors").choices(["function", "file"]);
  const command = program
    .command("embed")
    .description("give a vector for each function in source code, as JSONL")
    .argument("[model]", MODEL_HELP)
    .argument("[sources...]", "files, folders, archives and tables")
    .addOption(per.default("function"))
    .option("--as-mined", AS_MINED_HELP)
    .option("-o, --output <file>", "write there; NAME.npy gets a matrix, with its rows' ids in NAME.ids.txt");
  addModelFlags(addCommandFlags(command)).action(async () => {
    const [flags, [folder, sources]] = [command.opts<Flags>(), splitArguments(command)];
    if (folder !== undefined) return withModel(folder, flags, (model) => run(model, sources, flags));
    return (await import("./command-answers.js")).answerByCommand("vectors", sources, flags);
  });
}

async function run(model: SavedModel, sources: string[], flags: Flags): Promise<void> {
  const { embed } = await import("../evaluate/embed.js");
  const { plainVector, writeVectors } = await import("../evaluate/vector-files.js");
  const reporting = reportSources(model, flags.asMined);
  const results = embed(model, sources, { ...reporting, per: flags.per });
  const about = { model: model.card.config.name, backend: model.backend };

  if (flags.output !== undefined) {
    const output = await writeVectors(flags.output, results);
    if (flags.json) printJson({ ...about, ...reporting.report, output });
    else say(`Wrote ${output.join(" and ")}`);
  } else if (flags.json) {
    const vectors: object[] = [];
    for await (const result of results) vectors.push(plainVector(result));
    printJson({ ...about, ...reporting.report, vectors }, 0);
  } else {
    await printEach(results, (result) => printJson(plainVector(result), 0));
  }
}
