import { messageOf, TreemillError } from "../core/errors.js";
import { ownPackage } from "../core/package.js";
import { MINING_REVISION } from "../dataset/manifest.js";
import { holdouts } from "../dataset/sample.js";
import { SPOOL_VERSION } from "../dataset/spool.js";
import { findParser, prepareParser } from "../languages/parsers.js";
import { parserFor } from "../mine/parser-choice.js";
import { usersFiles } from "../mine/plugins.js";
import { SampleMiner } from "../mine/sample-miner.js";
import type { Settings } from "../mine/settings/types.js";
import { sketchKinds } from "../mine/split/sample-index.js";
import { checkInstalled, prepareBackend } from "../models/backends/registry.js";
import { PARSER_FAILED } from "../parsers/parser.js";
import { hashOf } from "../runtime/hash.js";
import { fingerprint } from "../runtime/install-once.js";
import type { Corpus } from "./corpus.js";
import type { StudyContext } from "./events.js";
import { isAskedToRemine, keptMining, type PlannedParser } from "./mining.js";

// More than one, so that an odd file does not stop the study.
const TRIAL_FILES = 3;

/**
 * Installs and tries each parser. Throws one error that lists every parser and backend that is not ready.
 * Without `installs`, it neither installs nor tries a parser.
 */
export async function planParsers(context: StudyContext, installs: boolean): Promise<PlannedParser[]> {
  const { study, input } = context;
  const languages = [...new Set(input.batches.map(({ language }) => language))];
  const planned: PlannedParser[] = [];
  const problems: string[] = [];
  for (const { name, config } of study.parsers) {
    context.signal?.throwIfAborted();
    try {
      const versions: string[] = [];
      for (const language of languages) {
        const pair = [parserFor(config, language).name, language, config.parser] as const;
        const parser = installs ? await prepareParser(...pair, context) : findParser(...pair);
        versions.push(parser.status(language, config.parser).version);
      }
      const parser = { name, config, key: miningKey(config, versions, input) };
      if (installs && (isAskedToRemine(name, context) || !keptMining(parser, study)))
        for (const language of languages) await tryParser(config, language, context);
      planned.push(parser);
    } catch (error) {
      problems.push(`The parser "${name}" is not ready. ${messageOf(error)}`);
    }
  }
  for (const { name, config } of study.models) {
    try {
      if (installs || config.backend === "native") await prepareBackend(config.backend, context);
      checkInstalled(config.backend);
    } catch (error) {
      problems.push(`The model "${name}" cannot train. ${messageOf(error)}`);
    }
  }
  if (problems.length > 0) throw new TreemillError([...problems, "The study has not started."].join("\n"));
  return planned;
}

/** A digest of all that a parser's spools depend on. `versions` has the parser's for each language. */
function miningKey(config: Settings, versions: readonly string[], input: Corpus): string {
  // Node's own version decides the form of a spool.
  const [node] = process.versions.node.split(".");
  const program = [ownPackage.version, MINING_REVISION, SPOOL_VERSION, node, versions, fingerprint(usersFiles(config))];
  // Splitting and the search for copies work on the spools, so they matter only for the sketches that they need.
  const mining = { ...config, numOfThreads: 0, gzip: undefined, split: null, deduplicate: null };
  return hashOf(input.key, mining, sketchKinds(config), program);
}

/** A parser may be installed and still not start, and some start nothing until they get a file. */
async function tryParser(settings: Settings, language: string, { input }: StudyContext): Promise<void> {
  const files = input.files.filter((file) => file.language === language).sort((one, other) => one.bytes - other.bytes);
  const miner = await SampleMiner.open(settings, language, {});
  const failures: string[] = [];
  try {
    for (const file of await input.load(files.slice(0, TRIAL_FILES))) {
      const [first] = await miner.mine(file, true);
      if (!(first && "skipped" in first && first.skipped.reason === PARSER_FAILED)) return;
      failures.push(`${file.path}: ${first.skipped.message}`);
    }
  } finally {
    await miner.close();
  }
  throw new TreemillError(`It failed on each file that was tried, such as ${failures[0]}`);
}

/** Models are trained on `train`, chosen on `val` and compared on `test`. `present` tells whether a holdout has anything. */
export function checkHoldouts({ study }: StudyContext, present: (holdout: string) => boolean, where: string): void {
  const needsVal = study.models.some(({ config }) => config.validationShare === null);
  const needed = study.models.length === 0 ? [] : ["train", ...(needsVal ? ["val"] : []), "test"];
  const missing = needed.filter((holdout) => !present(holdout));
  if (missing.length === 0) return;
  throw new TreemillError(
    `Models need train, val and test folders in the input, but ${where} in ${missing.join(" or ")}, only in ${holdouts.filter(present).join(" and ")}. Split the input, add "split: auto", or leave out "models" to compare the trees alone.`,
  );
}
