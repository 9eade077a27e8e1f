import { cpus } from "node:os";
import { Argument, Command } from "commander";
import { listParsers } from "../src/languages/parsers.js";
import { setup as setUp } from "../src/models/setup.js";
import { agreement } from "./agreement.js";
import { codeBleu } from "./codebleu.js";
import { conala } from "./conala.js";
import { getCorpus } from "./corpus.js";
import { damage } from "./damage.js";
import { duplicates } from "./duplicates.js";
import { fineTuning } from "./fine-tuning/section.js";
import { packGpuBenchmark } from "./gpu/pack.js";
import { gpu, withGpuOptions, type GpuFlags } from "./gpu/section.js";
import { definedOnEveryPath } from "./graphs/defined.js";
import { besideJoern } from "./graphs/joern.js";
import { graphSpeed } from "./graphs/speed.js";
import { oracles, type OracleFlags } from "./graphs/section.js";
import { hugeMethods } from "./huge-methods.js";
import { compareWithJavac } from "./javac.js";
import { languages } from "./languages.js";
import { large, LARGE_CASES } from "./large.js";
import { largeFiles } from "./large-files.js";
import { macros } from "./macros.js";
import { mentions } from "./mentions.js";
import { mutants } from "./mutants/section.js";
import { getMavenDataset } from "./naming-datasets.js";
import { namingPython } from "./naming-python.js";
import { naming } from "./naming.js";
import { antlrAtScale, compareParsers } from "./parsers.js";
import { probing } from "./probing.js";
import { reading } from "./reading/section.js";
import { scoring } from "./scoring.js";
import { scale, speed, variants, type Setup } from "./speed.js";
import { spans } from "./spans.js";
import { splits } from "./splits.js";
import { stepsScript, training, type ModelSetup } from "./training.js";
import { trainingProfile } from "./training-profile.js";
import { renamings } from "./renamings.js";
import { KINDS, transforms } from "./transforms.js";

const sections: Record<string, (setup: Setup) => Promise<void>> = {
  speed,
  scale,
  huge: hugeMethods,
  variants,
  javac: compareWithJavac,
  agreement,
  parsers: compareParsers,
  antlr: antlrAtScale,
  duplicates,
  splits,
  mentions,
  spans: (setup) => spans(setup, flags.parsers?.split(",")),
  damage,
  graphs: graphSpeed,
  mutants: ({ corpus }) => mutants({ jdk: corpus.benchmark, parsers: flags.parsers?.split(",") }),
};

// These get code of their own, and not the JDK's.
const standaloneSections: Record<string, () => Promise<void>> = { languages, files: largeFiles };

// These take an hour or need PyTorch, so they run only when named.
const modelSections: Record<string, (setup: ModelSetup) => Promise<void>> = {
  training,
  naming,
  python: namingPython,
  conala,
  probing,
  "fine-tuning": fineTuning,
};

// These need an outside program, or much time or disk, so they too run only when named.
const namedSections: Record<string, () => Promise<void>> = {
  macros,
  joern: async () => besideJoern((await getCorpus(flags.srcZip)).benchmark, Number(flags.rounds)),
  defined: definedOnEveryPath,
  oracles: () => oracles(() => getCorpus(flags.srcZip), flags),
  gpu: async () =>
    flags.pack
      ? packGpuBenchmark(flags.pack === true ? "out/gpu" : flags.pack)
      : gpu(flags, flags.dataset ?? (await getMavenDataset()), stepsScript()),
  profile: async () => trainingProfile(flags.dataset ?? (await getMavenDataset()), flags.models?.split(",")),
  transforms: () => transforms(flags.kinds.split(",")),
  renamings: () => renamings(flags.languages?.split(",")),
  scoring: async () => scoring((await getCorpus(flags.srcZip)).whole, flags.python),
  reading: async () => reading(await getCorpus(flags.srcZip), flags.python),
  codebleu: async () => codeBleu((await getCorpus(flags.srcZip)).benchmark, flags.python),
  large: async () =>
    large({
      source: (await getCorpus(flags.srcZip))[flags.small ? "benchmark" : "whole"],
      copies: Number(flags.copies),
      cases: flags.cases.split(","),
      mergesAll: flags.mergeAll ?? false,
    }),
};

const command = withGpuOptions(new Command("npm run bench --"))
  .addArgument(
    new Argument("[sections...]", "by default, those of mining, without large and macros").choices(
      Object.keys({ ...sections, ...standaloneSections, ...namedSections, ...modelSections }),
    ),
  )
  .option("--java-extractor <jar>", "code2seq's JavaExtractor, to compare with")
  .option("--src-zip <file>", "JDK 17's sources, in place of Debian's package")
  .option("--rounds <count>", "rounds of the speed section", "7")
  .option("--parsers <names>", "with commas between; by default, all")
  .option(
    "--models <names>",
    "for training, profile, naming, conala, fine-tuning and gpu, with commas between; by default, all",
  )
  .option(
    "--python <program>",
    "a Python with PyTorch for training, reading and gpu, sacreBLEU for scoring, or codebleu",
    "python3",
  )
  .option("--released <folder>", "for training: a built checkout of release 0.1.0, to compare with")
  .option("--pack [folder]", "for gpu: write a folder that runs it on another machine; by default, out/gpu")
  .option("--oracles <languages>", "for oracles, with commas between; by default, all")
  .option("--differences <folder>", "for oracles: write every difference there")
  .option("--copies <count>", "for large: how many varied copies of the JDK", "10")
  .option("--cases <names>", "for large, with commas between", LARGE_CASES.join())
  .option("--languages <names>", "for renamings, with commas between; by default, all")
  .option("--kinds <names>", "for transforms, with commas between", KINDS.join())
  .option("--merge-all", "for large: merge code2seq and csv AST on all copies too, and not on one")
  .option("--small", "for large: copy the benchmark corpus, and not the whole JDK")
  .parse();
const flags = command.opts<
  GpuFlags &
    OracleFlags & {
      pack?: string | true;
      javaExtractor?: string;
      srcZip?: string;
      rounds: string;
      parsers?: string;
      released?: string;
      copies: string;
      cases: string;
      kinds: string;
      languages?: string;
      mergeAll?: boolean;
      small?: boolean;
    }
>();

await setUp("native");
console.log(`${cpus().length} cores of ${cpus()[0].model}, Node.js ${process.versions.node}`);
for (const name of command.args.length > 0 ? command.args : Object.keys({ ...sections, ...standaloneSections })) {
  if (name in standaloneSections) {
    await standaloneSections[name]();
    continue;
  }
  if (name in modelSections) {
    await modelSections[name]({ models: flags.models?.split(","), python: flags.python, released: flags.released });
    continue;
  }
  if (name in namedSections) {
    await namedSections[name]();
    continue;
  }
  await sections[name]({
    corpus: await getCorpus(flags.srcZip),
    rounds: Number(flags.rounds),
    parsers:
      flags.parsers?.split(",") ?? listParsers().flatMap(({ parser, language }) => (language === "java" ? parser : [])),
    javaExtractor: flags.javaExtractor,
  });
}
