import { cpus } from "node:os";
import { Argument, Command } from "commander";
import { listParsers } from "../src/parsers/registry.js";
import { setup as setUp } from "../src/models/setup.js";
import { agreement } from "./agreement.js";
import { getCorpus } from "./corpus.js";
import { hugeMethods } from "./huge-methods.js";
import { compareWithJavac } from "./javac.js";
import { antlrAtScale, compareParsers } from "./parsers.js";
import { scale, speed, variants, type Setup } from "./speed.js";

const sections: Record<string, (setup: Setup) => Promise<void>> = {
  speed,
  scale,
  huge: hugeMethods,
  variants,
  javac: compareWithJavac,
  agreement,
  parsers: compareParsers,
  antlr: antlrAtScale,
};

const command = new Command("npm run bench --")
  .addArgument(new Argument("[sections...]", "by default, all").choices(Object.keys(sections)))
  .option("--java-extractor <jar>", "code2seq's JavaExtractor, to compare with")
  .option("--src-zip <file>", "JDK 17's sources, in place of Debian's package")
  .option("--rounds <count>", "rounds of the speed section", "7")
  .option("--parsers <names>", "with commas between; by default, all")
  .parse();
const flags = command.opts<{ javaExtractor?: string; srcZip?: string; rounds: string; parsers?: string }>();

await setUp("native");
const setup: Setup = {
  corpus: await getCorpus(flags.srcZip),
  rounds: Number(flags.rounds),
  parsers: flags.parsers?.split(",") ?? listParsers().map(({ parser }) => parser),
  javaExtractor: flags.javaExtractor,
};
console.log(`${cpus().length} cores of ${cpus()[0].model}, Node.js ${process.versions.node}`);
for (const name of command.args.length > 0 ? command.args : Object.keys(sections)) await sections[name](setup);
