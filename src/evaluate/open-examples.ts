// The one way from data to a model. Which examples come out depends on the data and on the label that is asked for,
// never on what kind of model it is, so two models that are compared get the same ones.
import type { Override } from "../config/overrides.js";
import { classSpeller } from "../core/classes.js";
import { count, grouped, plural } from "../core/counting.js";
import { UsageError } from "../core/errors.js";
import { findNamed } from "../core/names.js";
import type { StepConfig } from "../core/step.js";
import type { Manifest } from "../dataset/manifest.js";
import type { Skipped } from "../dataset/metadata.js";
import { openDataset } from "../dataset/open-dataset.js";
import { pathOf, type Input } from "../inputs/input.js";
import { expandInput, nameInputs } from "../inputs/named-inputs.js";
import { encodingFor } from "../inputs/pairs/encodings.js";
import { hasLabelColumn } from "../inputs/table-input.js";
import { formatOfFile } from "../inputs/tables/formats.js";
import { java } from "../languages/java/definition.js";
import { languageNamed } from "../languages/registry.js";
import { functionName, isNoLabel, labels } from "../mine/labels/registry.js";
import type { Config, Settings } from "../mine/settings/types.js";
import { chooseLanguage } from "../models/fitting-data.js";
import { hasClasses, noneUnseen, type ModelTask, type Unseen } from "../models/model.js";
import { joinPair } from "../models/words/text.js";
import { fingerprintOf } from "../similarity/fingerprint.js";
import { isDataset, isPlainFile, isTable } from "./data-kinds.js";
import { datasetExamples } from "./dataset-examples.js";
import type {
  DataOptions,
  DataReport,
  DataUse,
  Example,
  ExampleStream,
  ModelTraits,
  PreparedInput,
  TextContext,
} from "./example.js";
import { InputMiner } from "./input-miner.js";
import { rowExamples } from "./row-examples.js";
import { sourceExamples } from "./source-examples.js";
import { Spelling } from "../models/words/spelling.js";

/** Open data. Close it when done. */
export interface Examples extends Omit<ExampleStream, "examples"> {
  /** The model's own, or else what the label implies. A table's answers imply none. */
  readonly task?: ModelTask;
  readonly spelling: Spelling;
  /** Of all the code, where the model, the dataset or the caller has said it. */
  readonly language?: string;
  /** For a model that treemill trained. It fills up as the examples are read. */
  readonly unseen?: Unseen;
  /** The model's answer, spelled as the references are. */
  readonly labelOfAnswer: (answer: string) => string;
  /** One pass. It throws if no example comes out. */
  read(): AsyncGenerator<Example, void>;
  /** What the model is given for other code, such as a rewritten example. */
  inputFor(text: string, language: string, context?: TextContext): Promise<PreparedInput>;
  close(): Promise<void>;
}

