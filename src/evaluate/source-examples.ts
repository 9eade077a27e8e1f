// Examples from files, folders, archives and tables, which are mined as `mine` would.
import { count, grouped } from "../core/counting.js";
import { SkipError, TreemillError, UsageError } from "../core/errors.js";
import { metadataOf } from "../dataset/metadata.js";
import type { Holdout } from "../dataset/sample.js";
import { pathOf, type Input } from "../inputs/input.js";
import { Inputs } from "../inputs/inputs.js";
import type { Source } from "../inputs/source.js";
import { readingOptions } from "../mine/open-inputs.js";
import { loadSteps } from "../mine/steps.js";
import { chooseHoldout } from "../models/fitting-data.js";
import { writtenCode, type SourceReader } from "../models/source-reader.js";
import type { DataRequest, Example, ExampleStream } from "./example.js";
import { carryFor, groupOfMined } from "./groups.js";

export async function sourceExamples(
  data: readonly Input[],
  reader: SourceReader,
  isLabelled: boolean,
  request: DataRequest,
): Promise<ExampleStream> {
  const { settings, languages } = reader;
  const { asMined = false, answers, report, onSkipped } = request;
  const name = data.map(pathOf).join(", ");
  const takesOneHoldout = answers !== undefined || request.holdout !== undefined;
  const steps = await loadSteps(settings);
  const reading = readingOptions(settings, steps, languages);
  const { input: code, reference: label, ...otherColumns } = request.columns ?? {};
  const inputs = await Inputs.open(data, {
    ...reading,
    columns: { code, label, ...otherColumns },
    columnHints: settings.columns,
    // A model needs none of the columns that its training data carried.
    carry: carryFor(request.by),
    needsLabels: asMined && reading.needsLabels,
    poolsHoldouts: !asMined && !takesOneHoldout,
  });
  const extensions = languages.flatMap((language) => language.extensions).join(", ");
  const reads = request.model.reads?.samples
    ? `This model reads ${extensions}.`
    : `It was read as ${extensions}; --language names another.`;
  if (inputs.isEmpty) throw new TreemillError(`There is no source file in ${name}. ${reads}`);
  if (inputs.tables === 0 && Object.keys(request.columns ?? {}).length > 0)
    throw new UsageError(`--column is for a table, and there is none in ${name}.`);
  const groupOf = groupOfMined(name, inputs.tables > 0 ? carryFor(request.by) : [], request.by);
  if (answers === "required" && (settings.split || settings.deduplicate)) {
    request.onWarning?.(
      `Source is neither split nor deduplicated, as the model's data was. If ${name} is what it was trained from, the scores flatter it: give the mined dataset.`,
    );
  }
  const holdout: Holdout = takesOneHoldout ? chooseHoldout(name, inputs.holdouts, request.holdout) : "data";
  const holdouts = takesOneHoldout ? [holdout] : inputs.holdouts;
  const namedFiles = new Set(inputs.named.map(({ path }) => path));
  // Any file has a name and a folder, but they are answers only in source that is laid out for it.
  const givesAnswers = isLabelled && (asMined || steps.label.step.unit !== "file");

  async function* examplesOf(source: Source): AsyncGenerator<Example> {
    const { file, path, language } = source;
    const miner = await reader.miner(language);
    for (const mined of await miner.mine(source, asMined, source.row !== undefined || namedFiles.has(file))) {
      if ("drop" in mined) count(report.dropped, mined.drop);
      else if ("skipped" in mined) onSkipped(mined.skipped);
      else if (mined.sample.function?.body === null && (request.withText || !isLabelled))
        count(report.dropped, "no body");
      else {
        const { sample } = mined;
        const metadata = { ...metadataOf(sample), columns: source.row?.columns };
        const { id, range, name, fingerprint } = metadata;
        const reference = (givesAnswers && sample.label) || undefined;
        let input: Example["input"];
        try {
          input = reader.inputOf(sample, asMined);
        } catch (error) {
          if (!(error instanceof SkipError)) throw error;
          onSkipped({ path, id, reason: error.reason, message: error.message });
          continue;
        }
        const [text, surroundings] = [writtenCode(sample), request.withText ? sample.surroundings() : undefined];
        yield {
          id,
          path,
          file,
          range,
          name,
          fingerprint,
          language,
          text,
          surroundings,
          input,
          reference,
          group: groupOf(metadata),
        };
      }
    }
  }

  async function* examples(): AsyncGenerator<Example> {
    const { leftovers } = inputs;
    report.noun = inputs.noun;
    leftovers.skipped.splice(0).forEach(onSkipped);
    for await (const source of inputs.sources(holdouts)) {
      report.files++;
      yield* examplesOf(source);
    }
    leftovers.skipped.forEach(onSkipped);
    if (inputs.noun === "row" && leftovers.otherFiles > 0)
      count(report.dropped, "in another language", leftovers.otherFiles);
    if (report.samples > 0) return;
    if (report.files + leftovers.skipped.length === 0 && holdouts.length < inputs.holdouts.length)
      throw new TreemillError(`${name} has nothing in the holdout "${holdout}". Name another with --holdout.`);
    const reasons = Object.entries({ ...report.dropped, ...report.skipped }).map(([why, n]) => `${why}: ${grouped(n)}`);
    const detail = reasons.length > 0 ? ` (${reasons.join(", ")})` : "";
    const hint = inputs.tables > 0 ? ` ${reads} Any other file is taken for a table, or for one snippet per line.` : "";
    throw new TreemillError(`Nothing in ${name} could be given to the model${detail}.${hint}`);
  }
  return { holdout, examples: examples() };
}
