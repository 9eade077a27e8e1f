import { inspect } from "node:util";
import { Command, CommanderError } from "commander";
import { messageOf, TreemillError } from "../core/errors.js";
import { ownPackage } from "../core/package.js";
import { addAttack } from "./attack.js";
import { addAudit } from "./audit.js";
import { addCompare } from "./compare.js";
import { addDoctor } from "./doctor.js";
import { addEmbed } from "./embed.js";
import { addEvaluate } from "./evaluate.js";
import { addExport } from "./export.js";
import { addHuggingFace } from "./huggingface.js";
import { addMerge } from "./merge.js";
import { addMine } from "./mine.js";
import { say, tolerateClosedOutput } from "./output.js";
import { addParsers } from "./parsers.js";
import { addPredict } from "./predict.js";
import { addReduce } from "./reduce.js";
import { addScore } from "./score.js";
import { addSetup } from "./setup.js";
import { addShow } from "./show.js";
import { addTrain } from "./train.js";
import { addTransform } from "./transform.js";

const WRONG_USAGE = 2;

tolerateClosedOutput();

const program = new Command("treemill")
  .description("Mines source code into datasets for machine learning, and trains models on them.")
  .version(ownPackage.version)
  .option("--verbose", "print a stack trace with an error")
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();
const commands = [
  addMine,
  addMerge,
  addShow,
  addTrain,
  addEvaluate,
  addPredict,
  addEmbed,
  addScore,
  addAudit,
  addTransform,
  addReduce,
  addAttack,
  addHuggingFace,
  addCompare,
  addExport,
  addParsers,
  addSetup,
  addDoctor,
];
for (const add of commands) add(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  } else {
    say(program.opts().verbose ? inspect(error) : `error: ${messageOf(error)}`);
    process.exitCode = error instanceof TreemillError ? error.exitCode : 1;
  }
}