export async function openExamples(
  model: ModelTraits,
  data: readonly Input[],
  options: DataOptions & DataUse,
): Promise<Examples> {
  const paths = existingPaths(data);
  const manifest = paths.some(isDataset) ? openDataset(checkDataset(paths, options)).manifest : undefined;
  const areRows = !manifest && isReadAsRows(model, paths, options);
  checkPairs(model, areRows, paths, options);
  const language = chooseCodeLanguage(model, paths[0], manifest, options);
  const label = chooseLabel(model, manifest, options, !areRows && options.answers === "required");
  const ownLabelling = (manifest?.config as Config | undefined)?.label ?? label;
  const hasNoLabels = ownLabelling !== undefined && isNoLabel(ownLabelling);
  if (hasNoLabels && options.answers === "required")
    throw new UsageError(`Under the label "none", ${paths.join(", ")} has no answers to score. Mine it with another.`);
  const trained = model.reads?.samples;
  const minesCode = manifest ? !trained || options.withText : !areRows || label !== undefined;
  if (options.mining?.length && (!minesCode || (manifest && !options.withText)))
    throw new UsageError(`--set changes how code is mined, and nothing of ${paths.join(", ")} is mined here.`);

  if (options.asMined && !options.answers && (manifest || areRows))
    throw new UsageError(`--as-mined is for source that is mined, and ${paths.join(", ")} is taken as it is.`);

  const snippetLanguage = language ?? (paths.some(isTable) || areRows ? java.name : undefined);
  if (options.lists && !areRows)
    throw new UsageError(`--lists is for references that are taken as they are, and ${paths.join(", ")} has none.`);
  const overrides = [...(options.mining ?? []), ...(areRows ? [] : encodingOverride(paths, options))];
  const miner = minesCode
    ? await InputMiner.open(model, label, snippetLanguage, { ...options, mining: overrides })
    : undefined;
  const inputFor: Examples["inputFor"] = async (text, own, { surroundings, second } = {}) => {
    const first = (await miner?.inputFor(text, own, surroundings)) ?? { input: text };
    if (second === undefined) return first;
    const other = await inputFor(second, own);
    const problem = first.problem ?? other.problem;
    return problem === undefined ? { input: [first.input as string, other.input as string] } : { problem };
  };

  const mining = (manifest?.config as Config | undefined) ?? (label && miner?.reader.settings);
  const isLabelled = mining && !model.reads?.text?.reverse;
  const stated = model.task ?? (model.classes && "classification");
  const task = stated ?? (isLabelled ? taskOf(mining.label, manifest) : undefined);
  const spelling = isLabelled ? Spelling.ofMining(mining) : Spelling[hasClasses(task) ? "classes" : "text"];
  const ownLabel = model.writes === "labels" ? String : spelling.labelOf;
  // The model and the data may each spell a class in their own way, as `1.0` and `1`.
  const spellClass = spelling === Spelling.classes ? classSpeller(model.classes?.map(ownLabel)) : String;

  const unseen = model.training?.countUnseen && noneUnseen();
  const report: DataReport = { files: 0, noun: "file", samples: 0, dropped: {}, skipped: {}, unseen };
  const onSkipped = (skipped: Skipped): void => {
    count(report.skipped, skipped.reason);
    options.onSkipped?.(skipped);
  };
  const request = { ...options, model, language: snippetLanguage, task, spelling, report, inputFor, onSkipped };
  const close = async (): Promise<void> => miner?.close();
  async function openStream(): Promise<ExampleStream> {
    if (manifest) return datasetExamples(paths[0], manifest, request);
    if (areRows) return rowExamples(paths, request, language);
    if (trained && options.answers) await warnOfLabelColumn(data, (miner as InputMiner).reader.settings, options);
    return sourceExamples(data, (miner as InputMiner).reader, label !== undefined, request);
  }
  const { examples, ...stream } = await openStream().catch(async (error: unknown) => {
    await close();
    throw error;
  });

  async function* read(): AsyncGenerator<Example, void> {
    let trainedOn = 0;
    for await (const given of examples) {
      const example = given.reference
        ? { ...given, reference: hasNoLabels ? undefined : spellClass(given.reference) }
        : given;
      const { id, path, input, problem = "", reference = "" } = example;
      if (input === undefined) onSkipped({ path, id, reason: "no answer", message: problem });
      else if (unseen) model.training?.countUnseen?.(input, reference, unseen);
      const isTrainedOn = recognize(model, example, spelling);
      if (isTrainedOn) trainedOn++;
      yield { ...example, isTrainedOn };
      if (++report.samples === options.limit) break;
    }
    if (trainedOn > 0 && (options.answers ?? options.withText))
      options.onWarning?.(
        `The model was trained on ${grouped(trainedOn)} of these ${plural(report.samples, "sample")}, so results on them flatter it.`,
      );
    options.onReport?.(report);
  }
  const total = stream.count && Math.min(stream.count, options.limit ?? Infinity);
  const labelOfAnswer = (answer: string): string => spellClass(ownLabel(answer));
  return { ...stream, count: total, task, spelling, language, unseen, labelOfAnswer, read, inputFor, close };
}

function checkPairs(
  { reads }: ModelTraits,
  areRows: boolean,
  paths: readonly string[],
  { columns }: DataOptions,
): void {
  const readsPairs = reads?.text?.columns?.second !== undefined;
  if (columns?.second !== undefined && reads && !readsPairs)
    throw new UsageError("--column second is for a model that was trained on two inputs a row, and this one was not.");
  if ((readsPairs || columns?.second !== undefined) && !areRows)
    throw new UsageError(`Pairs of texts come from the rows of a table, and ${paths.join(", ")} is not read as one.`);
}

/** A model of pairs knows its inputs by their text. A reversed model of a dataset knows the code, which is its answer. */
function recognize({ training, reads }: ModelTraits, example: Example, spelling: Spelling): boolean | undefined {
  const { fingerprint, isRow, reference } = example;
  const text = example.text && joinPair(example.text, example.second);
  if (!training?.hasFingerprint) return undefined;
  const texts = reads?.text ? [text, reads.text.reverse && isRow && reference && spelling.textOf(reference)] : [];
  const fingerprints = [fingerprint, ...texts.map((own) => own && fingerprintOf(own))].flatMap((own) => own || []);
  return fingerprints.length > 0 ? fingerprints.some(training.hasFingerprint) : undefined;
}

