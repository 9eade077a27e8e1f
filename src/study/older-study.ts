// A study that was mined under another revision cannot go on, since new steps would not be comparable with its own.
// It is never replaced unless the user forces that.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../core/errors.js";
import { MANIFEST_FILE, MINING_REVISION } from "../dataset/manifest.js";
import { findParser } from "../languages/parsers.js";
import { parserFor } from "../mine/parser-choice.js";
import { usersFiles } from "../mine/plugins.js";
import { changedKeys, THEN_AND_NOW } from "../mine/resume/changes.js";
import { resolveSettings } from "../mine/settings/resolve.js";
import { resolveTrainingConfig } from "../models/resolve-config.js";
import { MODEL_FILES } from "../models/saved/model-files.js";
import { hashOf } from "../runtime/hash.js";
import { fingerprint } from "../runtime/install-once.js";
import { readJson } from "../runtime/output/whole-file.js";
import { Corpus } from "./corpus.js";
import type { CompareOptions } from "./events.js";
import type { ParserFigures, StudyReport } from "./report/types.js";
import { storedModels } from "./stored-defaults.js";
import {
  datasetFolder,
  INPUT_KEY,
  modelFolder,
  readMarker,
  RECORDS,
  REVISION_KEY,
  stepFile,
  STUDY,
} from "./study-files.js";
import { runNames, type Study } from "./study.js";

const FIRST_SPOOL_VERSION = 3;
const KEYS_WITH_NEW_DEFAULTS = `learningRate learningRateDecay warmupSteps schedule weightDecay batchParts dropout
  decoderDropout layerNorm attentionScale copy repeatWords minWordCount embeddingSize hiddenSize decoderSize`.split(
  /\s+/,
);

/**
 * The report of an older study that is finished, and has the same config and input. Throws for any other older study.
 * Undefined if the study is not an older one, or is to be done anew. It writes nothing.
 */
export async function olderReport(study: Study, options: CompareOptions): Promise<StudyReport | undefined> {
  if (options.force || !isOlder(study)) return undefined;
  const report = readJson<StudyReport>(join(study.outputDir, "report.json"));
  if (!report) throw cannotGoOn(study, ["it is not finished"]);
  const causes = options.remine?.length ? ["--remine would mine again"] : await changesOfConfig(study, report);
  if (causes.length === 0 && !isFinished(study, report)) causes.push("it lacks a dataset or a trained model");
  if (causes.length === 0 && !(await hasSameInput(study, report))) causes.push("its input or a plugin has changed");
  if (causes.length > 0) throw cannotGoOn(study, causes);
  options.onNotice?.(
    `treemill now mines source otherwise than when ${study.outputDir} was run. This is its stored report. --force does the study anew.`,
  );
  return report;
}

export function refuseOlder(study: Study, { force }: CompareOptions): void {
  if (!force && isOlder(study)) throw cannotGoOn(study, ["it has steps left to do"]);
}

function isOlder(study: Study): boolean {
  const marker = STUDY.recognizes?.(join(study.outputDir, STUDY.marker)) ? readMarker(study) : undefined;
  return marker !== undefined && marker.identity?.[REVISION_KEY] !== MINING_REVISION;
}

function cannotGoOn({ outputDir }: Study, causes: readonly string[]): UsageError {
  return new UsageError(
    `treemill now mines source otherwise than when ${outputDir} was run, so that study cannot go on: ${causes.join("; ")}. ` +
      "Choose another -o to keep it, or add --force to replace its datasets, models and report.",
  );
}

/** The keys that a model leaves at a default which the older study did not have. */
function newDefaultsOf(study: Study, model: string): string[] {
  const { config, fitsEpochs } = study.models.find(({ name }) => name === model) ?? {};
  if (!config) return [];
  const defaults = resolveTrainingConfig({ model: config.name, size: config.size });
  // The report has the number that the data decided.
  const wasFitted = fitsEpochs && storedModels(study).some((stored) => stored.name === model && stored.fitsEpochs);
  return [...KEYS_WITH_NEW_DEFAULTS.filter((key) => config[key] === defaults[key]), ...(wasFitted ? ["epochs"] : [])];
}

