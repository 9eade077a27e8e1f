import type { Metadata } from "../dataset/metadata.js";
import type { Input } from "../inputs/input.js";
import type { Prediction, PredictOptions } from "../models/model.js";
import type { SavedModel } from "../models/saved/saved-model.js";
import { answerEach, sourceSamples, type SourceOptions } from "./source-samples.js";

export interface SourcePrediction extends Prediction, Pick<Metadata, "id" | "label" | "path" | "range" | "name"> {
  /** Absolute. */
  readonly file: string;
  /** For a model that reads text. */
  readonly input?: string;
}

/** A prediction for each function, or each file, in some files, folders, archives and tables. */
export async function* predict(
  model: SavedModel,
  inputs: readonly Input[],
  options: SourceOptions & Omit<PredictOptions, "targets"> = {},
): AsyncGenerator<SourcePrediction> {
  const answers = answerEach(sourceSamples(model, inputs, options), (samples) => model.predict(samples, options));
  for await (const [{ metadata, file, input }, prediction] of answers) {
    const { id, path, range, name, label } = metadata;
    yield { id, path, file: file as string, range, name, label, input, ...prediction };
  }
}