/** Source that is mined has one encoding, which is a key of its config. */
function encodingOverride(paths: readonly string[], options: DataOptions): Override[] {
  const [value, ...others] = new Set(paths.map((path) => encodingFor(path, options)));
  if (others.length > 0) throw new UsageError("Source that is mined has one encoding. Give it as --encoding NAME.");
  return value === undefined ? [] : [{ key: "encoding", value, origin: "--encoding" }];
}

/** A model's own label decides what its answers are compared with, as a config's does in mining. */
async function warnOfLabelColumn(
  data: readonly Input[],
  settings: Settings,
  { onWarning }: DataOptions,
): Promise<void> {
  if (findNamed(settings.label.name, labels)?.unit === "row") return;
  for (const input of nameInputs(data, [], [])) {
    if (input.kind === "table" && formatOfFile(input.path) && (await hasLabelColumn(input, settings)))
      return onWarning?.(
        `The references are the model's own label, "${settings.label.name}". For the column "label" of ${input.name}, pass --column label=label.`,
      );
  }
}

function existingPaths(data: readonly Input[]): string[] {
  return data.flatMap((input) => {
    const found = expandInput(input).map(pathOf);
    if (found.length === 0) throw new UsageError(`There is no file or folder ${pathOf(input)}.`);
    return found;
  });
}

function checkDataset(paths: readonly string[], { references, columns = {}, label, encoding }: DataOptions): string {
  const folder = paths.find(isDataset) as string;
  if (paths.length > 1) throw new UsageError(`${folder} is a dataset. Give it alone.`);
  if (references !== undefined) throw new UsageError(`${folder} is a dataset, which has its own references.`);
  if (label !== undefined) throw new UsageError(`${folder} is a dataset, which has its own label. Leave out --label.`);
  if (encoding !== undefined) throw new UsageError(`${folder} is a dataset, which is UTF-8. Leave out --encoding.`);
  if (Object.keys(columns).length > 0) throw new UsageError(`--column is for a table, and ${folder} is a dataset.`);
  return folder;
}

/** A table is mined where its code gives the answers. Otherwise each row is taken as it is. */
function isReadAsRows({ reads = {} }: ModelTraits, paths: readonly string[], options: DataOptions & DataUse): boolean {
  const label = reads.samples?.mining.label.name ?? options.label;
  const isLabelColumn = label !== undefined && findNamed(label, labels)?.unit === "row";
  const namesAnswers = options.answers !== undefined && options.columns?.reference !== undefined && !isLabelColumn;
  if (options.references !== undefined || namesAnswers || reads.text?.reverse) return true;
  // A file of snippets often has its language's extension, and a model that was trained on pairs expects such files.
  return label === undefined && paths.every(reads.text ? isPlainFile : isTable);
}

function chooseCodeLanguage(
  { reads }: ModelTraits,
  folder: string,
  manifest: Manifest | undefined,
  { language }: DataOptions,
): string | undefined {
  const own = reads?.samples?.language;
  const named = language === undefined || language === own ? language : languageNamed(language).name;
  if (own !== undefined && named !== undefined && named !== own)
    throw new UsageError(`The model reads ${own}, and not ${named}. Leave out --language.`);
  return manifest ? chooseLanguage(folder, manifest, own ?? named ?? null, "--language NAME") : (own ?? named);
}

/** The mining label that gives the answers, and that the model must not see. Source has only its functions' names. */
function chooseLabel(
  { reads = {} }: ModelTraits,
  manifest: Manifest | undefined,
  { label }: DataOptions,
  needsOne: boolean,
): StepConfig | undefined {
  if (label !== undefined && (reads.samples || reads.text?.reverse))
    throw new UsageError("--label is for a model that reads code as text. This one knows its own label.");
  if (reads.samples) return reads.samples.mining.label;
  if (reads.text?.reverse) return undefined;
  if (!manifest) return label !== undefined || needsOne ? { name: label ?? functionName.name } : undefined;
  // A dataset may be someone else's, so its plugins are not run.
  const own = (manifest.config as Config).label;
  return findNamed(own.name, labels) && own;
}

function taskOf(label: StepConfig, manifest: Manifest | undefined): ModelTask {
  const areClasses = manifest
    ? manifest.labels
    : !label.normalize && findNamed(label.name, labels)?.classOf !== undefined;
  return areClasses ? "classification" : "generation";
}