async function changesOfConfig(study: Study, report: StudyReport): Promise<string[]> {
  const outline = ({ parsers, models }: Study | StudyReport): object => ({
    parsers: parsers.map(({ name }) => name),
    models: Object.fromEntries(
      models.map(({ name, config }) => {
        const ignored = ["seed", "backend", "checkpointMinutes", ...newDefaultsOf(study, name)];
        return [name, Object.fromEntries(Object.entries(config).filter(([key]) => !ignored.includes(key)))];
      }),
    ),
  });
  const seeds = [...new Set(report.models.flatMap(({ runs }) => runs.map(({ seed }) => seed)))];
  const hadExample = study.example === null || report.warnings.some((text) => text.includes(`"${study.example}"`));
  const changes = changedKeys(
    {
      ...outline(report),
      seeds,
      plugins: report.parsers[0].settings.plugins,
      example: hadExample ? study.example : report.example?.id,
    },
    {
      ...outline(study),
      seeds: seeds.length > 0 ? study.seeds : [],
      plugins: study.parsers[0].config.plugins,
      example: study.example,
    },
    THEN_AND_NOW,
  );
  if (changes.length > 0) return changes;
  for (const [at, { name, settings }] of report.parsers.entries()) {
    // This fills in the keys that have been added since.
    const earlier = { ...(await resolveSettings(settings)), numOfThreads: 0 };
    changes.push(
      ...changedKeys(earlier, { ...study.parsers[at].config, numOfThreads: 0 }, THEN_AND_NOW, `parsers.${name}`),
    );
  }
  return changes;
}

function isFinished(study: Study, { models }: StudyReport): boolean {
  return (
    models.every(({ runs }) => runs.every(({ status }) => status === "finished")) &&
    study.parsers.every(({ name }) => existsSync(join(datasetFolder(study, name), MANIFEST_FILE))) &&
    runNames(study).every((name) => existsSync(join(modelFolder(study, name), MODEL_FILES.card)))
  );
}

async function hasSameInput(study: Study, report: StudyReport): Promise<boolean> {
  const identity = readMarker(study)?.identity;
  const isFirstRevision = identity?.[REVISION_KEY] === undefined;
  const input = await Corpus.open(study, isFirstRevision ? { ignoresHeaderText: true, spellClass: undefined } : {});
  if (identity) return input.key.startsWith(String(identity[INPUT_KEY]));
  return report.parsers.every((parser) => {
    const record = readJson<{ key: string }>(stepFile(study, parser.name, RECORDS.mining));
    return record !== undefined && firstMiningKeys(parser, report, input).includes(record.key);
  });
}

/** Release 0.1.0 stored the input's digest only inside the key of each mining. These are what that key may be. */
function firstMiningKeys({ settings, version }: ParserFigures, { versions }: StudyReport, input: Corpus): string[] {
  const languages = [...new Set(input.batches.map(({ language }) => language))];
  // The key has the versions that the parsers gave before they started. An adapter gives the report a fuller one.
  const installed = languages.map(
    (language) =>
      findParser(parserFor(settings, language).name, language, settings.parser).status(language, settings.parser)
        .version,
  );
  const reported = version.split(/, (?!native|WebAssembly)/);
  const mining = {
    ...settings,
    numOfThreads: 0,
    gzip: undefined,
    split: null,
    deduplicate: settings.deduplicate?.name,
  };
  const [node] = versions.node.split(".");
  const files = fingerprint(usersFiles(settings));
  return [installed, reported].map((own) =>
    hashOf(input.key, mining, [versions.treemill, FIRST_SPOOL_VERSION, node, own, files]),
  );
}
